import { badInput, type PawlError } from "../../kernel/errors.ts";
import { quoted } from "../../kernel/text.ts";

export type Decimal = "point" | "comma";

export interface MetricOptions {
  /** A column, a key or one of hyperfine's commands: by name, or by its place from 1. */
  metric?: string | undefined;
  decimal?: Decimal | undefined;
}

export const MOST = { bytes: 128 * 2 ** 20, values: 10_000_000, series: 1_000, lineLength: 1_000_000, size: 1e100 };
export const UNNAMED = "value";

const PIECE = 4_096;
const PLAIN = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;
const PLAIN_COMMA = /^-?\d+,\d+$/;
const WORDY = /[a-df-z:/]/i;
const THREE_PLACES = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const WRITTEN: Record<Decimal, RegExp> = {
  point: /^[+-]?(?:\d*|[1-9]\d{0,2}(?:[, '’]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?(?:e[+-]?\d+)?$/i,
  comma: /^[+-]?(?:\d*|[1-9]\d{0,2}(?:[. '’]\d{3})+)(?:,\d+)?(?:e[+-]?\d+)?$/i,
};
/** What programs and spreadsheets write where a measurement is missing. */
const NO_VALUE =
  /^(?:[+-]?(?:nan|inf(?:inity)?|∞)|n\/?a|null|nil|none|undefined|error|fail(?:ed)?|timeout|[-–—?]+|#\S+[!?a])$/i;
const WITH_UNIT = /^[<>~≈$€£(]?\s?[+\-−]?[.,]?\d[\w.,'’]*\s?[a-zµμ%/)]{0,5}$/i;

function readAs(decimal: Decimal, text: string): number {
  if (!WRITTEN[decimal].test(text) || text === "") return Number.NaN;
  return Number(decimal === "point" ? text.replace(/[, '’]/g, "") : text.replace(/[. '’]/g, "").replace(",", "."));
}

/** Its value with a decimal point, and with a decimal comma. NaN where it cannot be read so. */
function readingsOf(cell: string): [point: number, comma: number] {
  if (THREE_PLACES.test(cell)) {
    const [fraction, whole] = [Number(cell.replace(",", ".")), Number(cell.slice(0, -4) + cell.slice(-3))];
    return cell.includes(".") ? [fraction, whole] : [whole, fraction];
  }
  if (cell.length > 400 || WORDY.test(cell)) return [Number.NaN, Number.NaN];
  const text = cell
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize("NFKC"))
    .replace(/\s/g, " ")
    .replace("−", "-");
  return [readAs("point", text), readAs("comma", text)];
}

export function isNumber(cell: string): boolean {
  return readingsOf(cell).some((value) => !Number.isNaN(value));
}

/** It stands for a measurement, even if a bad one, and so is never passed over as a heading or a label. */
export function isValue(cell: string): boolean {
  return isNumber(cell) || NO_VALUE.test(cell) || (cell.length < 40 && WITH_UNIT.test(cell));
}

export function tooLarge(): PawlError {
  return badInput(
    "metrics_too_large",
    "There is more than Pawl reads: 128 MiB, 10 million values, 1,000 columns or keys, 32 levels of JSON, or a million characters in a row of a table.",
    "Keep only the metric that you need, or fewer samples.",
  );
}

/** A cell and its line. Finding the line can be dear, so that is put off until a message needs it. */
interface Sighting {
  cell: string;
  line: () => number;
}

/** One column or key. A fault is kept and not thrown, since the series may turn out not to be wanted. */
export class Series {
  readonly name: string;
  /** It is the times of one of hyperfine's commands. */
  isCommand = false;
  /** How many cells it was given, bad ones too. */
  cells = 0;
  /** In pieces, since a list that grows to a million leaves twice its size as garbage. */
  private readonly pieces: number[][] = [];
  private count = 0;
  private readonly decimal: Decimal | undefined;
  /** Its file may well use points between thousands. */
  private readonly doubtsPoints: boolean;
  private fault: (() => PawlError) | undefined;
  /** The first cell that can be read only with each mark. */
  private readonly sure: Partial<Record<Decimal, Sighting>> = {};
  /** Cells such as 1,234, by the mark in them. Until the end they are held as fractions. */
  private readonly unsure: Partial<Record<Decimal, Sighting & { at: number[] }>> = {};
  private hasGroups = false;
  /** How many cells are text that stands for no measurement. */
  private labels = 0;
  private label: string | undefined;

  constructor(name: string, decimal?: Decimal, doubtsPoints = false) {
    this.name = name;
    this.decimal = decimal;
    this.doubtsPoints = doubtsPoints;
  }

  get hasNumbers(): boolean {
    return this.count > 0;
  }

  /** It has a number, or is mostly what stands in for one. */
  get isMeasured(): boolean {
    return this.isCommand || this.hasNumbers || 2 * this.labels < this.cells;
  }

  get isWhole(): boolean {
    return this.hasNumbers && this.pieces.every((piece) => piece.every(Number.isInteger));
  }

  /** `here` gives a way to find the line that is being read now. */
  add(cell: string | number, here: () => () => number): void {
    this.cells++;
    // A column of labels repeats itself.
    if (cell === this.label) {
      this.labels++;
      return;
    }
    const value = typeof cell === "number" ? cell : this.read(cell, here);
    if (Math.abs(value) <= MOST.size) {
      if (this.count++ % PIECE === 0) this.pieces.push([]);
      this.pieces.at(-1)?.push(value);
      return;
    }
    if (this.count === 0 && !isValue(String(cell))) [this.label, this.labels] = [String(cell), this.labels + 1];
    if (this.fault !== undefined) return;
    const line = here();
    const hint = "Correct or remove that sample. Write plain numbers, with no unit.";
    this.refuse(() =>
      cell === ""
        ? badInput("bad_metric", `Line ${line()} has no value for ${quoted(this.name)}.`, hint)
        : badInput("bad_metric", `Line ${line()}: ${quoted(String(cell))} is not a number that Pawl can use.`, hint),
    );
  }

  refuse(fault: () => PawlError): void {
    this.fault ??= fault;
  }

  private read(cell: string, here: () => () => number): number {
    const known = this.decimal ?? (this.sure.point ? "point" : this.sure.comma && "comma");
    if ((known === "point" || !cell.includes(".")) && PLAIN.test(cell)) return Number(cell);
    if (known === "comma" && PLAIN_COMMA.test(cell)) return Number(cell.replace(",", "."));
    const [point, comma] = readingsOf(cell);
    if (this.decimal !== undefined) return this.decimal === "point" ? point : comma;
    if (Object.is(point, comma)) return point;
    if (Number.isNaN(point) || Number.isNaN(comma)) {
      const mark = Number.isNaN(comma) ? "point" : "comma";
      this.sure[mark] ??= { cell, line: here() };
      this.hasGroups ||= cell.includes(mark === "point" ? "," : ".");
      return mark === "point" ? point : comma;
    }
    const mark = cell.includes(",") ? "comma" : "point";
    this.unsure[mark] ??= { cell, line: here(), at: [] };
    this.unsure[mark].at.push(this.count);
    return mark === "point" ? point : comma;
  }

  /** Every value, or the reason why there is no telling. */
  numbers(): number[] {
    if (this.fault !== undefined) throw this.fault();
    const { point, comma } = this.sure;
    const hint = "Say which mark is the decimal one with --decimal point or --decimal comma, or write plain numbers.";
    if (point && comma)
      throw badInput(
        "ambiguous_metric",
        `Line ${point.line()} has ${quoted(point.cell)} and line ${comma.line()} has ${quoted(comma.cell)}: decimal points and decimal commas are mixed.`,
        "Write every number in the same way.",
      );
    const known = point ? "point" : comma ? "comma" : this.doubtsPoints ? undefined : "point";
    const values = ([] as number[]).concat(...this.pieces);
    for (const [mark, { cell, line, at }] of Object.entries(this.unsure)) {
      if (mark === known) continue;
      if (!this.hasGroups)
        throw badInput(
          "ambiguous_metric",
          `Line ${line()}: ${quoted(cell)} is ambiguous. Its mark may be a decimal one, or separate thousands.`,
          hint,
        );
      for (const i of at) values[i] = Math.round((values[i] as number) * 1_000);
    }
    return values;
  }
}
