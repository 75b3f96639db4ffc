import { closeSync, constants, fstatSync, openSync, read, readSync } from "node:fs";

/** A link, a large file and one that fails have no bytes, and are left to a reader that can say why. */
type Read = [path: string, bytes: Buffer | undefined];

const AT_ONCE = 50;
const MOST_BYTES = 262_144;

function readSmall(path: string, isCached: boolean): Promise<Read> {
  return new Promise((resolve) => {
    let file: number | undefined;
    const end = (bytes?: Buffer): void => {
      if (file !== undefined) closeSync(file);
      resolve([path, bytes]);
    };
    try {
      file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
      const stats = fstatSync(file);
      if (!stats.isFile() || stats.size > MOST_BYTES) return end();
      const bytes = Buffer.allocUnsafe(stats.size);
      const whole = (length: number): Buffer | undefined => (length === bytes.length ? bytes : undefined);
      if (isCached) end(whole(readSync(file, bytes)));
      else read(file, bytes, 0, bytes.length, 0, (error, length) => end(error ? undefined : whole(length)));
    } catch {
      end();
    }
  });
}

/** While files come from the disk, the next are read side by side as these are in use. From the cache, that only costs. */
export async function* readAhead(folder: string, names: readonly string[]): AsyncGenerator<Read[]> {
  let blocks = 0;
  const from = (at: number): Promise<Read[]> => {
    const before = blocks;
    blocks = process.resourceUsage().fsRead;
    return Promise.all(names.slice(at, at + AT_ONCE).map((name) => readSmall(`${folder}/${name}`, blocks === before)));
  };
  let next = from(0);
  for (let at = 0; at < names.length; at += AT_ONCE) {
    const some = await next;
    next = from(at + AT_ONCE);
    yield some;
  }
}
