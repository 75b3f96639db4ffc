/** No line of Pawl's comes near this, and a file of another kind may have no line end at all. */
const LONGEST_LINE = 64 * 1024 * 1024;

/** UTF-16 shows in a byte order mark, or in the zero byte that goes with a first character in ASCII. */
export function encodingOf(start: Buffer): string {
  const [first, second] = start;
  if ((first === 0xff && second === 0xfe) || second === 0) return "utf-16le";
  return (first === 0xfe && second === 0xff) || first === 0 ? "utf-16be" : "utf-8";
}

/** A text's lines, blank ones too, some at a time. They may end in any of the three ways. */
export async function* linesIn(bytes: AsyncIterable<Buffer>, tooLong: () => Error): AsyncGenerator<string[]> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let [rest, endedInReturn] = ["", false];
  for await (const chunk of bytes) {
    decoder ??= new TextDecoder(encodingOf(chunk));
    const text = decoder.decode(chunk, { stream: true });
    const lines = text.slice(Number(endedInReturn && text[0] === "\n")).split(text.includes("\r") ? /\r\n?|\n/ : "\n");
    lines[0] = rest + lines[0];
    [rest, endedInReturn] = [lines.pop() ?? "", text.endsWith("\r")];
    if (rest.length > LONGEST_LINE) throw tooLong();
    yield lines;
  }
  if (rest !== "") yield [rest];
}
