import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { shellWord } from "../../src/kernel/text.ts";
import { testNeeding } from "./needs.ts";
import { eventually } from "./sandbox.ts";

export const inTerminal = testNeeding("tmux", spawnSync("tmux", ["-V"]).status === 0);

/** Starts Pawl in a real terminal, whose server is this test's alone. */
export function terminal(box, args, width = 120) {
  const tmux = (...words) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", join(box.root, "tmux"), ...words], {
      env: { ...box.env, SHELL: "/bin/sh" },
      encoding: "utf8",
    });
  const script = box.write(
    "../terminal.sh",
    `trap : INT\npawl ${args.map(shellWord).join(" ")}\necho "exit $?"\nread end\n`,
  );
  const size = ["-x", String(width), "-y", "80"];
  const server = tmux("new-session", "-d", "-P", "-F", "#{pid}", ...size, "-c", box.project, "sh", script);
  onTestFinished(() => void process.kill(Number(server)));
  return {
    press: (key) => tmux("send-keys", key),
    type: (text) => tmux("send-keys", "-l", text),
    shows: (pattern) =>
      eventually(`the screen to show ${pattern}`, () => {
        const screen = tmux("capture-pane", "-p");
        return pattern.test(screen) && screen;
      }),
  };
}
