import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { KEY, realHost } from "../hosts/real-host.ts";
import { BIN, eventually } from "../support/sandbox.ts";

const EVENTS = {
  SessionStart: "session-start",
  PreToolUse: "pre-tool-use",
  PostToolUse: "post-tool-use",
  Stop: "stop",
};

/** The model's call of one of Pawl's tools, as each host wants it. */
export const pawlTool = (cli, name, input = {}) =>
  cli === "claude"
    ? { tool: `mcp__pawl__${name}`, input }
    : { tool: "exec", input: `text(await tools.mcp__pawl__${name}(${JSON.stringify(input)}))` };

/** A real host's own interactive screen, in a terminal of this test's, with Pawl's server and hooks. */
export async function chat(cli) {
  const { box, model } = await realHost(cli);
  const server = { command: process.execPath, args: [BIN, "mcp", "--agent", cli] };
  const hooks = Object.fromEntries(
    Object.entries(EVENTS).map(([name, event]) => [
      name,
      [{ hooks: [{ type: "command", command: `pawl hook ${event}` }] }],
    ]),
  );
  const user = {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [KEY] },
    projects: { [box.project]: { hasTrustDialogAccepted: true } },
    mcpServers: { pawl: server },
  };
  const settings = { hooks, env: { PAWL_AGENT: cli }, permissions: { allow: ["mcp__pawl", "Bash", "Edit"] } };
  box.write("../home/.claude.json", JSON.stringify(user));
  box.write("../home/.claude/settings.json", JSON.stringify(settings));
  box.write("../home/.codex/hooks.json", JSON.stringify({ hooks }));
  const codex = `[projects."${box.project}"]\ntrust_level = "trusted"\n[mcp_servers.pawl]\ncommand = "${server.command}"
args = ${JSON.stringify(server.args)}\nenv_vars = ["PAWL_HOME", "XDG_CACHE_HOME"]\nrequired = true\n`;
  box.write("../home/.codex/config.toml", box.read("../home/.codex/config.toml") + codex);

  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(box.root, "tmux"), ...words], {
      env: { ...box.env, SHELL: "/bin/sh" },
      encoding: "utf8",
    });
  const screen = () => tmux("capture-pane", "-p");
  const shows = (pattern) =>
    eventually(pattern, () => pattern.test(screen())).then(screen, (error) => {
      throw new Error(`${error.message}\n${screen()}`);
    });
  const press = (...keys) => tmux("send-keys", ...keys);
  return {
    ...{ box, model, shows, press },
    /** The hosts also ask the model for a title, which must not use up a step. */
    async open(...steps) {
      const isAside = ({ tools, input, text }) => text?.format || !(input || tools?.length);
      model.plays((request) => (isAside(request) ? undefined : steps.shift()) ?? { prose: "That is all." });
      const argv = cli === "claude" ? [cli, "--permission-mode", "default"] : [cli, "--dangerously-bypass-hook-trust"];
      const size = ["-x", "80", "-y", "30"];
      const pids = tmux(
        "new-session",
        "-d",
        "-P",
        "-F",
        "#{pid} #{pane_pid}",
        ...size,
        "-c",
        box.project,
        ...argv,
        "Go",
      );
      const [tmuxPid, hostPid] = pids.trim().split(" ").map(Number);
      onTestFinished(() => {
        for (const pid of [-hostPid, tmuxPid]) process.kill(pid, "SIGKILL");
      });
    },
  };
}
