import { createHash } from "node:crypto";
import fs from "node:fs";
import { gunzipSync } from "node:zlib";

export const linesOf = (file) => gunzipSync(fs.readFileSync(file)).toString().trimEnd().split("\n");

/** Lines with the checksum that they would have. */
export function sealed(lines) {
  const text = `${lines.join("\n")}\n`;
  return `${text}${JSON.stringify({ sha256: createHash("sha256").update(text).digest("hex") })}\n`;
}
