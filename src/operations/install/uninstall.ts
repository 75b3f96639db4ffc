import { join } from "node:path";
import { withoutTrust } from "../../formats/install/codex-trust.ts";
import { inFile, type Plan, planUninstall, recordOf } from "../../formats/install/plan.ts";
import type { Env } from "../../providers/environment.ts";
import type { BareContext } from "../context.ts";
import { defineOperation, type Parsed } from "../operation.ts";
import { filesUnder } from "./disk.ts";
import { carriedOut, chosenPlace, fields, type Installation, installationText } from "./installation.ts";
import { codexTrusts } from "./obstacles.ts";
import { type Place, userFolderOf } from "./place.ts";

const CONFIG = "config.toml";

/** Adds to the plan the entries that Codex made in the user's settings when they accepted Pawl's hooks. */
function forgetTrust(place: Place, plan: Plan, env: Env): void {
  const users = filesUnder(userFolderOf("codex", env));
  const planned = plan.changes.find(({ path }) => path === CONFIG);
  const isCreated = recordOf(place.layout, place.files)?.files.some(({ path, created }) => path === CONFIG && created);
  inFile(users, CONFIG, (saved = "") => {
    const before = planned ? (planned.text ?? "") : saved;
    const text = withoutTrust(before, codexTrusts(place).flat());
    if (text === before) return;
    if (planned) planned.text = isCreated && text.trim() === "" ? null : text;
    else plan.changes.unshift({ path: join(users.root, CONFIG), text });
  });
}

export const uninstall = defineOperation({
  summary: "Take out of a host all that install added",
  who: "owner",
  writes: false,
  storeless: true,
  fields,
  positional: ["host"],
  example: "pawl uninstall codex --user",
  async run(context: BareContext, input: Parsed<typeof fields>): Promise<Installation> {
    const place = chosenPlace(context, input, "uninstall");
    const plan = planUninstall(place.layout, place.files);
    if (place.host === "codex" && plan.changes.length > 0) forgetTrust(place, plan, context.env);
    return carriedOut(context, place, plan, input.dry_run);
  },
  text(done: Installation): string {
    const said = { same: "Pawl is not set up in", dry: "This would take Pawl out of", done: "✓ Took Pawl out of" };
    return installationText(done, said);
  },
});
