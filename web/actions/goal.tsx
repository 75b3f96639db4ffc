import { Gauge, GitMerge, MessageSquare, Pause, Play } from "lucide-preact";
import type { VNode } from "preact";
import type { Landed } from "../../src/operations/goal/land.ts";
import type { ContractPage } from "../../src/operations/pages/contract.ts";
import type { GoalPage } from "../../src/operations/pages/goals.ts";
import type { NotesPage } from "../../src/operations/pages/lists.ts";
import type { QuotaJson } from "../../src/views/quota-json.ts";
import { t } from "../lib/language.ts";
import { mayAct } from "../lib/session.ts";
import { Facts } from "../parts/basics.tsx";
import { Proposal } from "../parts/detail.tsx";
import { Corrections } from "../parts/notes.tsx";
import { ProofBar } from "../parts/proof.tsx";
import { useAction } from "./act.ts";
import { Field, FormButton, textIn } from "./dialog.tsx";
import { useSettling } from "./presses.ts";
import { tell } from "./toasts.tsx";
import { AddTodo } from "./todo.tsx";

function Steer({ goal, versions }: GoalPage): VNode {
  return (
    <FormButton
      {...{ label: [<MessageSquare />, t`Steer`], hotkey: "c", title: t`Steer ${goal.id}`, submit: t`Steer` }}
      {...{ verb: "steer", on: goal, version: versions.contract, isOffered: goal.status !== "cancelled" }}
      input={(form): object => ({ goal: goal.id, text: textIn(form, "text") })}
      done={(): string => t`The correction reaches every later brief.`}
    >
      {(): VNode => (
        <Field label={t`What agents must do differently`} hint={t`It reaches every later brief.`}>
          <textarea name="text" rows={4} required />
        </Field>
      )}
    </FormButton>
  );
}

export function WithdrawCorrections({
  goal,
  notes,
}: {
  goal: string;
  notes: Pick<NotesPage, "corrections" | "version">;
}): VNode {
  return (
    <FormButton
      {...{ label: t`Withdraw…`, title: t`Withdraw these corrections?`, submit: t`Withdraw` }}
      {...{ verb: "steer clear", on: notes.corrections, version: notes.version }}
      input={(): object => ({ goal, clear: true })}
      done={(): string => t`No later brief has them.`}
    >
      {(corrections): VNode => <Corrections corrections={corrections} />}
    </FormButton>
  );
}

function PauseOrResume({ goal, versions }: GoalPage): VNode {
  const { run, isBusy } = useAction();
  const isPaused = goal.quota.compute === 0;
  const isOff = useSettling(String(isPaused)) || isBusy;
  const press = async (): Promise<void> => {
    if (!isOff && (await run(isPaused ? "goal resume" : "goal pause", versions.quota, { goal: goal.id })))
      tell({ text: isPaused ? t`Resumed.` : t`Paused. A turn that is running finishes.` });
  };
  return (
    <button type="button" class="button" aria-disabled={isOff} onClick={press}>
      {isPaused ? [<Play />, t`Resume`] : [<Pause />, t`Pause`]}
    </button>
  );
}

/** Each of `quota set`'s inputs. An empty cap is none. */
function quotaFields(quota: QuotaJson): { name: string; label: string; value: number | null; isCap?: true }[] {
  return [
    { name: "compute", label: t`Compute, from 0 to 1`, value: quota.compute },
    { name: "max_turns", label: t`Turns in a window`, value: quota.max_turns, isCap: true },
    { name: "max_cost", label: t`Dollars in a window`, value: quota.max_cost_usd, isCap: true },
    { name: "max_tokens", label: t`Tokens in a window`, value: quota.max_tokens, isCap: true },
    { name: "window_hours", label: t`Hours in a window`, value: quota.window_hours },
    { name: "slot_minutes", label: t`Minutes in a slot`, value: quota.slot_minutes },
  ];
}

function Quota({ goal, versions }: GoalPage): VNode {
  const valueIn = (form: FormData, name: string): number | "none" =>
    textIn(form, name) === undefined ? "none" : Number(textIn(form, name));
  return (
    <FormButton
      {...{ label: [<Gauge />, t`Quota`], title: t`The quota of ${goal.id}`, submit: t`Save` }}
      {...{ verb: "quota set", on: goal.quota, version: versions.quota, isOffered: goal.status !== "cancelled" }}
      input={(form, quota): object => ({
        goal: goal.id,
        ...Object.fromEntries(quotaFields(quota).map(({ name }) => [name, valueIn(form, name)])),
      })}
      done={(): string => t`The quota is changed.`}
    >
      {(quota): VNode => (
        <div class="fields">
          {quotaFields(quota).map(({ name, label, value, isCap }) => (
            // With its value in the key, a field that someone else has changed starts again from theirs.
            <Field key={`${name} ${value}`} label={label}>
              <input
                type="number"
                step="any"
                min={0}
                name={name}
                defaultValue={value ?? ""}
                required={!isCap}
                placeholder={isCap && t`no cap`}
              />
            </Field>
          ))}
        </div>
      )}
    </FormButton>
  );
}

function landedWords({ landed, branch, checks }: Landed): string {
  if (landed === "already") return t`Your checkout already has the goal's work.`;
  const where = landed === "edits" ? t`Landed in your files, uncommitted.` : t`Landed on ${branch ?? "HEAD"}.`;
  return checks === 0 ? where : `${where} ${t`${t.count(checks, "check")} passed on the result.`}`;
}

function Land({ goal, versions }: GoalPage): VNode {
  return (
    <FormButton
      {...{ label: [<GitMerge />, t`Land`], title: t`Land ${goal.id}`, submit: t`Verify and land` }}
      {...{
        verb: "goal land",
        on: goal,
        version: versions.work,
        isOffered: goal.unlanded && !goal.is_missing,
        isPrimary: goal.status === "done",
      }}
      input={(form): object => ({ goal: goal.id, partial: form.has("partial") })}
      done={landedWords}
    >
      {({ status, criteria, commit, project, base_branch }): VNode => (
        <>
          <p>{t`Pawl merges the work with your branch, runs the checks on the result, and only then moves your branch. If they fail, nothing changes.`}</p>
          <Facts
            rows={[
              [t`Commit`, <code>{commit?.slice(0, 10)}</code>],
              [t`Into`, <code>{[project, base_branch].filter(Boolean).join(" · ")}</code>],
              [t`Proof`, <ProofBar criteria={criteria} />],
            ]}
          />
          {status !== "done" && (
            <label class="check">
              <input type="checkbox" name="partial" required /> {t`The goal is not done. Land what is accepted so far.`}
            </label>
          )}
        </>
      )}
    </FormButton>
  );
}

export function GoalActions({ page }: { page: GoalPage }): VNode {
  const { status, quota } = page.goal;
  const mayPause = mayAct() && status !== "cancelled" && (status !== "done" || quota.compute === 0);
  return (
    <div class="buttons">
      <AddTodo {...page} />
      <Steer {...page} />
      {mayPause && <PauseOrResume {...page} />}
      <Quota {...page} />
      <Land {...page} />
    </div>
  );
}

export function Confirm({ goal, contract }: { goal: string; contract: ContractPage }): VNode {
  return (
    <FormButton
      {...{ label: t`Confirm…`, isPrimary: true, title: t`Confirm the contract of ${goal}`, submit: t`Confirm` }}
      {...{
        verb: "goal confirm",
        on: contract.pending,
        version: contract.version,
        isOffered: Boolean(contract.pending?.text),
      }}
      input={(_, pending): object => ({ goal, revision: pending?.revision })}
      done={(): string => t`Confirmed. Its steps are todos, and its commands may run.`}
    >
      {(pending): VNode =>
        pending?.text ? (
          <Proposal text={pending.text} isAmendment={contract.is_confirmed} />
        ) : (
          <p>{t`No revision waits to be confirmed.`}</p>
        )
      }
    </FormButton>
  );
}
