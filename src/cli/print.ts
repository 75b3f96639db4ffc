import { styleText } from "node:util";
import { messageOf, PawlError, refusal } from "../kernel/errors.ts";
import type { Translator } from "../kernel/language.ts";
import { translatedError } from "../operations/language.ts";
import { quicklyMasked } from "../providers/masking.ts";
import { lines, OUTPUT_LINES, quotation } from "../views/layout.ts";
import { type LeakReport, leakLines } from "../views/leak-text.ts";
import { inert, line, safeJson } from "../views/plain.ts";
import { type Output, put, putVerbatim, terminalOf } from "./output.ts";
import { wrapped } from "./wrap.ts";

/** Colour is added here, after the text is made plain, by the mark that a line starts with. */
const COLOURS = { "✓": "green", "✗": "red", "!": "yellow", "?": "cyan", "~": "yellow", "▶": "cyan" } as const;

function coloured(text: string): string {
  const paint = (style: Parameters<typeof styleText>[0], part: string): string =>
    styleText(style, part, { validateStream: false });
  return text
    .replace(
      /^( *)([✓✗!?~▶]) /gm,
      (_, indent: string, mark: keyof typeof COLOURS) => `${indent}${paint(COLOURS[mark], mark)} `,
    )
    .replace(/^ *│.*$/gm, (row) => paint("dim", row))
    .replace(/^(Next: |下一步：).*$/gm, (row) => paint("bold", row));
}

export function printText(output: Output, text: string): void {
  const shown = quicklyMasked(inert(text), process.env);
  const terminal = terminalOf(output);
  const fitted = terminal?.columns ? wrapped(shown, terminal.columns) : shown;
  put(output, `${terminal?.hasColors() ? coloured(fitted) : fitted}\n`);
}

export function printVerbatim(text: string): void {
  if (text !== "") putVerbatim(`${text}\n`);
}

export function printJson(value: object): void {
  put("stdout", `${safeJson(quicklyMasked(value, process.env))}\n`);
}

/** Prints any error as a code, a message and a next step, and returns the exit code. */
export function printError(thrown: unknown, json: boolean, debug: boolean, t: Translator): number {
  const hint = t`Run it again with --debug for the stack trace. pawl doctor may say more.`;
  const error =
    thrown instanceof PawlError ? translatedError(thrown, t) : refusal("unexpected", messageOf(thrown), hint);
  const { code, message, fields } = error;
  if (json) printJson({ ok: false, ...fields, error: { code, message, hint: error.hint } });
  else {
    const output = typeof fields.output === "string" && quotation(fields.output, "  ", OUTPUT_LINES);
    const leaks = code === "leaks_found" && leakLines(fields as unknown as LeakReport);
    printText("stderr", lines(`✗ ${line(message, 2_000)}`, output, leaks, line(error.hint, 2_000)));
  }
  if (debug && thrown instanceof Error) printText("stderr", thrown.stack ?? "");
  return error.exitCode;
}
