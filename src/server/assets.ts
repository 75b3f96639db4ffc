import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Handler } from "hono";
import { getMimeType } from "hono/utils/mime";
import { refusal } from "../kernel/errors.ts";
import { builtFile } from "../providers/built.ts";
import { isFolder } from "../providers/files.ts";

/**
 * Serves the built page from memory, so no request names a file, and an upgrade does not take its scripts from under
 * it. Every other path is the page's own to explain.
 */
export function assets(): Handler {
  const folder = builtFile("web");
  if (!isFolder(join(folder, "assets")))
    throw refusal("not_built", "This copy of Pawl has no dashboard.", "Install Pawl again, or build it: npm run build");
  const read = (name: string): Uint8Array<ArrayBuffer> => new Uint8Array(readFileSync(join(folder, "assets", name)));
  const files = new Map(readdirSync(join(folder, "assets")).map((name) => [`/assets/${name}`, read(name)]));
  const page = readFileSync(join(folder, "index.html"), "utf8");
  return (c) => {
    const { path } = c.req;
    if (!path.startsWith("/assets/")) return c.html(page);
    const file = files.get(path);
    if (!file) return c.notFound();
    // An asset's name holds a digest of its content.
    c.header("Cache-Control", "max-age=31536000,immutable");
    c.header("Vary", "Accept-Encoding");
    c.header("Content-Type", getMimeType(path));
    const packed = /\bbr\b/.test(c.req.header("accept-encoding") ?? "") ? files.get(`${path}.br`) : undefined;
    return packed ? c.body(packed, 200, { "Content-Encoding": "br" }) : c.body(file);
  };
}
