import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { findProgram } from "../../src/providers/files.ts";
import { ENTRIES } from "../../src/table.ts";
import { open } from "../library/open.ts";
import { testNeeding } from "../support/needs.ts";
import { Sandbox } from "../support/sandbox.ts";

/** What is typed, and the line after Tab. */
const LINES = [
  ["quo", "quota "],
  ["quota sho", "quota should-run "],
  ["help goal lan", "help goal land "],
  ["--json -C . todo cla", "--json -C . todo claim "],
  ["inbox --lim", "inbox --limit "],
  ["todo add 'It is goal' --pri", "todo add 'It is goal' --priority "],
  ["todo list --status blo", "todo list --status blocked "],
  ["todo list --status=blo", "todo list --status=blocked "],
  ["todo list --status=open --lim", "todo list --status=open --limit "],
  ["todo add X --priority 0", "todo add X --priority 0 "],
  ["config set check_w", "config set check_wrapper "],
  ["schema res", "schema result "],
  ["goal validate ans", "goal validate answer.txt "],
  ["goal add --file my", "goal add --file my\\ goal.yaml "],
  ["goal add --check ans", "goal add --check ans"],
  ["-C su", "-C sub/"],
  ["goal show par", "goal show parser "],
  ["status --goal par", "status --goal parser "],
];

/** Types each line and a Tab into an interactive shell, and has it write the line that results to a file. */
const DRIVER = `
zmodload zsh/zpty
zpty shell "$1"
zpty -w shell "source $2"
await() { until [[ -e $OUT && $(wc -l < $OUT) -ge $1 ]]; do zpty -rt shell >/dev/null; sleep 0.02; done }
await 1
for i in {3..$#}; do zpty -wn shell "pawl $argv[i]"$'\\t\\x0f'; await $((i - 1)); done
zpty -d shell`;

const SHELLS = {
  bash: [
    "bash --norc -i",
    `eval "$(cat $SCRIPT)"; bind -x '"\\C-o": printf "%s\\n" "$READLINE_LINE" >> $OUT; READLINE_LINE='`,
  ],
  zsh: [
    "zsh -f -i",
    `autoload compinit; compinit -u -D; eval "$(cat $SCRIPT)"
     keep() { print -r -- $BUFFER >> $OUT; BUFFER= }; zle -N keep; bindkey '^O' keep`,
  ],
  fish: ["fish -N -i", `source $SCRIPT; bind \\t complete; bind \\co 'commandline >> $OUT; commandline ""'`],
};

const has = (name) => findProgram(name, "/usr/bin:/bin") !== undefined;

for (const [shell, [start, setup]] of Object.entries(SHELLS)) {
  const missing = ["zsh", shell].find((name) => !has(name));
  testNeeding(missing ?? shell, !missing)(`Tab completes commands, flags and values in ${shell}`, async () => {
    const box = new Sandbox({ "answer.txt": "", "my goal.yaml": "", "sub/a": "", "summary.md": "" }, { git: false });
    const pawl = await open(box);
    await pawl.goalAdd({ objective: "Parse", id: "parser" });
    const SCRIPT = box.write("../completion", (await pawl.completion({ shell })).text);
    const env = { ...box.env, SCRIPT, OUT: join(box.root, "out"), TERM: "xterm" };
    // Without this folder, fish starts reading every manual page.
    box.write("../home/.local/share/fish/generated_completions/none", "");
    const rc = box.write("../rc", `${setup}\necho ready > $OUT\n`);
    const args = ["-f", "-c", DRIVER, "driver", start, rc, ...LINES.map(([typed]) => typed)];
    await promisify(execFile)("zsh", args, { cwd: box.project, env, timeout: 60_000 });
    expect(box.read("../out").split("\n").slice(1, -1)).toEqual(LINES.map(([, after]) => `pawl ${after}`));
  });
}

test("the script knows every command, and completing a goal makes no store", async () => {
  const box = new Sandbox({}, { git: false });
  const { stdout } = await box.text("completion", "bash");
  for (const [, { verb }] of ENTRIES) expect(stdout).toContain(`'flags ${verb}'`);
  expect(await box.text("completion", "bash", "--goals")).toEqual({ code: 0, stdout: "", stderr: "" });
  expect(box.read("../data/pawl.db")).toBeUndefined();
});
