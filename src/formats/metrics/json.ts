import { visit } from "jsonc-parser";
import { badInput, type PawlError } from "../../kernel/errors.ts";
import { isMapping, parseJson } from "../../kernel/json.ts";
import { asText, quoted } from "../../kernel/text.ts";
import { type Decimal, MOST, Series, tooLarge, UNNAMED } from "./series.ts";

type Path = (string | number)[];
type Fields = Record<string, unknown>;

const [DEEPEST, STRETCH] = [32, 2 ** 14];
const SECONDS: Record<string, number> = { second: 1, millisecond: 1e-3, microsecond: 1e-6, nanosecond: 1e-9 };

/** The line of the value at `path`, or with no path of the first fault, and the text there. */
function locate(text: string, path?: Path): { line: number; token: string } {
  const found = { line: 1, token: text.slice(0, 20) };
  const stop = (offset: number, length: number, line: number): never => {
    throw Object.assign(found, { line: line + 1, token: text.slice(offset, offset + length) });
  };
  const at = (offset: number, length: number, line: number, _column: number, here: () => Path): void => {
    if (path !== undefined && String(here()) === String(path)) stop(offset, length, line);
  };
  try {
    visit(
      text,
      {
        onObjectBegin: at,
        onArrayBegin: at,
        onLiteralValue: (_value, ...place) => at(...place),
        onError: (_code, offset, length, line) => stop(offset, length, line),
      },
      { disallowComments: true },
    );
  } catch {
    // Throwing is the only way to end a visit early.
  }
  return found;
}

function notJson(text: string, firstLine: number): PawlError {
  const { line, token } = locate(text);
  return badInput(
    "bad_metric",
    `Line ${firstLine + line - 1}: the JSON cannot be read at ${quoted(token)}.`,
    "Correct it there, or remove that sample. JSON has no NaN or Infinity.",
  );
}

/** Sorts the values of records into series, by their keys. */
class Gathering {
  readonly series = new Map<string, Series>();
  readonly path: Path = [];
  private count = 0;
  private readonly decimal: Decimal | undefined;
  private readonly here: () => () => number;

  constructor(decimal: Decimal | undefined, lineOf: (path: Path) => () => number) {
    this.decimal = decimal;
    this.here = (): (() => number) => lineOf([...this.path]);
  }

  named(name: string): Series {
    const series = this.series.get(name) ?? new Series(name || UNNAMED, this.decimal);
    if (this.series.set(name, series).size > MOST.series) throw tooLarge();
    return series;
  }

  add(series: Series, value: unknown): void {
    if (++this.count > MOST.values) throw tooLarge();
    series.add(typeof value === "number" ? value : asText(value).trim(), this.here);
  }

  /** Each of `rows` is one sample, so a key that one has and another lacks is a missing value. */
  rows(rows: Iterable<unknown>, name: string, isOnly = false): void {
    const columns = new Set<Series>();
    const depth = this.path.push(0) - 1;
    let [index, first] = [0, this.here()];
    for (const row of rows) {
      this.path[depth] = index;
      if (index === 0) first = this.here();
      const take = (key: string, value: unknown): void => {
        const series = this.named(key);
        if (index > 0 && !columns.has(series)) series.add("", () => first);
        if (!columns.has(series)) series.cells = index;
        columns.add(series);
        this.add(series, value);
      };
      // Lists in different rows are different series.
      const list = (key: string, values: unknown[]): void =>
        this.rows(values, isOnly ? key : `${key}.${index + 1}`, values.length === 1);
      this.walk(Array.isArray(row) ? Object.fromEntries(row.map((cell, i) => [i + 1, cell])) : row, name, take, list);
      index++;
      for (const series of columns) if (series.cells < index) this.add(series, "");
    }
    this.path.pop();
  }

  walk(
    value: unknown,
    name: string,
    take: (key: string, value: unknown) => void,
    list: (key: string, values: unknown[]) => void,
  ): void {
    if (this.path.length > DEEPEST) throw tooLarge();
    if (Array.isArray(value)) list(name, value);
    else if (!isMapping(value)) take(name, value);
    else
      for (const key in value) {
        this.path.push(key);
        this.walk(value[key], name === "" ? key : `${name}.${key}`, take, list);
        this.path.pop();
      }
  }
}

/** Its first format lists `times` in seconds, and its second `measurements` with their units. */
function hyperfineSeries(results: Fields[], text: string): Series[] {
  return results.map(({ command, times, exit_codes, measurements }, i) => {
    const series = new Series(asText(command));
    const runs = Array.isArray(measurements) ? measurements.map((run) => (isMapping(run) ? run : {})) : [];
    const seconds = ({ time_wall_clock: time }: Fields): unknown =>
      isMapping(time) && typeof time.value === "number"
        ? time.value * (SECONDS[asText(time.unit ?? "second")] ?? Number.NaN)
        : "";
    const [key, values] = Array.isArray(times) ? ["times", times] : ["measurements", runs.map(seconds)];
    const codes: unknown[] = Array.isArray(exit_codes) ? exit_codes : runs.map((run) => run.exit_code);
    const failed = codes.findIndex((code) => asText(code) !== "0" && code !== undefined);
    series.isCommand = true;
    if (failed >= 0)
      series.refuse(() =>
        badInput(
          "bad_metric",
          `Run ${failed + 1} of ${quoted(series.name)} failed, so its time is no sample.`,
          "Make the command succeed, and measure again.",
        ),
      );
    for (const [n, value] of values.entries())
      series.add(
        typeof value === "number" ? value : asText(value),
        () => (): number => locate(text, ["results", i, key, n]).line,
      );
    return series;
  });
}

function isHyperfine(result: unknown): result is Fields {
  return isMapping(result) && "command" in result && Array.isArray(result.times ?? result.measurements);
}

/** The records of a long list, a stretch at a time. A stretch parses only if it was cut between two of them. */
function* recordsOfList(text: string): Generator<unknown> {
  for (let start = text.indexOf("[") + 1; ; ) {
    const end = text.indexOf("},", start + STRETCH) + 1;
    const stretch = end > 0 ? parseJson(`[${text.slice(start, end)}]`) : undefined;
    const records = stretch ?? parseJson(`[${text.slice(start)}`);
    if (!Array.isArray(records) || records.length === 0) throw notJson(text, 1);
    yield* records;
    if (stretch === undefined) return;
    start = end + 1;
  }
}

/** JSON, hyperfine's JSON or JSON Lines. */
export function jsonSeries(text: string, decimal: Decimal | undefined): Series[] {
  const gathered = (rows: Iterable<unknown>, isList: boolean, isOnly: boolean): Series[] => {
    const gathering = new Gathering(decimal, (path) => (): number => locate(text, isList ? path : path.slice(1)).line);
    gathering.rows(rows, "", isOnly);
    return [...gathering.series.values()];
  };
  if (text.length > 16 * STRETCH && /^\s*\[\s*\{[^[]{1000}/.test(text))
    return gathered(recordsOfList(text), true, false);
  const whole = parseJson(text);
  const results = isMapping(whole) ? whole.results : undefined;
  if (Array.isArray(results) && results.length > 0 && results.every(isHyperfine)) return hyperfineSeries(results, text);
  if (Array.isArray(whole)) return gathered(whole, true, whole.length === 1);
  if (whole !== undefined) return gathered([whole], false, true);
  let line = 0;
  function* records(): Generator<unknown> {
    let isFirst = true;
    for (let start = 0; start < text.length; ) {
      const end = text.indexOf("\n", start) + 1 || text.length;
      const row = text.slice(start, end);
      [start, line] = [end, line + 1];
      if (row.trim() === "") continue;
      const record = parseJson(row);
      if (record === undefined) throw isFirst ? notJson(text, 1) : notJson(row.trimEnd(), line);
      isFirst = false;
      yield record;
    }
  }
  const gathering = new Gathering(decimal, () => {
    const now = line;
    return (): number => now;
  });
  gathering.rows(records(), "");
  return [...gathering.series.values()];
}
