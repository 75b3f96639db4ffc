import Papa from "papaparse";
import { badInput, type PawlError } from "../../kernel/errors.ts";
import { quoted } from "../../kernel/text.ts";
import { isNumber, isValue, type MetricOptions, MOST, Series, tooLarge, UNNAMED } from "./series.ts";

interface Row {
  cells: string[];
  line: number;
}

/** No text has it, so each line is one cell. */
const NO_DELIMITER = "\0";
/** The layout is told from this many rows. */
const HEAD = 200;
const SUMMARY = /^(?:total|sum|mean|average|avg|median|min|max|合计|总计|平均值?|中位数)[:：]?$/i;

/** Gives each row that is not blank, for as long as `take` returns true. */
function eachRow(text: string, delimiter: string, take: (row: Row) => boolean): void {
  let [line, start] = [1, 0];
  Papa.parse<string[]>(text, {
    delimiter,
    newline: "\n",
    // The fast mode splits the whole text first, which takes several times its memory.
    fastMode: false,
    step({ data: cells, errors, meta }: Papa.ParseStepResult<string[]>, parser: Papa.Parser): void {
      if (errors.length > 0)
        throw badInput("bad_metric", `Line ${line} has a quote that is out of place.`, "Close or remove the quote.");
      if (cells.length > MOST.series) throw tooLarge();
      for (let i = 0; i < cells.length; i++) cells[i] = (cells[i] as string).trim();
      // A lone "" is how a table of one column writes a missing value.
      const isBlank = cells.every((cell) => cell === "") && !(cells.length === 1 && text.startsWith('""', start));
      if (!isBlank && !take({ cells, line })) parser.abort();
      for (; start < meta.cursor; line++) start = text.indexOf("\n", start) + 1 || text.length;
    },
  } as Papa.ParseConfig<string[]>);
}

/** They start with numbers that count up, as a table's rows may. */
function isCounted(lines: string[]): boolean {
  return lines.every((line, i) => Number.parseInt(line, 10) === Number.parseInt(lines[0] ?? "", 10) + i);
}

/** Lines such as `1,5` are one number each, or two columns. */
function commaOrNone(lines: string[], { metric, decimal }: MetricOptions, lineOf: (text: string) => number): string {
  const first = lines.findIndex((line) => line.split(",").some((cell) => isNumber(cell.trim())));
  const [heading, body] = [lines[first - 1], lines.slice(first).filter((line) => /\d/.test(line))];
  const width = (line: string): number => line.split(",").length;
  const marked = body.find((line) => line.includes(","));
  if (first < 0 || marked === undefined || (heading !== undefined && width(heading) === width(marked))) return ",";
  if (!body.every(isNumber) || /^\d+$/.test(metric ?? "")) return ",";
  const isNoTable = body.some((line) => width(line) !== width(marked) || /,0\d/.test(line));
  if (decimal !== undefined || (!isCounted(body) && (heading !== undefined || isNoTable))) return NO_DELIMITER;
  throw badInput(
    "ambiguous_metric",
    `Line ${lineOf(marked)}: ${quoted(marked)} is ambiguous. Its comma may be a decimal comma, or separate thousands or columns.`,
    "Give --decimal comma, or --decimal point for thousands. For columns, add a header or give --metric 2.",
  );
}

function delimiterOf(text: string, options: MetricOptions): string {
  const all = text
    .slice(0, 2 ** 18)
    .split("\n", 50 * HEAD)
    .map((line) => line.replace(/"[^"]*"/g, "0"));
  const body = all.filter((line) => /\d/.test(line)).slice(0, HEAD);
  const isIn = (mark: string): boolean =>
    2 * body.filter((line) => line.includes(mark)).length >= Math.max(body.length, 1);
  const found = ["\t", ";", "|"].find(isIn);
  if (found !== undefined) return found;
  const bare = all.map((line) => line.trim());
  const lines = bare.filter((line) => line !== "").slice(0, HEAD);
  // In "1 120" and "2 130", the space is not between thousands.
  if (body.length > 1 && isCounted(body) && body.every((line) => /^\d+ \S/.test(line))) return " ";
  const hasCommas = isIn(",") || lines.some((line) => line.includes(",") && isNumber(line));
  return hasCommas ? commaOrNone(lines, options, (line) => bare.indexOf(line) + 1) : NO_DELIMITER;
}

function unsureHeader({ line, cells }: Row): PawlError {
  return badInput(
    "ambiguous_metric",
    `Line ${line}: ${quoted(cells.join(" "))} is ambiguous. It may be a header under a title, or a sample that cannot be read.`,
    "Remove the title or the sample, or name the column with --metric.",
  );
}

function unsureSample({ line, cells }: Row, delimiter: string): PawlError {
  return badInput(
    "ambiguous_metric",
    `Line ${line}: ${quoted(cells.join(delimiter))} is ambiguous. It may sum up the rows above it, and be no sample.`,
    "Remove that row, or label it as the others are.",
  );
}

/** The row that names the columns. Whatever stands above it is a title. */
function headerOf(rows: Row[], metric: string | undefined): Row | undefined {
  const filled = ({ cells }: Row): number => cells.filter((cell) => cell !== "").length;
  const isData = ({ cells }: Row): boolean => cells.some(isValue);
  const named = rows.find(({ cells }) => metric !== undefined && !isValue(metric) && cells.includes(metric));
  const widths = rows.map(filled);
  const full = widths.indexOf(Math.max(...widths));
  // A title may hold a number, as in "Run, 7", if the header below it is wider.
  const from = rows[full] !== undefined && !isData(rows[full]) ? full : 0;
  const start = rows.findIndex((row, i) => i >= from && isData(row));
  const top = rows.slice(0, start < 0 ? 1 : start);
  // An empty row is padding between a title and its header, and a missing sample below that.
  const above = top.filter((row) => filled(row) > 0);
  if (named !== undefined && (above.includes(named) || named === rows[full])) return named;
  const [before, last] = [above.at(-2), above.at(-1)];
  // A title such as "Threads, 8" looks like a sample when the header below it is no wider.
  const below = start < 0 ? undefined : rows.slice(start).find((row) => !isData(row) || isValue(row.cells[0] ?? ""));
  if (below && !isData(below) && filled(below) > (last ? filled(last) : 1)) {
    if (below === named) return named;
    throw unsureHeader(below);
  }
  if (before === undefined || last === undefined) return last;
  const isTitle = filled(before) < filled(last) || before.line + 1 < last.line || /[\s#:]/.test(before.cells[0] ?? "");
  if (isTitle) return last;
  throw unsureHeader(last);
}

function requireShortLines(text: string): void {
  for (let start = 0; start < text.length; ) {
    const end = text.indexOf("\n", start) + 1 || text.length;
    if (end - start > MOST.lineLength) throw tooLarge();
    start = end;
  }
}

/** One number a line, CSV or TSV. Only the columns that `choose` gives are read. */
export function tableSeries(text: string, options: MetricOptions, choose: (all: Series[]) => Series[]): Series[] {
  requireShortLines(text);
  const delimiter = delimiterOf(text, options);
  const head: Row[] = [];
  eachRow(text, delimiter, (row) => head.push(row) < HEAD);
  const header = headerOf(head, options.metric);
  const body = head.filter(({ line }) => line > (header?.line ?? 0));
  const width = (header ?? body[0])?.cells.length ?? 0;
  const columns = Array.from({ length: width }, (_, i) => {
    const name = header?.cells[i] || (width === 1 ? UNNAMED : String(i + 1));
    return new Series(name, options.decimal, delimiter === ";");
  });
  const chosen = choose(columns);
  const places = chosen.map((column) => columns.indexOf(column));
  const first = Number(body[0]?.cells[0]);
  let [rows, counted] = [0, 0];
  // Rows that are numbered end where the numbers do, in whatever language the rows below them are labelled.
  let footer: Row | undefined;
  eachRow(text, delimiter, (row) => {
    const { cells, line } = row;
    if (line <= (header?.line ?? 0)) return true;
    if ((rows + 1) * chosen.length > MOST.values) throw tooLarge();
    if (cells.length > width && cells.slice(width).some((cell) => cell !== ""))
      throw badInput(
        "ambiguous_metric",
        `Line ${line}: ${quoted(cells.join(delimiter))} has more cells than there are columns. A decimal comma may have split a number.`,
        "Name every column in a header, and put quotes around a number that has a comma.",
      );
    const [label = ""] = cells;
    if (width > 1 && rows >= 2 && SUMMARY.test(label)) throw unsureSample(row, delimiter);
    if (counted === rows && Number(label || Number.NaN) === first + rows) counted++;
    else if (width > 1 && counted >= 2) footer = /^\d/.test(label) ? undefined : (footer ?? row);
    rows++;
    const here = (): (() => number) => (): number => line;
    for (const i of places) columns[i]?.add(cells[i] ?? "", here);
    return true;
  });
  if (footer) throw unsureSample(footer, delimiter);
  return chosen;
}
