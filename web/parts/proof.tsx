import { CircleCheck, CircleDashed, CircleX, Clock, Eye, Scale, UserCheck } from "lucide-preact";
import type { VNode } from "preact";
import { hasOwnWords } from "../../src/kernel/contract.ts";
import type { GoalPage, ListedGoal } from "../../src/operations/pages/goals.ts";
import type { TurnPage } from "../../src/operations/pages/turns.ts";
import type { CriterionJson } from "../../src/views/goal-json.ts";
import type { EvidenceJson } from "../../src/views/turn-json.ts";
import { duration } from "../lib/format.ts";
import { t } from "../lib/language.ts";
import { Badge, Empty, Meta, Output, Time, type Tone } from "./basics.tsx";
import { OpeningRow } from "./opening-row.tsx";
import { judgeWords, proofStory, proofWords } from "./words.ts";

const MOST_SEGMENTS = 12;

/** Green is for what Pawl ran itself. Someone's judgement has a colour and a mark of its own. */
function toneOf({ proof, judge }: ListedGoal["criteria"][number]): Tone {
  return proof === "fresh" && judge !== "check" ? "accent" : proofWords(proof)[1];
}

function ProofMark({ criterion }: { criterion: CriterionJson }): VNode {
  const fresh = { check: CircleCheck, review: criterion.by_rule ? Scale : Eye, owner: UserCheck }[criterion.judge];
  const Icon = { fresh, stale: Clock, failing: CircleX, none: CircleDashed }[criterion.proof];
  return <Icon class={`mark ${toneOf(criterion)}`} />;
}

export function ProofBar({ criteria }: Pick<ListedGoal, "criteria">): VNode {
  if (criteria.length === 0) return <span class="muted">{t`No criteria`}</span>;
  const fresh = criteria.filter(({ proof }) => proof === "fresh").length;
  const tones = criteria.map(toneOf);
  const segments = tones.length > MOST_SEGMENTS ? [...new Set(tones)] : tones;
  const weightOf = (tone: Tone): number => (segments === tones ? 1 : tones.filter((each) => each === tone).length);
  return (
    <span class="gauge">
      <span class="bar" aria-hidden="true">
        {segments.map((tone) => (
          <i class={tone} style={{ flexGrow: weightOf(tone) }} />
        ))}
      </span>
      {t`${fresh}/${criteria.length} proven`}
    </span>
  );
}

function endingOf({ purpose, passed, timed_out, exit_code }: EvidenceJson): string {
  if (purpose === "review") return passed ? t`Accepted` : t`Refused`;
  if (passed) return t`Passed`;
  return timed_out ? t`Timed out` : exit_code === null ? t`Killed` : t`Exited ${exit_code}`;
}

function EvidenceBody({ evidence, isRule = false }: { evidence: EvidenceJson; isRule?: boolean }): VNode {
  const { purpose, tree, flaky, output, duration_ms, at } = evidence;
  const reasons = isRule ? t`The capability's reasons` : t`The reviewer's reasons`;
  return (
    <>
      <Meta>
        {endingOf(evidence)}
        {purpose !== "review" && duration(duration_ms)}
        {tree && t`on tree ${tree.slice(0, 10)}`}
        <Time at={at} />
        {flaky && t`passed only on a second try`}
      </Meta>
      <Output text={output} label={purpose === "review" ? reasons : t`The check's output`} />
    </>
  );
}

/** The first that failed is open. */
export function EvidenceList({ evidence }: Pick<TurnPage, "evidence">): VNode {
  const failed = evidence.find(({ passed }) => !passed);
  const trees = {
    change: t`with the change`,
    before: t`before the change`,
    approved: t`with the protected files as approved`,
    earlier: t`on an earlier try`,
  };
  return (
    <div class="panel rows">
      {evidence.map((each) => {
        const tone = each.passed ? (each.purpose === "review" ? "accent" : "good") : "bad";
        const Icon = each.passed ? CircleCheck : CircleX;
        const head = (
          <>
            <Icon class={`mark ${tone}`} />
            <span class="grow">
              <code>{each.command}</code> {each.ran_on && <span class="muted aside">{trees[each.ran_on]}</span>}
            </span>
            {each.purpose !== "check" && <Badge>{each.purpose === "setup" ? t`Setup` : t`review`}</Badge>}
            <Badge tone={tone}>{endingOf(each)}</Badge>
          </>
        );
        return (
          <OpeningRow key={each.id} head={head} open={each === failed} isOneLine>
            <EvidenceBody evidence={each} />
          </OpeningRow>
        );
      })}
    </div>
  );
}

function Criterion({ criterion, evidence }: { criterion: CriterionJson; evidence: EvidenceJson | undefined }): VNode {
  const { id, text, check, proof } = criterion;
  // A criterion made from a flag has no words of its own, and "passes" would be untrue of one that fails.
  const isOnlyCommand = !hasOwnWords(criterion);
  const head = (
    <>
      <ProofMark criterion={criterion} />
      <span class="grow">
        <span class="strong">
          <span class="id">{id}</span> {isOnlyCommand ? <code>{check}</code> : text}
        </span>
        <span class="note">
          {proofStory(criterion)} {check !== null && !isOnlyCommand && <code class="aside">{check}</code>}
        </span>
      </span>
      <Badge tone={toneOf(criterion)}>
        {proofWords(proof)[0]} · {judgeWords(criterion)}
      </Badge>
    </>
  );
  return evidence ? (
    <OpeningRow head={head}>
      <EvidenceBody evidence={evidence} isRule={criterion.by_rule} />
    </OpeningRow>
  ) : (
    <div class="row top">
      {head}
      <span class="chevron" />
    </div>
  );
}

export function Criteria({ goal, evidence }: Pick<GoalPage, "goal" | "evidence">): VNode {
  const { criteria, flaky, signed_off } = goal;
  if (criteria.length === 0)
    return <Empty>{t`It has no criteria, so nothing here is proven. Only the owner closes it.`}</Empty>;
  const isAllGreenBefore = criteria.every(({ judge, red_at_start }) => judge === "check" && red_at_start === false);
  return (
    <>
      <div class="panel rows">
        {criteria.map((criterion) => (
          <Criterion
            key={criterion.id}
            criterion={criterion}
            evidence={evidence.find(({ id }) => id === criterion.evidence)}
          />
        ))}
      </div>
      {isAllGreenBefore && (
        <p class="note">{t`These checks passed before the work too, so they show only that nothing broke.`}</p>
      )}
      {signed_off && <p class="note">{t`The owner signed this work off.`}</p>}
      {flaky.length > 0 && <p class="note">{t`Flaky: ${flaky.join(", ")}`}</p>}
    </>
  );
}
