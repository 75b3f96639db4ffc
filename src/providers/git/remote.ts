import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE } from "../../kernel/duration.ts";
import { refusal } from "../../kernel/errors.ts";
import { clip } from "../../kernel/text.ts";
import { asDiskFull } from "../full-disk.ts";
import type { Git } from "./git.ts";

const TIMEOUT_MS = 10 * MINUTE;

/** Two of a machine's processes may fetch one ref at once, and a network may blink. */
const RETRY_DELAYS_MS = [200, 1_000];

/** Refs for one command line. */
const BATCH = 200;

/** No setting of the owner's makes these carry, or remove, more than the refs that they name. */
const PUSH = ["push", "-q", "--no-verify", "--no-follow-tags", "--no-signed", "--recurse-submodules=no"];
const FETCH = [
  "fetch",
  "-q",
  "--no-tags",
  "--no-prune",
  "--refmap=",
  "--no-write-fetch-head",
  "--recurse-submodules=no",
];

/** Text with no password or token in its URLs. The user of an SSH address is no secret, and is needed. */
export function withoutCredentials(text: string): string {
  return text.replace(/\b(https?:\/\/)[^/\s]*@/gi, "$1").replace(/(:\/\/[^/\s:@]*):[^/\s]*@/g, "$1@");
}

/** The same for the usual spellings of one remote: over HTTPS or SSH, with or without `.git`. */
export function placeOfRemote(url: string): string {
  const bare = withoutCredentials(url).replace(/^(\w+):\/\/([^/@]*@)?/, "");
  return bare.replace(/^(?:[^/@]*@)?([^/:]+):(?:\d+\/)?/, "$1/").replace(/(\.git)?(?<!\/)\/*$/, "");
}

/** Another repository, by a remote's name or by its URL. */
export class Remote {
  private readonly git: Git;
  private readonly name: string;

  constructor(git: Git, name: string) {
    this.git = git;
    this.name = name;
  }

  /** A refspec that starts with `:` deletes. */
  async push(refspecs: readonly string[]): Promise<void> {
    for (let at = 0; at < refspecs.length; at += BATCH) await this.run(PUSH, refspecs.slice(at, at + BATCH));
  }

  /** Brings every ref under a prefix here, by the same name. */
  async fetch(prefix: string): Promise<void> {
    await this.run(FETCH, [`+${prefix}*:${prefix}*`]);
  }

  /** The refs under a prefix, by the rest of their names, each with its commit. */
  async list(prefix: string): Promise<Map<string, string>> {
    const rows = (await this.run(["ls-remote", "--refs"], [`${prefix}*`])).split("\n").map((row) => row.split("\t"));
    return new Map(
      rows.flatMap(([commit = "", ref]) => (ref?.startsWith(prefix) ? [[ref.slice(prefix.length), commit]] : [])),
    );
  }

  private async run(command: readonly string[], refs: readonly string[]): Promise<string> {
    for (let tries = 0; ; tries++) {
      const args = [...command, "--", this.name, ...refs];
      const { exitCode, stdout, stderr } = await this.git.attempt(args, { timeoutMs: TIMEOUT_MS });
      if (exitCode === 0) return stdout;
      const delay = RETRY_DELAYS_MS[tries];
      if (delay !== undefined && exitCode !== null) await sleep(delay);
      else {
        const [name, reason] = [withoutCredentials(this.name), withoutCredentials(stderr).trim()];
        const hint = "Nothing is lost. See that git can fetch from it and push to it with no prompt, then run again.";
        const error = refusal("remote_failed", `The remote ${name} failed: ${clip(reason, 1_000)}`, hint);
        throw asDiskFull(error, this.git.folder) ?? error;
      }
    }
  }
}
