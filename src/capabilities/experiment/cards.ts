import type { ProposedGate } from "../../kernel/capability/capability.ts";
import { branchOf } from "../../kernel/goal.ts";
import { clip, quoted } from "../../kernel/text.ts";
import { options } from "../../kernel/transitions/own-gates.ts";
import { lines } from "../../views/layout.ts";
import { cellText } from "../../views/panels-text.ts";
import { changedParams } from "./change.ts";
import { budgetOf, sinceGain } from "./course.ts";
import { ideasIn, type Lab, lineOf, parentOf, type Trial, type Why } from "./trial.ts";
import type { Work } from "./work.ts";

export const PROMOTE = "promote:";

function troubleText({ reason, log, isUnread }: NonNullable<Lab["trouble"]>): string {
  const said = lines(reason, log ? ["", log] : []);
  return isUnread
    ? `Have it print only its metrics, or write them to $PAWL_OUTPUT. Or stop, and start again with --metric or --decimal.\n${said}`
    : said;
}

export function promotionGate({ trials, view }: Work, trial: Trial): ProposedGate {
  const line = lineOf(trials, trial);
  const rowOf = (each: Trial): string =>
    `${each.name} beats ${parentOf(trials, each)?.name} by ${cellText(each.gain?.amount ?? null)} on ${each.gain?.seeds.length} fresh seeds, with ${quoted(each.hypothesis, 200)}.`;
  const params = changedParams(trial, line.at(-1));
  const [from, to] = [line.at(-1), trial].map((each) => each?.work?.commit.slice(0, 12));
  const gains = lines(line.slice(0, -1).slice(0, 10).map(rowOf), params !== "" && `Parameters: ${clip(params, 300)}`);
  const detail = `Read the change: git diff ${from} ${to}\nIt goes to ${branchOf(view.goal.id)}, and can be undone until it is there. Your own branch stays as it is.\n${gains}`;
  return {
    ...{ subject: PROMOTE + trial.id, title: `Promote ${trial.name}: ${quoted(trial.hypothesis, 160)}?`, detail },
    ...{ kind: "acceptance", holds: "nothing" },
    options: options({
      promote: "Keep this gain",
      decline: "Leave it out. Your own words decline it too, and say why",
    }),
  };
}

export function courseGate({ lab, trials, view }: Work, why: Why): ProposedGate {
  const tried = ideasIn(trials).length;
  const asking = { subject: `${why}:${tried}:${lab.decisions.length}`, holds: "nothing" } as const;
  const stop = "End the experiment";
  const see = `See what was tried: pawl experiment show --goal ${view.goal.id}`;
  if (why === "trouble") {
    const skip = trials.some(({ status }) => status === "measuring") && { skip: "Drop the trial that is under way" };
    return {
      ...{ ...asking, title: "The evaluation gave no result. Mend it, commit, and retry?" },
      detail: lab.trouble ? troubleText(lab.trouble) : "",
      options: options({ retry: "It is mended", ...skip, stop }),
    };
  }
  // A broken host must not pass for a lack of ideas.
  const last = trials.at(-1);
  const [title, more] =
    why === "budget"
      ? [
          `The experiment has used its budget of trials (${budgetOf(lab)}). Go on?`,
          "Allow as many again. Your own words are tried first",
        ]
      : [
          `No gain in the last trials (${sinceGain(lab, trials)}). Go on?`,
          "Try more ideas. Your own words are tried first",
        ];
  return {
    ...asking,
    title,
    detail: last?.status === "refused" ? `The last turn was refused. ${last.reason}\n${see}` : see,
    kind: why === "budget" ? "cost" : null,
    options: options({ stop, continue: more }),
  };
}
