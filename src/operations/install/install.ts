import { planInstall } from "../../formats/install/plan.ts";
import { badInput } from "../../kernel/errors.ts";
import { quoted, spelledOut } from "../../kernel/text.ts";
import type { Env } from "../../providers/environment.ts";
import { lines } from "../../views/layout.ts";
import type { BareContext } from "../context.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { carriedOut, chosenPlace, fields, type Installation, installationText, NAMES } from "./installation.ts";
import { type Notice, obstaclesOf } from "./obstacles.ts";
import type { Place } from "./place.ts";

const FIRST_WORDS = { claude: "/pawl:goal", codex: "$pawl-goal", cursor: "Start a Pawl goal" };

function caveatsOf({ host, scope, layout: { launch } }: Place, env: Env): Notice[] {
  const unwritten = ["PAWL_DATABASE_URL", ...(scope === "project" ? ["PAWL_HOME", "XDG_DATA_HOME"] : [])];
  const needed = unwritten.filter((name) => env[name]);
  return [
    launch.argv.some((word) => word.includes("/_npx/")) && {
      detail: "this Pawl is in npx's cache, which npm may empty",
      hint: "Install Pawl for good, and run this again.",
    },
    scope === "project" &&
      launch.argv.length > 1 && {
        detail: "pawl on PATH is not this program, so the files name this machine's paths",
        hint: "Do not commit them, or put Pawl on PATH and run this again.",
      },
    needed.length > 0 && {
      detail: `no file holds your ${needed.join(" or ")}`,
      hint: `Start ${NAMES[host]} from a shell that has the same, or it uses another store.`,
    },
    host === "cursor" && {
      detail: "Pawl is untested with Cursor, and has no hooks there",
      hint: "Switch the pawl server on in Cursor's MCP settings.",
    },
  ].filter((notice) => notice !== false);
}

export const install = defineOperation({
  summary: "Set Pawl up inside Claude Code, Codex or Cursor",
  who: "owner",
  writes: false,
  storeless: true,
  fields,
  positional: ["host"],
  example: "pawl install claude --dry-run",
  async run(context: BareContext, input: Parsed<typeof fields>): Promise<Installation> {
    const place = chosenPlace(context, input, "install");
    const { argv, home } = place.layout.launch;
    // Hosts expand variables in a server's command, and have no way to escape one.
    const odd = [...argv, home ?? ""].find((word) => /\$\{|\p{Cc}/u.test(word));
    if (odd !== undefined) {
      const message = `A host would misread the path ${quoted(spelledOut(odd), 200)}.`;
      throw badInput("bad_value", message, "Move it to a folder with a plainer name.");
    }
    const done = carriedOut(context, place, planInstall(place.layout, place.files), input.dry_run);
    return {
      ...done,
      notices: [...done.notices, ...caveatsOf(place, context.env), ...obstaclesOf(place, context.env)],
    };
  },
  text(done: Installation): string {
    const said = { same: "✓ Pawl is already set up in", dry: "This would set Pawl up in", done: "✓ Set Pawl up in" };
    const where = done.scope === "project" ? "the project's root" : "a project";
    return lines(
      installationText(done, said),
      !done.dry_run && `Next: start ${NAMES[done.host]} in ${where}, and type: ${FIRST_WORDS[done.host]}`,
    );
  },
});
