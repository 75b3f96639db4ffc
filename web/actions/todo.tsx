import { Plus } from "lucide-preact";
import type { VNode } from "preact";
import { DEFAULT_PRIORITY } from "../../src/kernel/limits.ts";
import type { GoalPage } from "../../src/operations/pages/goals.ts";
import type { TodoRow } from "../../src/operations/pages/rows.ts";
import { t } from "../lib/language.ts";
import { mayAct } from "../lib/session.ts";
import { useAction } from "./act.ts";
import { Field, FormButton, textIn } from "./dialog.tsx";
import { tell } from "./toasts.tsx";

const PRIORITIES = [0, 1, 2, 3, 4];

export function AddTodo({ goal, versions }: GoalPage): VNode {
  return (
    <FormButton
      {...{ label: [<Plus />, t`Add a todo`], hotkey: "n", title: t`Add a todo to ${goal.id}`, submit: t`Add` }}
      {...{ verb: "todo add", on: goal, version: versions.contract, isOffered: goal.status !== "cancelled" }}
      input={(form): object => ({
        ...{
          goal: goal.id,
          title: textIn(form, "title"),
          check: textIn(form, "check"),
          expect: textIn(form, "expect"),
        },
        ...{ priority: Number(form.get("priority")), for: form.get("for") },
      })}
      done={({ todo }: { todo: TodoRow }): string => t`Added the todo: ${todo.title}`}
    >
      {({ status, objective, revision }): VNode => (
        <>
          <p class="note clamp">
            {t`Revision ${revision}`} · {objective}
          </p>
          <Field label={t`Title`}>
            <input name="title" required />
          </Field>
          <Field label={t`What it should produce`}>
            <textarea name="expect" rows={2} />
          </Field>
          <Field label={t`Check`} hint={t`A command that proves it done. With none, done is only a claim.`}>
            <input name="check" class="mono" spellcheck={false} autocapitalize="off" />
          </Field>
          <div class="fields">
            <Field label={t`Priority; 0 goes first`}>
              <select name="priority">
                {PRIORITIES.map((priority) => (
                  <option value={priority} {...{ defaultSelected: priority === DEFAULT_PRIORITY }}>
                    P{priority}
                  </option>
                ))}
              </select>
            </Field>
            <Field label={t`Who does it`}>
              <select name="for">
                <option value="agent">{t`an agent`}</option>
                <option value="owner">{t`the owner`}</option>
              </select>
            </Field>
          </div>
          {status === "done" && <p class="notice warn">{t`The goal is done, and a new todo reopens it.`}</p>}
        </>
      )}
    </FormButton>
  );
}

/** Only for the owner's own todo. If it has a check, that decides. */
export function FinishOwn({ todo }: { todo: TodoRow }): VNode {
  return (
    <FormButton
      {...{
        label: t`I have done it…`,
        title: t`Finish your todo`,
        submit: todo.check ? t`Run its check` : t`It is done`,
      }}
      {...{ verb: "todo complete", on: todo, version: todo.version, isOffered: todo.queue === "owner" }}
      input={(form): object => ({ todo: todo.id, evidence: textIn(form, "evidence") })}
      done={({ todo: { verified } }: { todo: TodoRow }): string =>
        verified ? t`Done, and its check passes.` : t`Done, on your word.`
      }
    >
      {({ title, check }): VNode => (
        <>
          <p class="strong prose">{title}</p>
          {check && <code class="command">{check}</code>}
          <Field label={t`What you did, for later turns`}>
            <textarea name="evidence" rows={2} />
          </Field>
        </>
      )}
    </FormButton>
  );
}

export function TodoActions({ todo }: { todo: TodoRow }): VNode {
  const { id, version, status, closed_at, retry_at } = todo;
  const { run, isBusy } = useAction();
  const isOpen = closed_at === null && mayAct();
  const retry = async (): Promise<void> => {
    if (await run("todo retry", version, { todo: id })) tell({ text: t`It will be tried again, with a clean record.` });
  };
  return (
    <div class="buttons">
      {isOpen && (
        <fieldset class="segments" aria-label={t`Priority; 0 goes first`}>
          {PRIORITIES.map((priority) => (
            <button
              type="button"
              aria-pressed={priority === todo.priority}
              aria-disabled={isBusy}
              onClick={(): unknown => priority === todo.priority || run("todo edit", version, { todo: id, priority })}
            >
              P{priority}
            </button>
          ))}
        </fieldset>
      )}
      <FinishOwn todo={todo} />
      {isOpen && (status === "blocked" || retry_at !== null) && (
        <button type="button" class="button" aria-disabled={isBusy} onClick={retry}>
          {t`Retry`}
        </button>
      )}
      <FormButton
        {...{ label: t`Cancel the todo…`, title: t`Cancel this todo?`, submit: t`Cancel the todo` }}
        {...{ verb: "todo cancel", on: todo, version, isOffered: isOpen }}
        input={(): object => ({ todo: id })}
        done={(): string => t`The todo is cancelled.`}
      >
        {(shown): VNode => (
          <>
            <p class="strong prose">{shown.title}</p>
            <p>{t`This cannot be undone. Todos that come after it get a gate.`}</p>
            {shown.status === "claimed" && (
              <p class="notice warn">{t`An agent is at work on it, and its turn ends.`}</p>
            )}
          </>
        )}
      </FormButton>
    </div>
  );
}
