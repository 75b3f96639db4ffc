import type { VNode } from "preact";
import type { FindingJson } from "../../src/capabilities/evolve/finding-json.ts";
import type { RoundJson } from "../../src/capabilities/evolve/summary.ts";
import type { FindingsPage } from "../../src/operations/pages/lists.ts";
import { t } from "../lib/language.ts";
import { Badge, Facts, Figures, Section, StateBadge, type Worded } from "./basics.tsx";
import { OpeningRow } from "./opening-row.tsx";
import { stakesWords } from "./words.ts";

function statusWords({ status, verified_by }: FindingJson): Worded {
  if (status === "open") return [t`Still open`, "warn"];
  if (status === "wont_fix") return [t`Dismissed`, "plain"];
  if (verified_by === "test") return [t`Fixed, shown by a test`, "good"];
  return [verified_by === "owner" ? t`Fixed, says the owner` : t`Fixed, says a reviewer`, "accent"];
}

function Finding({ finding }: { finding: FindingJson }): VNode {
  const { id, severity, summary, file, line, detail, suggestion, agreed, proof, dismissal, last_failure } = finding;
  const prose = (text: string | null | undefined): VNode | undefined =>
    text ? <span class="prose">{text}</span> : undefined;
  const head = (
    <>
      <span class="severity">
        <Badge tone={stakesWords(severity)[1]}>{{ high: t`High`, medium: t`Medium`, low: t`Low` }[severity]}</Badge>
      </span>
      <span class="grow">
        <span class="strong">{summary}</span>
        <span class="note">
          {id} {file !== null && <code class="aside">{line === null ? file : `${file}:${line}`}</code>}
        </span>
      </span>
      <StateBadge of={statusWords(finding)} />
    </>
  );
  return (
    <OpeningRow head={head}>
      <Facts
        rows={[
          [t`Reported by`, agreed.join(", ")],
          [t`Detail`, prose(detail)],
          [t`Suggestion`, prose(suggestion)],
          [t`How the fix is known`, prose(proof)],
          [t`Why it was dismissed`, prose(dismissal?.reason)],
          [t`Last failure`, prose(last_failure)],
        ]}
      />
    </OpeningRow>
  );
}

function Rounds({ rounds }: { rounds: RoundJson[] }): VNode {
  const heads = [t`Round`, t`New`, t`Came back`, t`Fixed`, t`Dismissed`, t`Still open`];
  const rows = rounds.map(({ round, found, reopened, fixed, dismissed, open, quiet }) => [
    [round, " ", quiet && <Badge>{t`quiet`}</Badge>],
    ...[found, reopened, fixed, dismissed].map(({ length }) => length),
    open,
  ]);
  return <Figures label={t`Findings by round`} heads={heads} rows={rows} />;
}

export function FindingsView({ findings: { rounds, rows } }: { findings: FindingsPage }): VNode {
  return (
    <>
      <Section title={t`Findings by round`}>
        <Rounds rounds={rounds} />
      </Section>
      {[...new Set(rows.map(({ round }) => round))].map((round) => (
        <Section key={round} title={t`Found in round ${round}`}>
          <div class="panel rows">
            {rows.map((each) => each.round === round && <Finding key={each.id} finding={each} />)}
          </div>
        </Section>
      ))}
    </>
  );
}
