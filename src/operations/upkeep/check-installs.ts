import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { INSTALL_HOSTS, type Part } from "../../formats/install/layout.ts";
import { holds, planInstall, recordOf, syntaxOf } from "../../formats/install/plan.ts";
import { valueAt } from "../../formats/install/syntax.ts";
import { PawlError } from "../../kernel/errors.ts";
import { some } from "../../kernel/text.ts";
import { findProgram } from "../../providers/files.ts";
import type { BareContext } from "../context.ts";
import { realPathOf } from "../install/disk.ts";
import { obstaclesOf } from "../install/obstacles.ts";
import { commandFor, isUsersFolder, type Place, placeFor } from "../install/place.ts";
import { type Diagnosis, fault, ok, warning } from "./diagnosis.ts";

/** The program that the host is told to start for the server, and its script. */
function programsOf({ layout, files }: Place): string[] {
  return layout.parts.flatMap((part) => {
    const server = part.kind === "settings" && part.settings.find(({ kind }) => kind === "server");
    if (!server) return [];
    const entry = valueAt(syntaxOf(part.path).read(files.read(part.path) ?? ""), server.path);
    const script = String(valueAt(entry, ["args", 0]));
    return [String(valueAt(entry, ["command"])), ...(isAbsolute(script) ? [script] : [])];
  });
}

function examine(bare: BareContext, now: Place, name: string): Diagnosis[] {
  const record = recordOf(now.layout, now.files);
  if (!record) return [];
  const again = `Run: ${commandFor("install", now)}`;
  // It is held against the Pawl that it names, which need not be this one.
  const place = placeFor(bare, now.host, now.scope, record.launch);
  const { layout, files } = place;
  // What only a later version writes is not missing.
  const isRecorded = ({ path }: Part): boolean => record.files.some((file) => file.path === path);
  const missing = layout.parts.filter((part) => isRecorded(part) && !holds(files, part)).map(({ path }) => path);
  if (missing.length > 0) return [fault(name, `Pawl's part is missing from ${some(missing, 3)}`, again)];
  const isThere = (word: string): unknown => (isAbsolute(word) ? existsSync(word) : findProgram(word, bare.env.PATH));
  const gone = programsOf(place).find((word) => !isThere(word));
  if (gone !== undefined) return [fault(name, `it starts ${gone}, which cannot be found`, again)];

  const found = obstaclesOf(place, bare.env).map(({ detail, hint }) => warning(name, detail, hint));
  const stale = planInstall(layout, files).changes.map(({ path }) => path);
  if (stale.length > 0)
    found.push(warning(name, `changed, or from another version: ${some(stale.reverse(), 3)}`, again));
  const [named = "", own = ""] = [record.launch, now.layout.launch].map(({ argv }) => argv[1] && realPathOf(argv[1]));
  if (named && own && named !== own) found.push(warning(name, `it starts another Pawl, at ${named}`, again));
  if (record.launch.home !== now.layout.launch.home)
    found.push(warning(name, "it uses another data folder than this shell does", again));
  return found.length > 0 ? found : [ok(name, `${files.root}${now.host === "cursor" ? " (untested)" : ""}`)];
}

/** What `pawl install` set up, for this project and for the user. Nothing is said of a host that it did not. */
export function checkInstalls(bare: BareContext): Diagnosis[] {
  const places = INSTALL_HOSTS.flatMap((host) => [placeFor(bare, host, "project"), placeFor(bare, host, "user")]);
  return places.flatMap((place) => {
    const name = commandFor("install", place).replace("pawl ", "");
    try {
      return isUsersFolder(place, bare.env) ? [] : examine(bare, place, name);
    } catch (error) {
      if (!(error instanceof PawlError)) throw error;
      if (!place.files.has(place.layout.record)) return [];
      return [fault(name, error.message, `Mend that file, and run: ${commandFor("install", place)}`)];
    }
  });
}
