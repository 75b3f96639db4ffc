import * as z from "zod/mini";
import { DAY, nearestDuration, parseDuration, SECOND } from "../kernel/duration.ts";
import { SIZE } from "../kernel/limits.ts";
import { globFault } from "../kernel/paths.ts";
import { asText, nearest } from "../kernel/text.ts";

/** What a surface needs to offer a field, and to explain a bad value for it. */
export interface FieldInfo {
  help: string;
  /** How help shows its value. Null for a switch. */
  value: string | null;
  isOptional?: boolean;
  repeats?: boolean;
  /** How often it may repeat. */
  most?: number;
  /** On the command line it takes all the words that are left, so they need no quotes. */
  joins?: boolean;
  numeric?: boolean;
  isSecret?: boolean;
  /** Completes "It must be …". */
  expects: string;
  /** The nearest right value. */
  suggest?: (bad: unknown) => string | number | undefined;
}

/** One input of an operation. */
export interface AnyField<Schema extends z.ZodMiniType = z.ZodMiniType> {
  info: FieldInfo;
  /** Made on first use, since a command is given few of its fields and each kind of schema is slow to start. */
  schema: () => Schema;
  /** Whether the schema would give this value back as it is. */
  isPlain?: ((given: unknown) => boolean) | undefined;
}

/** Its accepted and parsed types are spelled out, so that the library's types read well. */
export type Field<Output, Input = Output> = AnyField<z.ZodMiniType<Output, Input>>;

type Optional<Output, Input = Output> = AnyField<z.ZodMiniOptional<z.ZodMiniType<Output, Input>>>;

function field<Schema extends z.ZodMiniType>(make: () => Schema, info: FieldInfo): AnyField<Schema> {
  let made: Schema | undefined;
  return { info, schema: (): Schema => (made ??= make()) };
}

function withInfo<Kind extends AnyField>(of: Kind, more: Partial<FieldInfo>): Kind {
  return { ...of, info: { ...of.info, ...more } };
}

export function infoOf(of: AnyField | undefined): FieldInfo {
  if (!of) throw new Error("The operation has no such field.");
  return of.info;
}

export function optional<Schema extends z.ZodMiniType>({
  schema,
  info,
  isPlain,
}: AnyField<Schema>): AnyField<z.ZodMiniOptional<Schema>> {
  return { ...field(() => z.optional(schema()), { ...info, isOptional: true }), isPlain };
}

/** The same field, with help for another reader. */
export function described<Kind extends AnyField>(of: Kind, help: string): Kind {
  return withInfo(of, { help });
}

function listOf<Output, Input>({ schema, info }: Field<Output, Input>, most: number): Field<Output[], Input[]> {
  return field(() => z.array(schema()).check(z.maxLength(most)), { ...info, repeats: true, most });
}

/** A flag that may be given many times. */
export function repeated<Output, Input>(
  item: Field<Output, Input>,
  most: number = SIZE.list,
): Optional<Output[], Input[]> {
  return optional(listOf(item, most));
}

/** A flag that may be given many times, and that programs may also give as one value. */
export function oneOrMore<Output, Input>(
  item: Field<Output, Input>,
  most: number,
): Optional<Output[], Input | Input[]> {
  const list = listOf(item, most);
  const listed = (given: Input | Input[]): Input[] => (Array.isArray(given) ? given : [given]);
  return optional(
    field(() => z.pipe(z.transform(listed), list.schema()), list.info) as Field<Output[], Input | Input[]>,
  );
}

export function text(
  value: string,
  help: string,
  max: number,
  isRight?: (text: string) => boolean,
  expects?: string,
): Field<string> {
  const isText = (given: string): boolean =>
    given.length <= max && given.trim() !== "" && !given.includes("\0") && (isRight?.(given) ?? true);
  const limit = `1 to ${max} characters, with no NUL`;
  const info = { help, value, expects: expects ? `${expects}, of ${limit}` : `text of ${limit}` };
  const isPlain = (given: unknown): boolean => typeof given === "string" && isText(given);
  return { ...field(() => z.string().check(z.refine(isText)), info), isPlain };
}

/** Text that no message may show. */
export function secret(value: string, help: string, max: number): Field<string> {
  return withInfo(text(value, help, max), { isSecret: true });
}

export function words(help: string, max: number): Field<string> {
  return withInfo(text("WORDS", help, max), { joins: true });
}

export function id(value: string, help: string): Field<string> {
  return text(value, help, SIZE.id);
}

export function command(help: string): Field<string> {
  return text("CMD", help, SIZE.command);
}

export function glob(help: string, value = "GLOB"): Field<string> {
  return text(
    value,
    help,
    SIZE.path,
    (given) => globFault(given) === undefined,
    "a path inside the project, from its root",
  );
}

export function toggle(help: string): Optional<boolean> {
  return optional(field(() => z.boolean(), { help, value: null, expects: "true or false" }));
}

export interface Range {
  min: number;
  max: number;
  whole?: boolean;
}

export function number(value: string, help: string, { min, max, whole }: Range): Field<number> {
  const schema = (): z.ZodMiniType<number, number> =>
    z.number().check(z.refine((given) => given >= min && given <= max && (!whole || Number.isInteger(given))));
  const suggest = (bad: unknown): number | undefined => {
    const digits = /-?(?:\d*\.)?\d+%?/.exec(
      asText(bad)
        .normalize("NFKC")
        .replace(/,(?=\d{3}\b)/g, "")
        .replace(",", "."),
    )?.[0];
    const meant = Number.parseFloat(digits ?? "") / (digits?.endsWith("%") ? 100 : 1);
    return Number.isNaN(meant) ? undefined : Math.min(max, Math.max(min, whole ? Math.round(meant) : meant));
  };
  return field(schema, {
    help,
    value,
    numeric: true,
    suggest,
    expects: `a ${whole ? "whole " : ""}number from ${min} to ${max}`,
  });
}

export function whole(help: string, min: number, max: number): Field<number> {
  return number("N", help, { min, max, whole: true });
}

/** A cap that the word `none` lifts. */
export function orNone(cap: Field<number>): Field<number | null, number | "none"> {
  const { info } = cap;
  const schema = (): z.ZodMiniType<number | null, number | "none"> =>
    z.pipe(
      z.union([cap.schema(), z.literal("none")]),
      z.transform((given) => (given === "none" ? null : given)),
    );
  const suggest = (bad: unknown): string | number | undefined => info.suggest?.(bad) ?? nearest(asText(bad), ["none"]);
  return field(schema, { ...info, value: `${info.value}|none`, expects: `${info.expects}, or none`, suggest });
}

/** Parsed to milliseconds. */
export function duration(help: string): Field<number, string> {
  const isInRange = (ms: number): boolean => ms >= SECOND && ms <= 365 * DAY;
  const schema = (): z.ZodMiniType<number, string> =>
    z.pipe(
      z.string().check(z.refine((given) => isInRange(parseDuration(given) ?? 0))),
      z.transform((given) => parseDuration(given) ?? 0),
    );
  const suggest = (bad: unknown): string | undefined => {
    const meant = nearestDuration(asText(bad));
    return isInRange(parseDuration(meant ?? "") ?? 0) ? meant : undefined;
  };
  return field(schema, {
    help,
    value: "DURATION",
    expects: "a duration such as 90s, 30m, 2h or 7d, from 1s to 365d",
    suggest,
  });
}

/** A duration before now, or a date, which is local unless it names a zone. Parsed to a function of the time now. */
export function past(help: string): Field<(now: number) => number, string> {
  const timeOf = (given: string, now: number): number => {
    const [day = "", time = "00:00"] = given.split(/[T ]/);
    const isDay = /^\d{4}-\d\d-\d\d$/.test(day) && new Date(day).toJSON()?.startsWith(day);
    return isDay ? Date.parse(`${day}T${time}`) : now - (parseDuration(given) ?? Number.NaN);
  };
  const schema = (): z.ZodMiniType<(now: number) => number, string> =>
    z.pipe(
      z.string().check(z.refine((given) => !Number.isNaN(timeOf(given, 0)))),
      z.transform(
        (given) =>
          (now: number): number =>
            Math.max(0, Math.min(now, timeOf(given, now))),
      ),
    );
  const expects = "a duration such as 12h or 7d, or a date such as 2030-01-31 or 2030-01-31T09:00";
  return field(schema, { help, value: "DURATION|DATE", expects, suggest: (bad) => nearestDuration(asText(bad)) });
}

/** Read in any case. */
export function choice<const Word extends string>(help: string, words: readonly Word[]): Field<Word> {
  const schema = (): z.ZodMiniType<Word, Word> =>
    z.pipe(z.string().check(z.toLowerCase()), z.enum(words)) as unknown as z.ZodMiniType<Word, Word>;
  const suggest = (bad: unknown): string | undefined => nearest(asText(bad), words);
  return field(schema, { help, value: words.join("|"), expects: `one of ${words.join(", ")}`, suggest });
}

/** A list that replaces another. The single word `none` empties it. */
export function listOrNone(list: string[] | undefined): string[] | undefined {
  return list && [...new Set(list.length === 1 && list[0] === "none" ? [] : list)];
}

/** An object without the keys that were not given. */
export function given<T extends object>(values: T): { [Key in keyof T]?: Exclude<T[Key], undefined> } {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as ReturnType<
    typeof given<T>
  >;
}
