import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A file of the package's build. The command line's bundle, the library and the source lie at different depths. */
export function builtFile(name: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("pawl/package.json")), "dist", name);
}
