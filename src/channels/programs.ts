import { clipBytes, oneLine } from "../kernel/text.ts";
import { checkEnv } from "../providers/environment.ts";
import { findProgram, isFolder } from "../providers/files.ts";
import { masked } from "../providers/masking.ts";
import { OutputBuffer } from "../providers/process/output-buffer.ts";
import { type ProcessSpec, runProcess, shell } from "../providers/process/run-process.ts";
import { batchText } from "../views/batch-text.ts";
import { plain, safeJson, withEntities } from "../views/plain.ts";
import { type Attempt, cutShort, failed, type Outcome } from "./attempt.ts";

const OUTPUT_BYTES = 8_192;
const REASON_BYTES = 300;

/** A desktop shows only the first lines of a notification. */
const DESKTOP_CHARACTERS = 800;

const APPLESCRIPT = ["on run argv", "display notification (item 2 of argv) with title (item 1 of argv)", "end run"];

async function run(attempt: Attempt, who: string, spec: Pick<ProcessSpec, "argv" | "cwd" | "stdin">): Promise<Outcome> {
  const { env, home, signal, timeoutMs } = attempt;
  const output = new OutputBuffer(OUTPUT_BYTES);
  const { exitCode, stoppedBy } = await runProcess({
    ...{ ...spec, env: checkEnv(env), home, signal, timeoutMs },
    onOutput: (chunk: Buffer): void => output.add(chunk),
  });
  if (stoppedBy) return cutShort(attempt, who);
  if (exitCode === 0) return null;
  const end = clipBytes(oneLine(plain(await masked(output.text(), env))), REASON_BYTES, "end");
  const how = exitCode === null ? "was ended by a signal" : `exited with code ${exitCode}`;
  return failed(end === "" ? `${who} ${how}.` : `${who} ${how}: ${end}`);
}

export function toCommand(attempt: Attempt): Promise<Outcome> {
  const { target, batch, home } = attempt;
  const cwd = isFolder(target.folder) ? target.folder : home;
  return run(attempt, "The command", { argv: shell(target.address), cwd, stdin: `${safeJson(batch)}\n` });
}

export async function toDesktop(attempt: Attempt, platform = process.platform): Promise<Outcome> {
  const { batch, t, env, home } = attempt;
  const isMac = platform === "darwin";
  const name = isMac ? "osascript" : "notify-send";
  const program = findProgram(name, env.PATH);
  if (!program) return failed(`${name} is not on the PATH.${isMac ? "" : " Install libnotify-bin or libnotify."}`);

  const { title, parts } = batchText(batch, t, (text) => text.parts.join("\n\n").length <= DESKTOP_CHARACTERS);
  const body = parts.join("\n\n");
  // notify-send reads backslash escapes, by which "\074" would become markup and "\n" a line.
  const args = isMac
    ? [...APPLESCRIPT.flatMap((statement) => ["-e", statement]), "--", title, body]
    : ["--app-name=Pawl", "--", title, withEntities(body).replaceAll("\\", "\\\\")];
  return run(attempt, name, { argv: [program, ...args], cwd: home });
}
