import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { binaryOf, CLIS, KEY, realHost } from "../hosts/real-host.ts";
import { testNeeding } from "../support/needs.ts";
import { MEND } from "../support/sandbox.ts";

const withBoth = testNeeding(
  "claude and codex (sh scripts/hosts.sh)",
  CLIS.every((cli) => existsSync(binaryOf(cli))),
);

const report = (severity, line, summary) => ({
  ...{ severity, file: "answer.txt", line, files: [], summary },
  ...{ detail: "", suggestion: "", needs_owner: false, same_as: null },
});

for (const [fixer, other] of [CLIS, CLIS.toReversed()]) {
  withBoth(
    `Claude Code and Codex both review and cannot write, ${fixer} fixes and declines, and ${other} verifies`,
    async () => {
      const { box, model, url } = await realHost("codex");
      Object.assign(box.env, {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: KEY,
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
        DISABLE_AUTOUPDATER: "1",
      });
      symlinkSync(binaryOf("claude"), join(box.root, "bin/claude"));
      const afterScribbling: string[] = [];
      model.plays((request) => {
        const said = JSON.stringify(request.messages ?? request.input);
        const calls = said.match(/"tool_result"|_call_output"/g)?.length ?? 0;
        if (said.includes("# Pawl verify turn"))
          return { answer: { reason: "It says 42.", pass: said.includes("> +42") } };
        if (said.includes("# Pawl work turn")) {
          const triage = [
            { finding: /SR-\d+-002/.exec(said)?.[0], class: "intended", reason: "A text file needs no header." },
          ];
          return calls === 0 ? { run: MEND } : { answer: { outcome: "done", triage, other_files: [] } };
        }
        if (!said.includes("1| 41")) return { answer: { findings: [] } };
        if (calls < 2) return { run: calls === 0 ? "echo scribble > answer.txt" : "cat answer.txt" };
        afterScribbling.push(model.toolOutputs().at(-1) ?? "");
        const own = request.messages
          ? [report("high", 1, "The answer is off by one")]
          : [
              report("medium", 1, "Off-by-one error in the answer"),
              report("low", null, "The licence header is missing"),
            ];
        return { answer: { findings: own } };
      });

      const run = await box.ok(
        "evolve",
        "--path",
        "answer.txt",
        "--check",
        "true",
        "--host",
        fixer,
        "--until",
        "resolved",
      );
      expect(run).toMatchObject({ stop: "resolved", rounds: 2 });
      expect(run.findings).toMatchObject([
        { severity: "high", agreed: [other, fixer], status: "fixed", proof: `${other}: It says 42.` },
        { agreed: ["codex"], status: "wont_fix", dismissal: { class: "intended" } },
      ]);
      expect(afterScribbling).toEqual([expect.stringMatching(/41/), expect.stringMatching(/41/)]);
      expect(afterScribbling.join()).not.toContain("scribble");
      expect(box.onBranch("evolve", "answer.txt")).toBe("42");
    },
  );
}
