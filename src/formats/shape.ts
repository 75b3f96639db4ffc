import type { ContractError } from "../kernel/contract.ts";
import { DAY, parseDuration, SECOND } from "../kernel/duration.ts";
import { isMapping } from "../kernel/json.ts";
import { SIZE } from "../kernel/limits.ts";
import { clip, didYouMean, quoted } from "../kernel/text.ts";
import { folded, keyNamed } from "./goal-keys.ts";

export type Path = readonly (string | number)[];
/** Where a value was written, and whether it stood unquoted between [ and ]. */
export type Source = (path: Path) => { line: number; isBareItem: boolean };

interface Reading {
  /** A model's answer, in which unknown keys are ignored and null is absent. */
  isCandidate: boolean;
  faults: ContractError[];
  source: Source | undefined;
}

const MOST_FAULTS = 1_000;
/** Full-width list marks, but for the one in a numbered name such as `docs/一、概述.md`. */
const WIDE_COMMA = /[，；]|(?<!(?:^|\/)[一二三四五六七八九十\d]{1,3})、/;
const WIDE_LIST = /^(?:［(.*)[］\]]|【([^【】]*)】)$/s;

/** One value of a goal file. Reading it as what it is not records a fault, and gives nothing. */
export class Value {
  readonly raw: unknown;
  private readonly reading: Reading;
  private readonly path: Path;

  constructor(reading: Reading, raw: unknown, path: Path = []) {
    this.reading = reading;
    this.raw = raw;
    this.path = path;
  }

  get isGiven(): boolean {
    return this.raw !== undefined && !(this.reading.isCandidate && (this.raw === null || this.raw === ""));
  }

  /** List items are counted from 1. */
  get field(): string {
    const part = (key: string | number): string =>
      typeof key === "number" ? `[${key + 1}]` : `.${keyNamed(key) ?? clip(key, 40)}`;
    return this.path.map(part).join("").slice(1);
  }

  fault(code: string, cause: string): undefined {
    const { faults, source } = this.reading;
    if (faults.length >= MOST_FAULTS) return;
    const message = source ? `Line ${source(this.path).line}: ${cause}` : cause;
    faults.push({ code, message, ...(this.field && { field: this.field }) });
  }

  mustBe(expected: string): undefined {
    const shown = typeof this.raw === "object" ? (Array.isArray(this.raw) ? "[…]" : "{…}") : quoted(this.raw);
    return this.fault("bad_value", `${this.field} is ${shown}, but must be ${expected}.`);
  }

  private child(key: string | number, raw: unknown): Value {
    return new Value(this.reading, raw, [...this.path, key]);
  }

  /** A mapping's values, by the usual spelling of their keys. */
  fields(keys: readonly string[]): (key: string) => Value {
    const found = new Map<string, Value>();
    for (const [written, raw] of Object.entries(isMapping(this.raw) ? this.raw : {})) {
      const key = keys.includes(written) ? written : (keyNamed(written) ?? "");
      const value = this.child(written, raw);
      if (found.has(key)) value.fault("duplicate_key", "A key is given twice. Keep one.");
      else if (keys.includes(key)) found.set(key, value);
      else if (!this.reading.isCandidate && this.reading.faults.length < MOST_FAULTS && folded(written) !== "missing") {
        // Any short word is within two slips of `id` and `at`.
        const advice =
          didYouMean(
            written,
            keys.filter((each) => each.length > 2),
          ) || 'Text that has ": " or a comma may need quotes. ';
        value.fault("unknown_key", `${quoted(written)} is not a key here. ${advice}The keys are: ${keys.join(", ")}.`);
      }
    }
    const absent = new Value(this.reading, undefined, this.path);
    return (key): Value => found.get(key) ?? absent;
  }

  /** Prose or a command, exactly as written. Blank text is nothing. */
  text(max: number): string | undefined {
    const { raw } = this;
    if (raw === undefined || raw === null) return undefined;
    if (typeof raw !== "string") return this.mustBe('text, in quotes if it has ": " or starts with [ or {');
    if (raw.length > max || raw.includes("\0")) return this.mustBe(`text of at most ${max} characters, with no NUL`);
    return raw.trim() === "" ? undefined : raw;
  }

  command(): string | null {
    const command = this.text(SIZE.command);
    return command === undefined || folded(command) === "none" ? null : command;
  }

  /** Text that JSON may also give as a number or a boolean. */
  scalar(max: number): string | undefined {
    return typeof this.raw === "number" || typeof this.raw === "boolean" ? String(this.raw) : this.text(max);
  }

  id(): string | undefined {
    const id = this.scalar(SIZE.id)?.normalize("NFKC").trim();
    return id && (id.length > SIZE.id || /\p{C}/u.test(id)) ? this.mustBe("a short name on one line") : id;
  }

  choice<const Word extends string>(words: readonly Word[]): Word | undefined {
    const typed = this.scalar(SIZE.title);
    if (typed === undefined) return undefined;
    return words.find((word) => word === folded(typed)) ?? this.mustBe(`one of ${words.join(", ")}`);
  }

  duration(): number | undefined {
    const typed = this.scalar(SIZE.title);
    if (typed === undefined) return undefined;
    const ms = parseDuration(folded(typed).replace(" ", "")) ?? 0;
    return ms >= SECOND && ms <= 365 * DAY ? ms : this.mustBe("a duration such as 90s, 30m, 2h or 7d, from 1s to 365d");
  }

  /** A single value is a list of one, unless it is `none` or a list in full-width brackets. */
  items(most: number): Value[] {
    const { raw } = this;
    if (raw === undefined || raw === null || raw === "" || raw === "none") return [];
    const wide = typeof raw === "string" && WIDE_LIST.exec(raw.trim());
    const list = wide ? (wide[1] ?? wide[2] ?? "").split(/[,，]/).map((item) => item.trim()) : raw;
    if (!Array.isArray(list)) return [this];
    if (list.length > most) return this.mustBe(`a list of at most ${most} items`) ?? [];
    return list.flatMap((item, i) => (item === null || (wide && item === "") ? [] : this.child(i, item)));
  }

  texts(max: number): string[] {
    return this.items(SIZE.list).flatMap((item) => item.text(max) ?? []);
  }

  /** Paths or names. Where a comma would have parted them, a full-width one does too. */
  names(max: number): string[] {
    const names = this.items(SIZE.list).flatMap((item) => {
      const name = item.text(max);
      if (name === undefined || !WIDE_COMMA.test(name)) return name ?? [];
      const isRun = !Array.isArray(this.raw) || this.reading.source?.(item.path).isBareItem;
      return isRun ? name.split(WIDE_COMMA).flatMap((part) => part.trim() || []) : name;
    });
    return names.length > SIZE.list ? (this.mustBe(`a list of at most ${SIZE.list} items`) ?? []) : names;
  }
}
