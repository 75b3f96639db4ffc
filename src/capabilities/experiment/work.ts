import type { Proposals } from "../../kernel/capability/capability.ts";
import { digest } from "../../store/rows.ts";
import { changedEntries } from "../changed-entries.ts";
import { lessonOf } from "./briefs.ts";
import { isFailedIdea, type Lab, type LabView, type Status, type Task, type Trial } from "./trial.ts";

export type LabProposals = Proposals<Lab, Task, Trial>;

/** A copy of the experiment for one step to change, and what that step proposes beside it. */
export class Work {
  readonly view: LabView;
  readonly lab: Lab;
  readonly trials: Trial[];
  readonly out: LabProposals & Required<Pick<LabProposals, "news" | "notes" | "withdrawn">> = {
    news: [],
    notes: [],
    withdrawn: [],
  };

  constructor(view: LabView) {
    this.view = view;
    this.lab = structuredClone(view.data);
    this.trials = structuredClone(view.entries);
  }

  find(id: string | null | undefined): Trial | undefined {
    return this.trials.find((trial) => trial.id === id);
  }

  /** Its id differs from those of other goals, whose trials it would otherwise hide. */
  add(given: Partial<Trial> & Pick<Trial, "status">): Trial {
    const [number, { goal, now }] = [this.trials.length, this.view];
    const trial: Trial = {
      ...{ id: `${String(number).padStart(6, "0")}-${digest(goal.id).slice(0, 12)}`, name: `T${number}` },
      ...{ goal: goal.id, parent: null, retests: null, hypothesis: "", by: null, reason: null, words: null },
      ...{ turn: null, work: null, params: {}, dataVersion: null, fingerprint: null, runs: [], gain: null },
      ...{ isApproved: false, at: now, ...given },
    };
    this.trials.push(trial);
    return trial;
  }

  end(trial: Trial, status: Status, reason: string): void {
    Object.assign(trial, { status, reason });
    this.out.news.push(`${trial.name}: ${reason}`);
    if (isFailedIdea(trial)) this.out.notes.push({ text: lessonOf(this.lab.terms, this.trials, trial) });
  }

  proposals(): LabProposals {
    return { ...this.out, data: this.lab, entries: changedEntries(this.view.entries, this.trials) };
  }
}
