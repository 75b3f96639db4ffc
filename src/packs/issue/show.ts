import { addressOf, type Feedback, type PullState } from "../../capabilities/issue/case.ts";
import { issue } from "../../capabilities/issue/issue.ts";
import { type Stage, stageOf } from "../../capabilities/issue/show.ts";
import { type Shown, shownOf } from "../../operations/capability/show.ts";
import type { Context } from "../../operations/context.ts";
import { defineOperation } from "../../operations/operation.ts";
import { panelsText } from "../../views/panels-text.ts";

export interface IssueJson extends Shown {
  stage: Stage;
  issue: { url: string; title: string | null };
  reproduction: { command: string; files: string[] } | null;
  pull_request: { number: number; url: string; state: PullState } | null;
  feedback: (Pick<Feedback, "id" | "kind" | "who" | "text" | "status"> & { url: string | null })[];
}

export async function issueJson(context: Context): Promise<IssueJson> {
  const { view, shown } = await shownOf(context, issue);
  const { report, reproduction, pull } = view.data;
  return {
    ...shown,
    stage: stageOf(view),
    issue: { url: addressOf(view.data).url, title: report?.title ?? null },
    reproduction: reproduction && { command: reproduction.command, files: Object.keys(reproduction.files) },
    pull_request: pull && { number: pull.number, url: pull.url, state: pull.state },
    feedback: view.entries.map(({ id, kind, who, text, status, url }) => ({
      id,
      kind,
      who,
      text,
      status,
      url: url || null,
    })),
  };
}

export const issueShow = defineOperation({
  summary: "Show how far an issue's fix has come, and the feedback on its pull request",
  who: "anyone",
  writes: false,
  fields: {},
  run: issueJson,
  text: ({ panels }: IssueJson): string => panelsText(panels),
});
