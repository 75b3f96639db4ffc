import fs from "node:fs";
import { join, relative } from "node:path";
import { BIN, type Sandbox } from "../support/sandbox.ts";

/** Makes `pawl` on the sandbox's PATH the link that npm makes. */
export function linkPawl(box: Sandbox) {
  fs.rmSync(join(box.root, "bin/pawl"));
  fs.symlinkSync(BIN, join(box.root, "bin/pawl"));
}

/** Every file, link and folder of the project and the home, with its mode and bytes. */
export function treeOf(box: Sandbox) {
  const walk = (path) => {
    const entry = fs.lstatSync(path);
    const content = entry.isSymbolicLink() ? fs.readlinkSync(path) : entry.isFile() && fs.readFileSync(path, "latin1");
    const names = entry.isDirectory() ? fs.readdirSync(path).filter((name) => name !== ".git") : [];
    return [[relative(box.root, path), [entry.mode, content]], ...names.flatMap((name) => walk(join(path, name)))];
  };
  return Object.fromEntries([box.project, box.env.HOME].flatMap(walk));
}

/** What doctor says of installations, whether or not it finds a fault. */
export async function diagnosed(pawl) {
  const { checks } = await pawl.doctor({}).catch((error) => error.fields);
  return checks
    .filter(({ name }) => name.startsWith("install"))
    .map(({ status, name, detail }) => `${status} ${name}: ${detail}`);
}
