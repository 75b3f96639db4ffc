import { spawn } from "node:child_process";
import { checkEnv, type Env } from "../environment.ts";
import { gitFailure } from "./git.ts";
import { looseObject } from "./loose.ts";
import type { Repository } from "./repository.ts";

export interface Blob {
  file: string;
  id: string;
}

/** Takes a file's bytes as they come. */
export interface Sink {
  add(bytes: Buffer): void;
  end(): void;
}

const FEW = 20;
const PIPEFUL = 65_536;

/** Gives blobs in order and as git stores them, so that no attribute or filter has a say and no large one is held whole. */
export async function readBlobs(
  repo: Repository,
  env: Env,
  blobs: readonly Blob[],
  open: (file: string) => Sink,
): Promise<void> {
  for (const [at, { file, id }] of blobs.entries()) {
    // Past a few, one git is quicker, and lets other work go on.
    const bytes = at < FEW ? looseObject(repo.checkout, "blob", id) : undefined;
    if (!bytes) return streamBlobs(repo, env, blobs.slice(at), open);
    const sink = open(file);
    for (let from = 0; from < bytes.length; from += PIPEFUL) sink.add(bytes.subarray(from, from + PIPEFUL));
    sink.end();
  }
}

async function streamBlobs(
  { git }: Repository,
  env: Env,
  blobs: readonly Blob[],
  open: (file: string) => Sink,
): Promise<void> {
  const args = ["cat-file", "--batch", "--buffer"];
  const child = spawn("git", ["--no-replace-objects", ...args], {
    cwd: git.folder,
    env: checkEnv(env),
    detached: true,
  });
  let stderr = "";
  const onFault = (fault: Buffer | Error): void => {
    stderr += String(fault);
  };
  child.on("error", onFault).stderr.on("data", onFault);
  child.stdin.on("error", () => undefined).end(blobs.map(({ id }) => `${id}\n`).join(""));

  let [done, header, left] = [0, "", 0];
  let sink: Sink | undefined;
  for await (let bytes of child.stdout as AsyncIterable<Buffer>) {
    while (bytes.length > 0) {
      // Each blob is a line that ends in its size, then its bytes, then a newline.
      const taken = sink ? Math.min(left + 1, bytes.length) : bytes.indexOf("\n") + 1 || bytes.length;
      if (sink) {
        sink.add(bytes.subarray(0, Math.min(left, taken)));
        left -= taken;
        if (left < 0) {
          sink.end();
          [sink, header, done] = [undefined, "", done + 1];
        }
      } else {
        header += bytes.toString("latin1", 0, taken);
        left = Number(/^\w+ blob (\d+)\n$/.exec(header)?.[1]);
        if (left >= 0) sink = open(blobs[done]?.file ?? "");
      }
      bytes = bytes.subarray(taken);
    }
  }
  if (done < blobs.length) throw gitFailure(args, { exitCode: null, stdout: "", stderr: stderr || header });
}

/** In bytes. An object that git lacks has NaN. */
export async function objectSizes({ git }: Repository, ids: readonly string[]): Promise<number[]> {
  const stdin = ids.map((id) => `${id}\n`).join("");
  return (await git.run(["cat-file", "--batch-check=%(objectsize)"], { stdin })).split("\n").map(Number);
}

const LARGEST_TEXT = 1_000_000;
const MOST_BYTES = 32_000_000;

/** The texts of blobs, by id, without those that are too large to hold. */
export async function smallTexts(repo: Repository, ids: readonly string[]): Promise<Map<string, string>> {
  const loose = ids.length > FEW ? [] : ids.flatMap((id) => looseObject(repo.checkout, "blob", id) ?? []);
  if (loose.length === ids.length) return new Map(ids.map((id, at) => [id, String(loose[at])]));
  const sizes = await objectSizes(repo, ids);
  let room = MOST_BYTES;
  const small = ids.flatMap((id, at) => {
    const size = sizes[at] ?? Number.NaN;
    if (!(size <= Math.min(LARGEST_TEXT, room))) return [];
    room -= size;
    return { id, size };
  });
  const stdin = small.map(({ id }) => id).join("\n");
  const bytes = await repo.git.run(["cat-file", "--batch=-"], { stdin, encoding: "latin1" });
  const texts = new Map<string, string>();
  let at = 0;
  for (const { id, size } of small) {
    at += "-\n".length;
    texts.set(id, Buffer.from(bytes.slice(at, at + size), "latin1").toString());
    at += size + 1;
  }
  return texts;
}
