import { BUILT_IN } from "../../capabilities/built-in.ts";
import { columns, lines } from "../../views/layout.ts";
import { line } from "../../views/plain.ts";
import type { Context } from "../context.ts";
import { defineOperation } from "../operation.ts";
import { digestOfFile, type Enabled, enabledModules } from "./load.ts";

export interface CapabilityJson {
  name: string;
  summary: string;
  /** The command that starts it. */
  command: string;
  /** A module that has `changed` does not run until it is enabled again. */
  status: "built_in" | "enabled" | "changed";
  path: string | null;
}

export function moduleJson(name: string, { path, digest, summary }: Enabled): CapabilityJson {
  const status = digestOfFile(path) === digest ? "enabled" : "changed";
  return { name, summary, command: `pawl capability start ${name}`, status, path };
}

export const capabilityList = defineOperation({
  summary: "List the capabilities: Pawl's own, and the modules that you have enabled",
  who: "anyone",
  writes: false,
  fields: {},
  async run(context: Context): Promise<{ capabilities: CapabilityJson[] }> {
    const own = Object.entries(BUILT_IN).map(async ([name, { command, load }]): Promise<CapabilityJson> => {
      return { name, summary: (await load()).summary, command, status: "built_in", path: null };
    });
    const modules = Array.from(await enabledModules(context), ([name, enabled]) => moduleJson(name, enabled));
    return { capabilities: [...(await Promise.all(own)), ...modules] };
  },
  text: ({ capabilities }: { capabilities: CapabilityJson[] }): string =>
    lines(
      columns(capabilities.map(({ name, command, summary }) => [name, command, line(summary)])),
      capabilities.map(
        ({ status, path }) =>
          status === "changed" && `! ${line(path ?? "", 1_000)} has changed or gone, and must be enabled again.`,
      ),
      "",
      "Add your own with: pawl capability enable FILE",
    ),
});
