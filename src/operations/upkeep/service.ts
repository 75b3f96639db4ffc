import { rmSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { SECOND } from "../../kernel/duration.ts";
import { badInput, messageOf, refusal } from "../../kernel/errors.ts";
import { quoted, spelledOut } from "../../kernel/text.ts";
import { builtFile } from "../../providers/built.ts";
import { type Env, modelKeyNames } from "../../providers/environment.ts";
import { entryAt, readText, writeWhole } from "../../providers/files.ts";
import { masked } from "../../providers/masking.ts";
import { facts, lines } from "../../views/layout.ts";
import { SERVICE_MARK, type ServiceSpec } from "../../views/service-file.ts";
import type { BareContext } from "../context.ts";
import { choice, given, optional, toggle } from "../fields.ts";
import { flagOf } from "../input.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { hostsNamed, runnerFields } from "../runner-fields.ts";
import { MANAGERS, type Manager } from "./service-managers.ts";

const fields = {
  kind: optional(choice("The service manager (default: launchd on macOS, else systemd)", ["systemd", "launchd"])),
  print: toggle("Show the file, and write nothing"),
  remove: toggle("Remove the file"),
  ...runnerFields,
};

export interface Service {
  kind: keyof typeof MANAGERS;
  action: "written" | "printed" | "removed" | "absent";
  file: string;
  content: string | null;
  /** The runner's command line. */
  argv: string[];
  env_file: string;
  /** Keys and the store's URL that are set now, and that `env_file` does not give to the service. */
  missing_env: string[];
  commands: Manager["commands"] & { remove: string };
}

function runFlags(input: Parsed<typeof runnerFields>): string[] {
  hostsNamed(input);
  const values = given({ ...input, turn_timeout: input.turn_timeout && `${input.turn_timeout / SECOND}s` });
  return Object.entries(values).flatMap(([name, given]) =>
    [given]
      .flat()
      .flatMap((value) =>
        String(value).startsWith("-") ? [`${flagOf(name)}=${value}`] : [flagOf(name), String(value)],
      ),
  );
}

async function specOf({ env, home }: BareContext, flags: string[]): Promise<ServiceSpec> {
  const pawl = builtFile("pawl.cjs");
  const folders = [...(env.PATH || "/usr/bin:/bin").split(delimiter), dirname(process.execPath)];
  const PATH = [...new Set(folders.filter((folder) => isAbsolute(folder)))].join(delimiter);
  const odd = home.includes("\n") ? home : [pawl, PATH, home, ...flags].find((word) => spelledOut(word) !== word);
  if (odd !== undefined) {
    const message = `${quoted(spelledOut(odd), 200)} has a control code, which a service's file cannot hold.`;
    throw badInput("bad_value", message, "Give it without one.");
  }
  const [envFile, logFile] = [join(home, "service.env"), join(home, "service.log")];
  if (String(await masked(flags, env)) !== String(flags)) {
    const hint = `Put it in ${envFile} as NAME=value, and write $NAME in the command.`;
    throw badInput("bad_value", "A flag holds a secret, which a service's file must not.", hint);
  }
  const argv = [process.execPath, pawl, "run", "--watch", "--all-projects", ...flags];
  return { argv, env: { PATH, PAWL_HOME: home }, envFile, logFile };
}

function missingFrom(envFile: string, env: Env): string[] {
  const there = readText(envFile)?.match(/^\w+(?==)/gm) ?? [];
  return ["PAWL_DATABASE_URL", ...modelKeyNames(env)].filter((name) => env[name] && !there.some((has) => has === name));
}

function install({ file, link, content }: Manager, remove: boolean): Service["action"] {
  const entry = entryAt(file);
  if (entry && !(entry.isFile() && readText(file)?.includes(SERVICE_MARK))) {
    const hint = "Move it away first, or see what Pawl would write with: pawl service --print";
    throw refusal("not_pawls_file", `${file} is not Pawl's, and is left as it is.`, hint);
  }
  if (remove && !entry) return "absent";
  try {
    if (remove && link && entryAt(link)?.isSymbolicLink()) rmSync(link);
    if (remove) rmSync(file);
    else writeWhole(file, content);
  } catch (error) {
    const hint = "Mend that, or save the file yourself from: pawl service --print";
    throw refusal("cannot_write", `${file} cannot be changed: ${messageOf(error)}`, hint);
  }
  return remove ? "removed" : "written";
}

export const service = defineOperation({
  summary: "Write a systemd user unit or a launchd agent that keeps a runner going",
  who: "owner",
  writes: false,
  storeless: true,
  fields,
  example: "pawl service --parallel 2 --host claude",
  async run(context: BareContext, { kind: asked, print, remove, ...input }: Parsed<typeof fields>): Promise<Service> {
    if (print && remove) throw badInput("bad_usage", "--print and --remove do not go together.", "Give one of them.");
    if (context.goal !== null) {
      const hint = "Leave out --goal. To put one goal first, use: pawl goal focus ID";
      throw badInput("bad_usage", "A service runs the goals of every project.", hint);
    }
    const kind = asked ?? (process.platform === "darwin" ? "launchd" : "systemd");
    const spec = await specOf(context, runFlags(input));
    const manager = MANAGERS[kind](context.env, spec);
    if (!remove && spec.argv[1]?.includes("/_npx/")) {
      context.report({ type: "warning", text: "This Pawl is in npx's cache, which npm may empty. Install it first." });
    }
    return {
      kind,
      action: print ? "printed" : install(manager, remove === true),
      file: manager.file,
      content: remove ? null : manager.content,
      argv: spec.argv,
      env_file: spec.envFile,
      missing_env: missingFrom(spec.envFile, context.env),
      commands: {
        ...manager.commands,
        ...(remove ? { stop: manager.unload } : {}),
        remove: `pawl service --remove${asked ? ` --kind ${kind}` : ""}`,
      },
    };
  },
  text({ action, file, content, env_file, missing_env, commands }: Service): string {
    if (action === "printed") return content?.trimEnd() ?? "";
    if (action === "absent") return `There is no ${file}.`;
    if (action === "removed") return `Removed ${file}.\nIf the runner is still going, stop it: ${commands.stop}`;
    const { start, linger, watch, stop, remove } = commands;
    return lines(
      `✓ Wrote ${file}. Nothing is started yet.`,
      `Model keys and PAWL_DATABASE_URL go in ${env_file}, as NAME=value lines (chmod 600).`,
      missing_env.length > 0 && `! Set in this shell and not there, so the service lacks: ${missing_env.join(", ")}`,
      "",
      facts({ Start: start, "Outlive logout": linger, Watch: watch, Stop: stop, Remove: remove }),
    );
  },
});
