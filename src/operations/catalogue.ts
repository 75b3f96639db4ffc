import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Catalogue } from "../views/translator.ts";

/** The Chinese is kept in parts, one for each pack, and read from files so that English pays nothing for it. */
export function catalogueIn(folder: string): Catalogue {
  const parts = readdirSync(folder).map((name): Catalogue => JSON.parse(readFileSync(join(folder, name), "utf8")));
  return {
    exact: Object.assign({}, ...parts.map(({ exact }) => exact)),
    known: Object.assign({}, ...parts.map(({ known }) => known)),
  };
}
