import type { Files } from "../capability.ts";
import { Places } from "../places.ts";
import type { Report } from "./finding.ts";
import type { Unplaced } from "./read-answers.ts";

const LARGEST_QUOTED = 2_000_000;

/** Gives reports the project's own spelling of their paths, and the line of code that each points at. */
export async function placed(reviews: readonly Unplaced[][], tree: string, project: Files): Promise<Report[][]> {
  const sizes = await project.sizes(tree);
  const places = new Places(sizes.keys());
  const all = reviews.map((reports) =>
    reports.map((report): Report => {
      const located = report.files.flatMap((file) => places.locate(file));
      const inside = located.filter(({ place }) => place !== "outside_project");
      const [main] = inside.length > 0 ? inside : located;
      return {
        ...report,
        files: [...new Set(inside.map(({ path }) => path))],
        line: main === located[0] ? (report.line ?? main?.line ?? null) : (main?.line ?? null),
        place: main?.place ?? "no_file",
        outside: main?.place === "outside_project" ? main.path : null,
        code: null,
      };
    }),
  );
  const isQuotable = (file: string): boolean => (sizes.get(file) ?? Number.POSITIVE_INFINITY) <= LARGEST_QUOTED;
  const pointed = all.flat().flatMap(({ files, line }) => (line === null ? [] : files.slice(0, 1).filter(isQuotable)));
  const texts = await project.texts(tree, [...new Set(pointed)]);
  const rows = new Map(Array.from(texts, ([file, text]) => [file, text.split("\n")]));
  for (const report of all.flat())
    report.code =
      rows
        .get(report.files[0] ?? "")
        ?.[(report.line ?? 0) - 1]?.trim()
        .slice(0, 200) || null;
  return all;
}
