/** Keeps the start and the end of a stream of any length, since a failure is explained at one or the other. */
export class OutputBuffer {
  private readonly headBytes: number;
  private readonly tailBytes: number;
  private head: Buffer = Buffer.alloc(0);
  private tail: Buffer = Buffer.alloc(0);
  private total = 0;

  constructor(maxBytes: number) {
    this.headBytes = Math.floor(maxBytes / 8);
    // The rest is room for the line that says how much was left out.
    this.tailBytes = maxBytes - this.headBytes - 64;
  }

  add(chunk: Buffer): void {
    this.total += chunk.length;
    const room = this.headBytes - this.head.length;
    if (room > 0) this.head = Buffer.concat([this.head, chunk.subarray(0, room)]);
    const rest = chunk.subarray(Math.max(room, chunk.length - this.tailBytes));
    this.tail = Buffer.concat([this.tail.subarray(Math.max(0, this.tail.length + rest.length - this.tailBytes)), rest]);
  }

  text(): string {
    const dropped = this.total - this.head.length - this.tail.length;
    if (dropped === 0) return Buffer.concat([this.head, this.tail]).toString();
    // A word that the gap cuts goes too, since half of a secret would not be known for one.
    const head = this.head.toString().replace(/(?<![!-~])[!-~]{1,256}$/, "");
    const tail = this.tail.toString().replace(/^[!-~]{1,256}(?![!-~])/, "");
    const cut = this.head.toString().length - head.length + this.tail.toString().length - tail.length;
    return `${head}\n… ${dropped + cut} bytes left out …\n${tail}`;
  }
}
