import { readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import type { HostReport } from "../kernel/host-report.ts";
import { isMapping } from "../kernel/json.ts";
import { SIZE } from "../kernel/limits.ts";
import { clip } from "../kernel/text.ts";
import { NO_USAGE } from "../kernel/turn.ts";
import type { Env } from "../providers/environment.ts";
import { decodeText, writeWhole } from "../providers/files.ts";
import { masked } from "../providers/masking.ts";
import { type Asked, parseAnswer } from "./answer.ts";
import { malformed, parseResult, readResult, TOO_LARGE, usageOf } from "./result.ts";

export const RESULT_FILE = "result.json";

type Answer = Omit<HostReport, "denied">;

/** `usage` and `response_id` are said of the answer, and are no part of it. */
function answerIn(text: string, role: Asked["role"]): Answer {
  const end = parseAnswer(text, role);
  if (end.kind !== "answer" || !isMapping(end.value)) return { end, usage: NO_USAGE };
  const { usage, response_id: id, ...value } = end.value;
  const responseId = typeof id === "string" ? clip(id.replaceAll("\0", ""), SIZE.title) : null;
  return { end: { kind: "answer", value }, usage: usageOf(usage), responseId };
}

function read(path: string, { role, schema }: Asked): Answer & { text?: string } {
  try {
    const stat = statSync(path, { throwIfNoEntry: false });
    if (!stat && schema) return { end: malformed("no result file was written."), usage: NO_USAGE };
    if (!stat) return { end: readResult({ outcome: "done" }), usage: NO_USAGE };
    if (stat.isFile()) {
      if (stat.size > SIZE.resultBytes) return { end: TOO_LARGE, usage: NO_USAGE };
      const text = decodeText(readFileSync(path));
      return { ...(schema ? answerIn(text, role) : parseResult(text)), text };
    }
  } catch {
    // Unreadable, which is as malformed as a folder or a pipe in its place.
  }
  return { end: malformed("it is not a file that can be read."), usage: NO_USAGE };
}

/** Reads the shell host's result, and leaves no secret in it: it is masked, or removed where it cannot be. */
export async function takeResultFile(folder: string, env: Env, asked: Asked = { role: "work" }): Promise<Answer> {
  const path = join(folder, RESULT_FILE);
  const { text, ...answer } = read(path, asked);
  const safe = text === undefined ? undefined : await masked(text, env);
  if (safe !== undefined && safe === text) return answer;
  try {
    // Removing comes first, so that a link is not followed and a full disk leaves no secret either.
    rmSync(path, { recursive: true, force: true });
    if (safe !== undefined) writeWhole(path, safe);
  } catch {
    // The answer has been read, and is not lost for its copy's sake.
  }
  return answer;
}
