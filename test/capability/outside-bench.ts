import { markOf, outsideOf } from "../../src/kernel/capability/outside.ts";
import { takeDuePolls } from "../../src/kernel/transitions/polls.ts";
import { engage, takeProposals } from "../../src/kernel/transitions/proposals.ts";
import { recordReading } from "../../src/kernel/transitions/watches.ts";
import { Bench } from "../kernel/bench.ts";

/** A goal that a capability leads, with no process and no store behind it. */
export class OutsideBench extends Bench {
  constructor(data = null) {
    super();
    this.write((state) => engage(state, { name: "own", criterion: "It holds", leads: true, data }));
  }

  get outside() {
    return outsideOf(this.goal);
  }

  /** Puts proposals to the kernel: a step's, which has seen all that there is, or a command's. */
  propose({ monitors = [], effects = [], ...rest }, isStep = true) {
    const { readings, results } = this.outside;
    const { revision, heard } = this.goal.capability;
    const step = isStep ? { readings: readings.length, results: results.length, mark: markOf(this.goal) } : null;
    const seen = {
      revision,
      tree: this.goal.head.tree,
      ended: [],
      heard: isStep ? heard.map(this.gate) : [],
      step,
      runs: [],
    };
    const shown = (list) => list.map((each) => ({ ...each, shown: each.title }));
    this.write((state) => takeProposals(state, seen, { ...rest, monitors: shown(monitors), effects: shown(effects) }));
  }

  /** Waits until a monitor is due, and takes its call. */
  take(caller?) {
    this.now = Math.max(this.now, this.goal.pollAt ?? 0);
    return this.write(takeDuePolls, caller);
  }

  record({ id }, reply) {
    this.write((state) => recordReading(state, state.rows("monitor", [id])[0], reply));
  }

  /** One whole poll. */
  reply(status, output = "", more = {}) {
    for (const monitor of this.take()) this.record(monitor, { status, output, ...more });
  }
}
