import { TextDecoder } from "node:util";

/** A part of a file's text. What starts between `from` and `to` belongs to it; the rest is shared with its neighbours. */
export interface Window {
  text: string;
  from: number;
  to: number;
  /** The line of the file that an index is on. It must be asked in ascending order. */
  lineAt(index: number): number;
}

const SNIFFED_BYTES = 8_000;
const LARGEST_MB = 512;
const WINDOW = 96_000;
const AHEAD = 16_000;
const BEHIND = 256;

/** Nothing for a binary file. A stray NUL does not make one, or it would hide any text. */
function encodingOf(head: Buffer): string | undefined {
  const start = head.toString("latin1", 0, SNIFFED_BYTES);
  if (!start.includes("\0") && !/^(\xff\xfe|\xfe\xff)/.test(start)) return "utf-8";
  if (/^(\xff\xfe|([\t-~]\0){8})/.test(start)) return "utf-16le";
  if (/^(\xfe\xff|(\0[\t-~]){8})/.test(start)) return "utf-16be";
  return start.replace(/[\t-\r -\xff]/g, "").length > Math.max(4, start.length / 50) ? undefined : "utf-8";
}

/** Turns a file's bytes into overlapping windows of text, so that memory stays flat however long the file or its lines. */
export class TextWindows {
  /** It has no use for more bytes. */
  isFull = false;
  private readonly onSkip: (reason: string) => void;
  private readonly onWindow: (window: Window) => void;
  private head: Buffer = Buffer.alloc(0);
  private decoder: TextDecoder | undefined;
  private bytes = 0;
  private text = "";
  private from = 0;
  private line = 1;

  constructor(onSkip: (reason: string) => void, onWindow: (window: Window) => void) {
    this.onSkip = onSkip;
    this.onWindow = onWindow;
  }

  add(bytes: Uint8Array): void {
    if (this.isFull) return;
    this.bytes += bytes.length;
    if (this.decoder) this.text += this.decoder.decode(bytes, { stream: true });
    else {
      this.head = Buffer.concat([this.head, bytes]);
      if (this.bytes >= SNIFFED_BYTES) this.sniff();
    }
    if (this.text.length >= WINDOW) this.emit(this.text.length - AHEAD);
    if (this.bytes > LARGEST_MB * 2 ** 20) this.skip(`only the first ${LARGEST_MB} MB are searched`);
  }

  end(): void {
    if (!this.decoder && !this.isFull) this.sniff();
    if (this.text !== "") this.emit(this.text.length);
  }

  private sniff(): void {
    const encoding = encodingOf(this.head);
    this.decoder = new TextDecoder(encoding);
    if (encoding) this.text = this.decoder.decode(this.head, { stream: true });
    else this.skip("binary");
  }

  private skip(reason: string): void {
    this.isFull = true;
    this.onSkip(reason);
  }

  private emit(to: number): void {
    const { text, from } = this;
    let newline = text.indexOf("\n", from);
    const lineAt = (index: number): number => {
      for (; newline >= 0 && newline < index; newline = text.indexOf("\n", newline + 1)) this.line++;
      return this.line;
    };
    this.onWindow({ text, from, to, lineAt });
    lineAt(to);
    [this.text, this.from] = [text.slice(to - BEHIND), BEHIND];
  }
}
