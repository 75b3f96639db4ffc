import { fstatSync, writeSync } from "node:fs";
import { isatty } from "node:tty";
import { codeOf, messageOf, refusal } from "../kernel/errors.ts";

export type Output = "stdout" | "stderr";

const DESCRIPTORS = { stdout: 1, stderr: 2 };

/** Node's stream for an output, if that is a terminal. Making one for a pipe would be a tenth of a short command. */
export function terminalOf(output: Output): NodeJS.WriteStream | undefined {
  const stream = fstatSync(DESCRIPTORS[output]).isCharacterDevice() ? process[output] : undefined;
  if (stream?.listenerCount("error") === 0) stream.on("error", () => undefined);
  return stream?.isTTY ? stream : undefined;
}

export function hasKeyboard(): boolean {
  return fstatSync(0).isCharacterDevice() && isatty(0);
}

/** A person can read a question and press a key. */
export function isAtTerminal(): boolean {
  return terminalOf("stdout") !== undefined && hasKeyboard();
}

/** Writes all of the text. A reader that has gone away, as `head` does, must not end a turn halfway. */
export function put(output: Output, text: string, onFailure?: (error: unknown) => void): void {
  const terminal = terminalOf(output);
  if (terminal) {
    terminal.write(text);
    return;
  }
  for (let rest = Buffer.from(text); rest.length > 0; ) {
    try {
      rest = rest.subarray(writeSync(DESCRIPTORS[output], rest));
    } catch (error) {
      if (codeOf(error) !== "EAGAIN") {
        onFailure?.(error);
        return;
      }
      // The pipe is full and does not block, so wait a millisecond for its reader.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}

/** For output that is a file's content. It is not masked or wrapped, and a part of it must not pass for the whole. */
export function putVerbatim(text: string): void {
  put("stdout", text, (error) => {
    if (codeOf(error) === "EPIPE") return;
    throw refusal("file_failed", `The output cannot be written: ${messageOf(error)}`, "Name another file.");
  });
}
