import { connector } from "../../src/capabilities/connector/connector.ts";
import { standing } from "../../src/capabilities/connector/show.ts";
import { newTrial } from "../../src/capabilities/connector/trial.ts";
import { offerWrite } from "../../src/capabilities/connector/writes.ts";
import { isEffectDue, isStepDue } from "../../src/kernel/capability/capability.ts";
import { goalView } from "../../src/kernel/capability/goal-view.ts";
import { recordEffectCall, takeDueEffect } from "../../src/kernel/transitions/effects.ts";
import { vetProposals } from "../../src/operations/capability/vet.ts";
import { termsOf } from "../../src/packs/connector/terms.ts";
import { OutsideBench } from "../capability/outside-bench.ts";

export const FLAGS = {
  name: "forum",
  read: "stats",
  metric: "signups",
  target: 100,
  kill: ["below -1"],
  cap: 100,
  price: 1,
};

/** A connector on the real kernel, with a test in place of the service. */
export class TrialBench extends OutsideBench {
  entries = new Map();

  constructor(flags = {}) {
    super();
    this.propose({ data: newTrial(termsOf({ ...FLAGS, ...flags }), this.now) }, false);
    this.steps();
  }

  get view() {
    const { monitors, ...outside } = this.outside;
    const { data, heard } = this.goal.capability;
    const view = { goal: goalView(this.goal), now: this.now, data, entries: [...this.entries.values()], ended: [] };
    return structuredClone({
      ...view,
      ...outside,
      heard: heard.map(this.gate),
      monitors: monitors.map(({ subject }) => subject),
    });
  }

  get standing() {
    return standing(this.view);
  }

  column = (key) => this.standing.ledger.map((row) => row[key]);

  steps() {
    while (this.goal.status === "active" && isStepDue(this.goal)) {
      const proposals = vetProposals("connector", connector.step(this.view));
      this.propose(proposals);
      for (const row of proposals.entries) this.entries.set(row.id, row);
    }
  }

  reads(...outputs) {
    for (const output of outputs) this.gets("ok", output);
    return this;
  }

  gets(status, output = "", more = {}) {
    this.reply(status, String(output), more);
    this.steps();
  }

  decide(answer, gate?) {
    this.answer(answer, gate);
    this.steps();
  }

  offer(text) {
    this.propose(offerWrite(this.view, { text, by: "ann", key: null }), false);
    this.steps();
    return this.outside.effects.at(-1)?.gate;
  }

  /** Makes the next call of an approved write, if there is one. With no reply, its runner has died. */
  call(replyTo) {
    const times = this.outside.effects.filter(({ stage }) => !/asking|doubted/.test(stage)).map(({ nextAt }) => nextAt);
    if (times.length > 0) this.now = Math.max(this.now, Math.min(...times));
    const holder = { machine: "here", pid: 1, started: "now" };
    const effect = this.write((state) =>
      isEffectDue(state.countedGoal(), state.now) ? takeDueEffect(state, holder, () => true) : undefined,
    );
    const reply = effect && replyTo(effect);
    if (reply)
      this.write((state) => recordEffectCall(state, effect, reply, reply.output.includes(effect.readBack.expect)));
    this.steps();
  }

  /** Approves a write, and has the service take it. */
  send(gate, said = "") {
    this.decide("approve", gate);
    const outputs = { approved: () => "", sending: () => said, sent: ({ readBack }) => readBack.expect };
    for (let i = 0; i < 3; i++) this.call((effect) => ({ status: "ok", output: outputs[effect.stage](effect) }));
  }
}
