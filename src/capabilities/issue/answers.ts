import { SIZE } from "../../kernel/limits.ts";
import { clip } from "../../kernel/text.ts";
import type { Files } from "../capability.ts";
import { restoreOrder } from "./briefs.ts";
import { cardFor } from "./cards.ts";
import { type CaseView, FRESH, TRIES } from "./case.ts";
import { ownWork } from "./deliver.ts";
import type { Move, Proposed } from "./move.ts";

const MOST_ADVICE = 10;

/** Leaving cancels the goal at once. Any other answer is only noted, so it can be undone until a step acts on it. */
export function hear({ data, heard }: CaseView): Proposed {
  const { question } = data;
  const withdrawn = heard.filter(({ subject }) => subject !== question?.subject).map(({ subject }) => subject);
  const latest = heard.findLast(({ subject }) => subject === question?.subject);
  if (!question || !latest) return { withdrawn };
  if (latest.answer === "leave") return { cancel: true };
  return { withdrawn, data: { ...data, question: { ...question, answer: latest.answer } } };
}

export async function actOnAnswer(move: Move, project: Files): Promise<void> {
  const { data } = move;
  const { question, reproduction, pull } = data;
  if (!question?.answer) return;
  const { topic, answer } = question;
  data.question = null;

  if (!cardFor(topic, data, "").options.some(({ value }) => value === answer)) {
    if (topic === "unsent" || topic === "altered") move.order(answer);
    else data.advice = [...data.advice, clip(answer, SIZE.objective)].slice(-MOST_ADVICE);
  }
  if (topic === "unreproduced" || topic === "unfixed") data.effort.tries = 0;
  if (topic === "red") data.reds = 0;
  if (topic === "closed" && pull) pull.state = "open";
  for (const item of topic === "stuck" ? move.feedback : []) {
    if (item.status !== "open" || item.tries < TRIES) continue;
    Object.assign(item, { tries: 0, status: answer === "skip" ? "skipped" : "open" });
  }
  if (topic === "unfixed" && answer === "reproduce")
    Object.assign(data, { reproduction: null, effort: { ...FRESH, isOut: false } });
  if (answer === "hold" && pull) data.settled = (await ownWork(move.view, project)).digest;
  if (topic !== "altered" || !reproduction) return;
  if (answer === "restore") move.order(await restoreOrder(reproduction, project));
  if (answer === "accept") {
    const { files } = await ownWork(move.view, project);
    const kept = Object.entries(files).filter(([file]) => Object.hasOwn(reproduction.files, file));
    Object.assign(reproduction, { files: Object.fromEntries(kept), isAltered: true });
  }
}
