import type { Proposals } from "../../kernel/capability/capability.ts";
import { isUnsent } from "../../kernel/capability/outside.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import { changedEntries } from "../changed-entries.ts";
import { cardFor } from "./cards.ts";
import { addressOf, type Case, type CaseView, type Feedback, type Remark, type Task, type Topic } from "./case.ts";
import { feedbackOf } from "./feedback.ts";
import type { GitHubCall, GitHubRequest } from "./github.ts";

export type Proposed = Proposals<Case, Task, Feedback>;

type Lists = Required<Pick<Proposed, "errands" | "gates" | "monitors" | "effects" | "withdrawn" | "dropped" | "news">>;

/** One step in the making: a copy of the case to change, and what is to be proposed. */
export class Move {
  readonly view: CaseView;
  readonly data: Case;
  readonly feedback: Feedback[];
  readonly out: Lists = { errands: [], gates: [], monitors: [], effects: [], withdrawn: [], dropped: [], news: [] };

  constructor(view: CaseView) {
    this.view = view;
    this.data = structuredClone(view.data);
    this.feedback = structuredClone(view.entries);
  }

  name(prefix: string): string {
    return `${prefix}-${String(++this.data.serial).padStart(4, "0")}`;
  }

  /** A question that is open is asked first. What led to this one is still so afterwards, or no longer matters. */
  ask(topic: Topic, facts: string): void {
    if (this.data.question) return;
    const subject = this.name(topic);
    this.data.question = { subject, topic, answer: null };
    this.out.gates.push({ subject, ...cardFor(topic, this.data, clip(facts, SIZE.note)) });
  }

  dropQuestion(): void {
    if (this.data.question) this.out.withdrawn.push(this.data.question.subject);
    this.data.question = null;
  }

  /** False while an effect may have been sent, which cannot be taken back. */
  dropOffer(): boolean {
    const { offer } = this.data;
    if (this.view.effects.some((effect) => effect.subject === offer?.subject && !isUnsent(effect))) return false;
    if (offer) this.out.withdrawn.push(offer.subject);
    this.data.offer = null;
    return true;
  }

  add(remark: Remark): void {
    if (!this.feedback.some(({ id }) => id === remark.id)) this.feedback.push(feedbackOf(remark, this.data.trusted));
  }

  order(text: string): void {
    this.add({ id: this.name("owner"), kind: "owner", who: "", text });
  }

  github(request: GitHubRequest): GitHubCall {
    const { url, token } = this.data.api;
    return { via: "github", credentials: [token], url, repo: addressOf(this.data).repo, ...request };
  }

  proposals(): Proposed {
    return { data: this.data, entries: changedEntries(this.view.entries, this.feedback), ...this.out };
  }
}
