import { join } from "node:path";
import { clip, clipBytes, some } from "../kernel/text.ts";
import { namesIn, readJson, readText } from "./files.ts";
import { guessCheck } from "./project-guess.ts";

const [MOST_NAMES, README_CHARACTERS, MOST_BYTES] = [30, 600, 4_000];

/** What a model that has no tools is told of a project. `tracked` are git's files, or null without git. */
export function projectSummary(root: string, tracked: readonly string[] | null, setup: string | null): string {
  const paths = tracked ?? namesIn(root).filter((name) => !name.startsWith("."));
  const folders = new Map<string, string[]>();
  for (const path of paths) {
    const folder = path.includes("/") ? path.slice(0, path.indexOf("/") + 1) : "./";
    if (!folders.get(folder)?.push(path)) folders.set(folder, [path]);
  }
  const layout = [...folders]
    .slice(0, MOST_NAMES)
    .map(([folder, files]) => `${folder} ${some(files, folder === "./" ? MOST_NAMES : 4)}`);
  const scripts = Object.keys(readJson<{ scripts?: object }>(join(root, "package.json"))?.scripts ?? {});
  const readme = paths.find((path) => /^readme(\.\w+)?$/i.test(path));
  const rows = [
    `Its tests run with: ${guessCheck(root) ?? "no command that Pawl knows"}`,
    setup === null ? [] : `A fresh checkout is prepared with: ${setup}`,
    scripts.length > 0 ? `Scripts in package.json: ${some(scripts, MOST_NAMES)}` : [],
    readme ? `${readme} begins:\n${clip(readText(join(root, readme))?.trim() ?? "", README_CHARACTERS)}` : [],
    layout.length > 0 ? ["Files:", ...layout] : "It has no files.",
  ];
  return clipBytes(rows.flat().join("\n"), MOST_BYTES);
}
