import { expect } from "vitest";
import { experiment } from "../../src/capabilities/experiment/experiment.ts";
import { newLab } from "../../src/capabilities/experiment/trial.ts";
import { vetProposals } from "../../src/operations/capability/vet.ts";

export const TERMS = {
  ...{ command: "sh eval.sh", metric: null, better: "higher", paramsFile: "params.json", dataPaths: ["data"] },
  ...{ dataLabel: null, seed: 1, maxSeeds: 20, minGain: 0, maxTrials: 20, plateau: 5, timeoutMs: 1000 },
};

/** An experiment with no store, git or process. A commit is an object of files, and `score` is the evaluation. */
export class Lab {
  commits = new Map();
  data = "data-1";
  entries = [];
  gates = new Map();
  errand = null;
  job = null;
  proof = false;
  notes = [];
  /** Every evaluation that was paid for. */
  runs = [];
  score = (files, _env) => ({
    output: String(Number(files.gain ?? 0) + Number(files.more ?? 0) + Number(files.base ?? 0)),
  });

  constructor(terms = {}, { id = "lab", others = [] } = {}) {
    Object.assign(this, { id, others, lab: newLab({ ...TERMS, ...terms }, []) });
    this.head = this.commit({ "params.json": "{}" });
  }

  commit(files) {
    const id = String(this.commits.size).padStart(40, "0");
    this.commits.set(id, files);
    return id;
  }

  files = (commit = this.head) => this.commits.get(commit);
  changed = (a, b) =>
    Object.keys({ ...this.files(a), ...this.files(b) }).filter((f) => this.files(a)[f] !== this.files(b)[f]);
  statuses = () => this.entries.map(({ status }) => status);
  asked = () => [...this.gates.keys()].map((subject) => subject.split(":")[0]);

  providers = {
    version: async () => this.data,
    changed: async (a, b) => this.changed(a, b),
    texts: async (commit, [file]) => new Map([[file, this.files(commit)[file]]]),
    patches: async (a, b) =>
      new Map(this.changed(a, b).map((f) => [f, `${f}\n@@ \n-${this.files(a)[f]}\n+${this.files(b)[f]}`])),
  };

  view(more = {}) {
    const goal = { id: this.id, status: "active", head: { commit: this.head, tree: this.head } };
    return {
      goal,
      now: 0,
      data: this.lab,
      entries: this.entries,
      others: this.others,
      ended: [],
      heard: [],
      readings: [],
      ...more,
    };
  }

  take(given) {
    const proposals = vetProposals("experiment", given);
    this.lab = proposals.data;
    for (const entry of proposals.entries) this.entries[Number(entry.name.slice(1))] = entry;
    for (const subject of proposals.withdrawn) this.gates.delete(subject);
    for (const gate of proposals.gates ?? []) this.gates.set(gate.subject, gate);
    if (proposals.withdrawn.includes(this.job?.subject)) this.job = null;
    this.errand = proposals.errands?.[0] ?? this.errand;
    this.job = proposals.monitors?.[0] ?? this.job;
    this.notes.push(...proposals.notes);
    this.proof = proposals.proof ?? this.proof;
    return proposals;
  }

  /** Each step is taken twice, as after a crash, and must come out the same. */
  async step(more) {
    const view = this.view(more);
    const first = await experiment.step(view, this.providers);
    expect(await experiment.step(view, this.providers)).toEqual(first);
    const { waits } = this.take(first);
    expect(this.errand ?? this.job ?? waits ?? this.proof, "a way forward").toBeTruthy();
  }

  async finishJob() {
    const [{ subject, call }, value] = [this.job, []];
    this.job = null;
    for (const { commit, env } of call.runs) {
      this.runs.push({ commit, env });
      value.push({
        exitCode: 0,
        timedOut: false,
        durationMs: 1,
        output: "",
        log: "",
        ...this.score(this.files(commit), env),
      });
      if (value.at(-1).exitCode !== 0) break;
    }
    await this.step({ readings: [{ subject, status: "ok", output: "", value }] });
  }

  /** `outcome` null is a cancelled errand. */
  async finishErrand(change = {}, outcome = {}) {
    const { data, from, lands } = this.errand;
    this.errand = null;
    const kept = from ? this.changed(from.base, from.commit).map((file) => [file, this.files(from.commit)[file]]) : [];
    const edits = { base: this.head, commit: this.commit({ ...this.files(), ...Object.fromEntries(kept), ...change }) };
    const accepted = outcome !== null && outcome.accepted !== false;
    if (lands !== false && accepted) this.head = edits.commit;
    const said = { hypothesis: `Try ${JSON.stringify(change)}` };
    await this.step({
      ended: [
        { data, outcome: outcome && { turn: "turn", accepted, said, edits: accepted ? edits : null, ...outcome } },
      ],
    });
  }

  /** Goes on until an agent or the owner is needed. */
  async settle() {
    await this.step();
    while (this.job || this.errand?.asIs) await (this.job ? this.finishJob() : this.finishErrand());
    return this;
  }

  async tries(...changes) {
    for (const change of changes) {
      await this.settle();
      await this.finishErrand(change);
    }
    return this.settle();
  }

  /** Null takes the last answer back. */
  answer(why, answer) {
    const gate =
      answer === null ? this.answered : [...this.gates.values()].find(({ subject }) => subject.startsWith(why));
    this.answered = gate;
    if (answer === null) this.gates.set(gate.subject, gate);
    else this.gates.delete(gate.subject);
    return this.take(experiment.hear(this.view({ heard: [{ subject: gate.subject, answer }] })));
  }

  moveBase(change) {
    this.head = this.commit({ ...this.files(), ...change });
  }

  brief() {
    return experiment
      .brief(this.errand.data, this.view())
      .sections.map(({ body }) => body)
      .join("\n");
  }
}
