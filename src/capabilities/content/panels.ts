import type { Cell, Panel } from "../../kernel/capability/panel.ts";
import { iso } from "../../kernel/duration.ts";
import type { Translator } from "../../kernel/language.ts";
import type { Destination } from "./destination.ts";
import type { Author, Claim, PieceView } from "./piece.ts";
import { fateOf } from "./revise.ts";

export type ContentState =
  | "fetching"
  | "drafting"
  | "reviewing"
  | "needs_owner"
  | "needs_approval"
  | "approved"
  | "maybe_published"
  | "published"
  | "cancelled";

export function stateOf(view: PieceView): ContentState {
  const [fate, { data, effects, goal }] = [fateOf(view), view];
  if (fate !== "unsent") return fate === "published" ? fate : "maybe_published";
  if (goal.status === "cancelled") return "cancelled";
  if (effects[0]) return effects[0].stage === "asking" ? "needs_approval" : "approved";
  const result = view.results.find(({ subject }) => subject === data.awaits?.subject);
  if (data.stop || result) return result?.words ? "drafting" : "needs_owner";
  if (data.awaits?.kind === "source") return "fetching";
  return data.isDraftDue ? "drafting" : "reviewing";
}

function placeOf(call: Destination["send"]): string {
  return call.via === "http" ? call.url : call.command;
}

export function panelsOf(view: PieceView, t: Translator): Panel[] {
  const { draft, earlier, sources, to, reviewers, guidance, published } = view.data;
  const states: Record<ContentState, string> = {
    ...{ fetching: t`Fetching a source`, drafting: t`To be drafted`, reviewing: t`To be checked and reviewed` },
    ...{ needs_owner: t`Stopped, for you to decide`, needs_approval: t`Waiting for your approval` },
    ...{ approved: t`Approved. The next run sends it`, maybe_published: t`It may have been published` },
    published: published?.byOwner ? t`Published, on your word` : t`Published and read back`,
    cancelled: t`Cancelled, and not published`,
  };
  const authors: Record<Author, string> = { drafter: t`the drafter`, owner: t`the owner`, agent: t`an agent` };
  const facts: [string, Cell | undefined][] = [
    [t`Stage`, states[stateOf(view)]],
    [t`Published at`, published && iso(published.at)],
    [t`Published to`, published?.address],
    [t`Sent by`, placeOf(to.send)],
    [t`Read back by`, placeOf(to.read)],
    [
      t`Reviews passed`,
      draft && `${draft.passes}/${reviewers.length} (${reviewers.map(({ name }) => name).join(", ")})`,
    ],
  ];
  const claimRow = ({ claim, source, quote, isBacked }: Claim): Cell[] => [claim, isBacked ? source : "✗", quote];
  const objections = draft?.objections.map((each) => t.known(each)) ?? [];
  return [
    { kind: "facts", title: t`Publication`, facts: facts.filter((fact): fact is [string, Cell] => Boolean(fact[1])) },
    { kind: "text", title: draft ? t`Version ${draft.number}, by ${authors[draft.by]}` : "", text: draft?.text ?? "" },
    { kind: "text", title: t`Objections`, text: objections.join("\n") },
    {
      kind: "table",
      title: t`Claims`,
      columns: [t`Claim`, t`Cites`, t`Quote`],
      rows: draft?.claims.map(claimRow) ?? [],
    },
    {
      ...{ kind: "facts", title: t`Drawn from` },
      facts: sources.map(({ id, name, isSkipped }) => [id, isSkipped ? t`${name} (left out)` : name]),
    },
    { kind: "text", title: t`Your guidance`, text: guidance.join("\n") },
    {
      ...{ kind: "table", title: t`Earlier versions`, columns: ["#", t`Written by`, t`First objection`] },
      rows: earlier.map(({ number, by, objections: [first] }) => [number, authors[by], first ? t.known(first) : null]),
    },
  ];
}
