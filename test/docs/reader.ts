import { spawn } from "node:child_process";
import { expect, onTestFinished } from "vitest";
import { eventually, Sandbox, say } from "../support/sandbox.ts";

const PROJECT = {
  "package.json": JSON.stringify({ scripts: { test: "sh check.sh", e2e: "true" } }),
  "check.sh": "grep -q 42 src/api/answer.txt\n",
  "src/api/answer.txt": "41\n",
  "TODO.md": "# Chores\n\n- [ ] Sweep\n",
};

const draft = (...queues) => ({
  goal: `Compare ${queues.join(", ")}`,
  acceptance_criteria: [{ id: "C1", text: "The answer is 42", check: "sh check.sh" }],
  plan_steps: [{ id: "P1", goal: "Compare them", expected_output: "src/api/answer.txt", covers: ["C1"] }],
});
const FINDING = { severity: "high", file: "src/api/answer.txt", line: 1, summary: "The answer is off by one" };

/** One script for every role. Its work is to mend the answer. */
const HOST = `case "$PAWL_ROLE $(cat - "$PAWL_BRIEF")" in
draft*Pulsar*) ${say(draft("Kafka", "NATS", "Redis", "Pulsar"))} ;;
draft*) ${say(draft("Kafka", "NATS", "Redis"))} ;;
review*) ${say({ findings: [FINDING] })} ;;
*) echo 42 > src/api/answer.txt ;;
esac`;

/** What the manual writes for an id, and how Pawl prints one. */
const IDS = [
  [/(?<= )TODO(_ID)?(?= |$)/, /todo_\w+/g],
  [/(?<= )GATE\b/, /gate_\w+/g],
  [/(?<= )NOTE\b/, /note_\w+/g],
  [/(?<= )CHANNEL\b/, /\bchan\w*_\w+/g],
  [/SR-20300131-001/, /SR-\d+-\d+/g],
];

/** Someone at a shell, in a small project whose check fails, with a script as their host. */
export class Reader {
  box = new Sandbox(PROJECT, { name: "your-project" });
  #shell = spawn("sh", { cwd: this.box.project, env: this.box.env, detached: true });
  #screen = "";

  constructor() {
    this.box.program("host", HOST);
    // The pages' check is `npm test`, and starting npm would take longer than Pawl does.
    this.box.program("npm", '[ "$1" != test ] || sh check.sh');
    this.box.program("notify-send", 'echo "$@" >> ~/notified');
    this.#shell.stdout.setEncoding("utf8").on("data", (text) => {
      this.#screen += text;
    });
    this.#shell.stdin.write("exec 2>&1\n");
    onTestFinished(() => void process.kill(-this.#shell.pid, "SIGKILL"));
  }

  /** Types a line, with the id that was last on the screen for each placeholder, and expects its exit code. */
  async types(line, exit = 0) {
    const filled = IDS.reduce(
      (text, [mark, id]) => text.replace(mark, (as) => this.#screen.match(id)?.at(-1) ?? as),
      line,
    );
    const from = this.#screen.length;
    this.#shell.stdin.write(`{ ${filled}\n} < /dev/null; echo "[exit $?]"\n`);
    const [, code] = await eventually(filled, () => /\[exit (\d+)\]\n$/.exec(this.#screen.slice(from)));
    expect(Number(code), `${filled}\n${this.#screen.slice(from)}`).toBe(exit);
    return this.#screen.slice(from);
  }
}
