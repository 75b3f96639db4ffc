import { isDeepStrictEqual } from "node:util";
import { asText } from "../../kernel/text.ts";
import { type Before, isTable, type Path, type Syntax, startsWith, type Table, Unfit, valueAt } from "./syntax.ts";

/**
 * One thing that Pawl puts in a host's settings. A `server` is a table under Pawl's name. A `variable` gives way to a
 * value of the user's. A `rule` and a `hook` are items in the list at their path.
 */
export interface Setting {
  kind: "server" | "variable" | "rule" | "hook";
  path: string[];
  value: unknown;
}

/** A setting that install did add, and so that uninstall may remove. */
type Added = Setting & Before;

/** How Pawl is started. Install always mends these, and leaves the user's changes to every other key. */
const WIRING = ["command", "args"];

export const isSame = (a: unknown, b: unknown): boolean => isDeepStrictEqual(structuredClone(a), structuredClone(b));
const listAt = (root: unknown, path: Path): unknown[] => [valueAt(root, path) ?? []].flat();

const callOf = (handler: unknown): string | undefined =>
  /\bpawl(?:\.cjs)?["']? (hook [a-z-]+)/.exec(asText(valueAt(handler, ["command"])))?.[1];

/** Whether a setting has Pawl's name, as all that install adds have. */
export function isPawls({ kind, path, value }: Setting): boolean {
  if (kind === "hook") return callOf(valueAt(value, ["hooks", 0])) !== undefined;
  return kind === "rule" ? /pawl_pawl|pawl:pawl/.test(asText(value)) : /^(pawl$|PAWL_)/.test(path.at(-1) ?? "");
}

/** Where a setting is now. A hook is known by its command, whatever path that gives for Pawl; its handler is returned. */
export function placeOf(root: unknown, { kind, path, value }: Setting): Path | undefined {
  if (kind === "server" || kind === "variable") return valueAt(root, path) === undefined ? undefined : path;
  const items = Array.isArray(valueAt(root, path)) ? listAt(root, path) : [];
  if (kind === "rule") return items.includes(value) ? [...path, items.indexOf(value)] : undefined;
  const own = callOf(valueAt(value, ["hooks", 0]));
  for (const [group, item] of items.entries()) {
    const handler = listAt(item, ["hooks"]).findIndex((each) => own !== undefined && callOf(each) === own);
    if (handler >= 0) return [...path, group, "hooks", handler];
  }
  return undefined;
}

/** Changes what Pawl wants otherwise than it did, and adds what is missing. */
function merged(syntax: Syntax, original: string, path: Path, was: unknown, wanted: Table): string {
  let text = original;
  for (const key of new Set([...Object.keys(wanted), ...Object.keys(was ?? {})])) {
    const at = [...path, key];
    const [now, old, next] = [valueAt(syntax.read(text), at), valueAt(was, [key]), wanted[key]];
    if (isTable(now) && isTable(next ?? old) && !isSame(now, old)) {
      text = merged(syntax, text, at, old, (next ?? {}) as Table);
    } else if (!isSame(now, next) && (now === undefined || WIRING.includes(key) || !isSame(old, next))) {
      if (now !== undefined) text = syntax.remove(text, at, { depth: path.length });
      if (next !== undefined) text = syntax.add(text, at, next).text;
    }
  }
  return text;
}

function updated(syntax: Syntax, text: string, place: Path, old: Setting, { kind, value }: Setting): string {
  if (kind === "server") return merged(syntax, text, place, old.value, value as Table);
  if (kind !== "hook") return text;
  type Group = { hooks: [Table] };
  const [{ hooks: was, ...oldGroup }, { hooks: wanted, ...group }] = [old.value as Group, value as Group];
  return merged(syntax, merged(syntax, text, place, was[0], wanted[0]), place.slice(0, -2), oldGroup, group);
}

export function withoutSettings(syntax: Syntax, original: string, added: readonly Added[]): string {
  return added.reduceRight((text, setting) => {
    const root = syntax.read(text);
    const place = placeOf(root, setting);
    if (!place || (setting.kind === "variable" && valueAt(root, place) !== setting.value)) return text;
    // A hook's group goes with it, unless the user has put a handler of their own there.
    const isAlone = setting.kind === "hook" && listAt(root, place.slice(0, -1)).length === 1;
    return syntax.remove(text, isAlone ? place.slice(0, -2) : place, setting);
  }, original);
}

function isSuccessor(old: Setting, setting: Setting): boolean {
  const isSamePlace = old.kind === setting.kind && isSame(old.path, setting.path);
  return isSamePlace && (old.kind === "server" || old.kind === "hook" || old.value === setting.value);
}

/** What is there stays in its place: Codex trusts a hook by its position. */
export function withSettings(
  syntax: Syntax,
  original: string,
  wanted: readonly Setting[],
  earlier: readonly Added[],
): { text: string; added: Added[] } {
  const dropped = earlier.filter((old) => !wanted.some((setting) => isSuccessor(old, setting)));
  let text = withoutSettings(syntax, original, dropped);
  const added: Added[] = [];
  for (const setting of wanted) {
    const root = syntax.read(text);
    const [place, old] = [placeOf(root, setting), earlier.find((each) => isSuccessor(each, setting))];
    if (place && old) {
      text = updated(syntax, text, place, old, setting);
      added.push({ ...old, ...setting });
    } else if (!place) {
      const isItem = setting.kind === "rule" || setting.kind === "hook";
      const path = isItem ? [...setting.path, listAt(root, setting.path).length] : setting.path;
      const made = syntax.add(text, path, setting.value);
      text = made.text;
      // What Pawl made around it for another setting, or at another time, goes with whichever is removed last.
      const around = path.slice(0, Math.max(0, made.before.depth));
      const isMaker = (each: Added): boolean => each.depth <= made.before.depth && startsWith(each.path, around);
      const { depth, blank } = [...added, ...earlier].find(isMaker) ?? made.before;
      added.push({ ...setting, depth, blank });
    } else if (setting.kind === "server") {
      throw new Unfit(`it has an entry ${setting.path.join(".")} that pawl install did not write`);
    }
  }
  return { text, added };
}
