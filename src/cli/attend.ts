import { refusal } from "../kernel/errors.ts";
import type { Translator } from "../kernel/language.ts";
import type { CallOptions } from "../operations/session.ts";
import type { Card } from "../views/gate-json.ts";
import { cardBody } from "../views/inbox-text.ts";
import { lines } from "../views/layout.ts";
import { line } from "../views/plain.ts";
import { readLine } from "./keyboard.ts";
import { hasKeyboard } from "./output.ts";
import { printText } from "./print.ts";
import { ProgressDisplay } from "./progress-display.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** The exit code of a shell's job that Ctrl-C ended. */
const KILLED = 130;

/** Lines before the last are what the person must read first. They are shown whole, and Enter alone then means no. */
async function confirm(question: string): Promise<boolean> {
  const prompts = await import("@clack/prompts");
  const rows = question.split("\n");
  const message = line(rows.pop() ?? "", 500);
  for (const row of rows) printText("stderr", row);
  const answer = await prompts.confirm({ message, initialValue: rows.length === 0, output: process.stderr });
  if (prompts.isCancel(answer)) throw refusal("interrupted", "Stopped at a question.", "Run the command again.");
  return answer;
}

/** Stays with an operation that may take long: shows its progress, asks its questions, and lets a signal stop it cleanly. */
export async function attend<T>(
  isForProgram: boolean,
  call: (options: CallOptions) => Promise<T>,
  onlyServes = false,
): Promise<T> {
  const display = new ProgressDisplay(isForProgram ? "stderr" : "stdout");
  const stop = new AbortController();
  let signals = 0;
  const onSignal = (): void => {
    // A wrapper such as npm passes on the signal that the terminal has already sent, so two may be one key press.
    if (++signals > 2) process.exit(KILLED);
    if (signals === 1 && !onlyServes)
      display.show({ type: "warning", text: "Stopping. The work so far is being saved." });
    stop.abort();
  };
  const ask = (question: string): Promise<boolean> => {
    display.clear();
    return confirm(question);
  };
  const choose = (card: Card, t: Translator): Promise<string | undefined> => {
    display.clear();
    printText("stderr", lines("", cardBody(card, t)));
    const prompt =
      card.cause === "proposal"
        ? t`1 confirms. Or say what to change; Enter leaves it: `
        : t`A number or your own words; Enter leaves it: `;
    return readLine(prompt, process.stderr);
  };
  const canAsk = hasKeyboard();
  for (const signal of SIGNALS) process.on(signal, onSignal);
  try {
    return await call({
      signal: stop.signal,
      report: (progress) => display.show(progress),
      confirm: canAsk ? ask : undefined,
      choose: canAsk ? choose : undefined,
    });
  } finally {
    display.clear();
    for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
