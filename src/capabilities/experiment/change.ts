import { isMapping, parseJson } from "../../kernel/json.ts";
import { matcher } from "../../kernel/paths.ts";
import { byteLength, some } from "../../kernel/text.ts";
import { digest } from "../../store/rows.ts";
import type { Files, Offer } from "../capability.ts";
import { commitOf, type Params, type Terms, type Trial } from "./trial.ts";

const PARAMS_BYTES = 8_000;

/** Nothing when the text is not a JSON object of a size that an environment can carry. */
export function parseParams(text = ""): Params | undefined {
  const value = byteLength(text) > PARAMS_BYTES ? null : parseJson(text.replace(/^\ufeff/, ""));
  return isMapping(value) ? value : undefined;
}

export function paramsFault(file: string | null): string {
  return `${file} must be committed, and hold one JSON object of at most ${PARAMS_BYTES} bytes.`;
}

export async function paramsAt({ paramsFile }: Terms, tree: string, files: Files): Promise<Params | undefined> {
  return paramsFile === null ? {} : parseParams((await files.texts(tree, [paramsFile])).get(paramsFile));
}

export function paramsText(params: Params, names = Object.keys(params)): string {
  return names.map((name) => `${name}=${JSON.stringify(params[name] ?? null)}`).join(" ");
}

/** The parameters that differ from the parent's. A trial that was never admitted has none. */
export function changedParams({ params, fingerprint }: Trial, parent: Trial | undefined): string {
  const old = parent?.params ?? {};
  const differs = (name: string): boolean => paramsText(params, [name]) !== paramsText(old, [name]);
  return fingerprint === null ? "" : paramsText(params, Object.keys({ ...old, ...params }).filter(differs));
}

/** A patch without what depends on the rest of its file. A binary one has only its ids to go by. */
function essenceOf(patch: string): string {
  return patch.includes("\n@@ ")
    ? patch.replace(/^(index |@@ ).*\n|(?<![ \t\r])[ \t\r]+$/gm, "").trimEnd()
    : patch.trimEnd();
}

function sorted(value: unknown): unknown {
  if (value === null || typeof value !== "object") return value;
  return Object.entries(value)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, inner]) => [key, sorted(inner)]);
}

/** Null when a trial differs from its parent in neither code nor parameters. */
export async function fingerprintOf(terms: Terms, parent: Trial, trial: Trial, files: Files): Promise<string | null> {
  const patches = await files.patches(commitOf(parent), commitOf(trial));
  const code = [...patches].flatMap(([file, patch]) => (file === terms.paramsFile ? [] : essenceOf(patch)));
  if (code.length === 0 && digest(sorted(parent.params)) === digest(sorted(trial.params))) return null;
  return digest(terms.command, terms.metric, terms.better, code, sorted(trial.params));
}

/** Checks may be changed where they still pass as approved. What does the scoring may not be changed at all. */
export async function objectionTo(terms: Terms, { from, to }: Offer, files: Files): Promise<string | undefined> {
  const data = terms.dataPaths.length > 0 ? (await files.changed(from, to)).filter(matcher(terms.dataPaths)) : [];
  if (data.length > 0) return `It changes the data, which is protected: ${some(data)}.`;
  const touched = await files.protectedChanges(from, to, [terms.command]);
  if (touched.length > 0)
    return `It changes the evaluation or its tests, which are protected: ${some(touched)}. If that is the code to improve, the owner frees it: pawl goal edit --unprotect FILE`;
  return (await paramsAt(terms, to, files)) ? undefined : paramsFault(terms.paramsFile);
}
