import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

/** Ctrl-C, Ctrl-D and Escape. */
const LEAVE = ["\u0003", "\u0004", "\u001b"];

/** Long enough for the terminal to hand over what was typed earlier. */
const DRAIN_MS = 30;

/** The terminal in raw mode, a key at a time. */
export class Keyboard {
  private keys: string[] = [];
  private isGone = false;
  private wake: (() => void) | undefined;

  /** Keys that come together are pasted, or an arrow's sequence, and must not answer anything. */
  private readonly onData = (typed: string): void => {
    if ([...(typed.trim() || typed)].length === 1)
      this.keys.push((typed.trim() || typed).normalize("NFKC").toLowerCase());
    this.wake?.();
  };

  private readonly onEnd = (): void => {
    this.isGone = true;
    this.wake?.();
  };

  open(): void {
    process.stdin
      .setRawMode(true)
      .setEncoding("utf8")
      .on("data", this.onData)
      .on("end", this.onEnd)
      .on("error", this.onEnd)
      .resume();
  }

  close(): void {
    process.stdin.off("data", this.onData).off("end", this.onEnd).pause();
    if (!this.isGone) process.stdin.setRawMode(false);
  }

  /** Forgets what was typed before now. */
  async drain(): Promise<void> {
    await sleep(DRAIN_MS);
    this.keys = this.keys.filter((key) => LEAVE.includes(key));
  }

  /** The next of these keys. Nothing when the person leaves. */
  async oneOf(wanted: readonly string[]): Promise<string | undefined> {
    for (;;) {
      const key = this.keys.shift();
      if (this.isGone || LEAVE.includes(key ?? "")) return undefined;
      if (key !== undefined && wanted.includes(key)) return key;
      if (key === undefined) await new Promise<void>((resolve) => (this.wake = resolve));
    }
  }

  /** Gives the terminal back for a while, to an editor or to work that Ctrl-C must be able to stop. */
  async aside<T>(work: () => Promise<T>): Promise<T> {
    this.close();
    try {
      return await work();
    } finally {
      this.open();
    }
  }
}

/** A line, with the usual editing. Nothing for Ctrl-C or Ctrl-D. */
export async function readLine(
  prompt: string,
  output: NodeJS.WriteStream = process.stdout,
): Promise<string | undefined> {
  const editor = createInterface({ input: process.stdin, output, prompt, terminal: true });
  editor.on("SIGINT", () => editor.close()).prompt();
  const [text] = await Promise.race([once(editor, "line"), once(editor, "close")]);
  editor.close();
  return text?.trim();
}
