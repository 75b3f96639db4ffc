import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const INPUTS = ["src", "web", "scripts", "package.json", "package-lock.json", "tsconfig.json", "tsconfig.build.json"];
const STAMP = join("dist", ".stamp");

function filesAt(path: string): string[] {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesAt(join(path, name)));
}

function digestOf(paths: string[]): string {
  const hash = createHash("sha256");
  for (const file of paths.flatMap(filesAt)) if (file !== STAMP) hash.update(`${file}\0`).update(readFileSync(file));
  return hash.digest("hex");
}

/** Builds unless `dist/` is what these very inputs gave. npm asks for a build twice in one install from git. */
export async function unlessBuilt(build: () => Promise<void>): Promise<void> {
  const inputs = digestOf(INPUTS);
  const stamp = (): string => `${inputs} ${digestOf(["dist"])}\n`;
  if (existsSync(STAMP) && readFileSync(STAMP, "utf8") === stamp()) return;
  await build();
  writeFileSync(STAMP, stamp());
}
