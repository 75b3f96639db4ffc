import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { type GateCause, isAsked } from "../../src/kernel/gate.ts";
import { t } from "../lib/language.ts";
import { Facts, IsReport, Output, Scroller } from "./basics.tsx";

/** A term is its mark, its name and its text, whose further lines are indented. */
const TERM = /^([-+!]) ([^:：\n]+)(?:: |：)(.*)$/s;

/** What these ask leave for comes after their first line. */
const GRANTS: readonly GateCause[] = ["command", "permission", "monitor", "request", "import", "doubt"];

/** A test change's card ends in its patch, and a sign-off's in a look at the work, after an empty line. */
export function partsOf(detail: string): [words: string, code: string] {
  const [words = ""] = detail.split("\n\n", 1);
  return [words, detail.slice(words.length + 2)];
}

/** The terms of a contract that waits to be confirmed. Those of an amendment come or go. */
export function Proposal({ text, isAmendment }: { text: string; isAmendment: boolean }): VNode {
  const terms = text.split(/\n(?=\S)/).map((line) => TERM.exec(line));
  if (!terms.every((term) => term !== null)) return <p class="prose">{text}</p>;
  const textOf = ([, mark, name, value]: RegExpExecArray): VNode => {
    const words = name === t`Pawl will run` ? <code class="strong">{value}</code> : value;
    return (
      <p class="prose">
        {!isAmendment || mark === "!" ? words : mark === "+" ? <ins>+ {words}</ins> : <del>− {words}</del>}
      </p>
    );
  };
  const names = [...new Set(terms.map(([, , name = ""]) => name))];
  return (
    <div class="proposal">
      <Facts rows={names.map((name) => [name, terms.filter((term) => term[2] === name).map(textOf)])} />
    </div>
  );
}

/** What a gate says beside its question. An agent's may be of any length, and scrolls. Pawl's own hides no command. */
export function Detail({ cause, text, isAmendment }: { cause: GateCause; text: string; isAmendment: boolean }): VNode {
  const isReport = useContext(IsReport);
  if (cause === "proposal") return <Proposal text={text} isAmendment={isAmendment} />;
  // What is approved is all of the text, so no line of it is set apart.
  if (cause === "effect") return <pre class="command prose">{text}</pre>;
  const [first = "", ...rest] = text.split("\n");
  const [words, code] =
    cause === "test_change" || cause === "sign_off"
      ? partsOf(text)
      : GRANTS.includes(cause)
        ? [first, rest.join("\n")]
        : [text, ""];
  const isLong = isAsked({ cause }) && (text.length > 600 || rest.length > 9);
  const prose = <p class="prose">{words}</p>;
  return (
    <>
      {isLong ? (
        <Scroller label={t`What you must know`} class="long">
          {prose}
        </Scroller>
      ) : (
        prose
      )}
      {code && cause === "sign_off" && !isReport && <Output text={code} label={t`Changes`} />}
      {code && GRANTS.includes(cause) && <pre class="command prose">{code}</pre>}
    </>
  );
}
