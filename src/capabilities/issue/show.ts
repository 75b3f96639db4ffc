import type { Cell, Panel } from "../../kernel/capability/panel.ts";
import type { Translator } from "../../kernel/language.ts";
import { SIZE } from "../../kernel/limits.ts";
import { clip, oneLine, some } from "../../kernel/text.ts";
import { addressOf, type CaseView, type Feedback } from "./case.ts";

export type Stage = "reading" | "reproducing" | "fixing" | "offering" | "open" | "merged" | "closed" | "left";

export function stageOf({ goal, data: { report, reproduction, isFixed, pull } }: CaseView): Stage {
  if (goal.status === "cancelled") return "left";
  if (pull) return pull.state;
  return !report ? "reading" : !reproduction ? "reproducing" : isFixed ? "offering" : "fixing";
}

function feedbackPanel(entries: readonly Feedback[], t: Translator): Panel[] {
  const states: Record<Feedback["status"], string> = {
    ...{ open: t`to do`, working: t`being worked on`, changed: t`answered with a change` },
    ...{ declined: t`needed no change`, skipped: t`passed over`, ignored: t`not acted on` },
  };
  const rank = ({ status }: Feedback): number => Object.keys(states).indexOf(status);
  const short = (text = ""): string => clip(text.split("\n").map(oneLine).filter(Boolean).join(" · "), 80);
  const rows = entries
    .filter(({ text }) => text !== "")
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, SIZE.page)
    .map(({ who, text, status, reply }) => [short(who) || t`you`, short(text), states[status], short(reply)]);
  const columns = [t`Who or what`, t`Said`, t`Where it stands`, t`The agent's reply`];
  return rows.length > 0 ? [{ kind: "table", title: t`Feedback on the fix`, columns, rows }] : [];
}

export function show(view: CaseView, t: Translator): Panel[] {
  const { data, entries } = view;
  const { report, reproduction, pull, pushed, route } = data;
  const stages: Record<Stage, string> = {
    ...{ reading: t`reading the issue`, reproducing: t`not reproduced yet`, fixing: t`reproduced, not fixed yet` },
    ...{ offering: t`fixed, no pull request yet`, open: t`its pull request is open` },
    ...{ merged: t`its pull request is merged`, closed: t`its pull request is closed`, left: t`left as it is` },
  };
  const facts: [string, Cell][] = [
    [t`GitHub issue`, addressOf(data).url],
    [t`Its title`, report && oneLine(report.title)],
    [t`Where it stands`, stages[stageOf(view)]],
    [t`Reproduced by`, reproduction && `${some(Object.keys(reproduction.files))} (${reproduction.command})`],
    [t`Last pushed`, pushed && `${pushed.slice(0, 12)} → ${route.remote}`],
    [t`Pull request`, pull?.url ?? null],
  ];
  return [
    { kind: "facts", title: t`Issue fix`, facts: facts.filter(([, value]) => value !== null) },
    ...feedbackPanel(entries, t),
  ];
}
