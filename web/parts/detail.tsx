import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { type GateCause, isAsked } from "../../src/kernel/gate.ts";
import { partsOf, type ShownTerm, termsIn } from "../../src/views/card-detail.ts";
import { t } from "../lib/language.ts";
import { Facts, IsReport, Output, Scroller } from "./basics.tsx";

/** The terms of a contract that waits to be confirmed. Those of an amendment come or go. */
export function Proposal({ text, isAmendment }: { text: string; isAmendment: boolean }): VNode {
  const terms = termsIn(text);
  if (!terms) return <p class="prose">{text}</p>;
  const textOf = ({ mark, name, text }: ShownTerm): VNode => {
    const words = name === t`Pawl will run` ? <code class="strong">{text}</code> : text;
    return (
      <p class="prose">
        {!isAmendment || mark === "!" ? words : mark === "+" ? <ins>+ {words}</ins> : <del>− {words}</del>}
      </p>
    );
  };
  const names = [...new Set(terms.map(({ name }) => name))];
  return (
    <div class="proposal">
      <Facts rows={names.map((name) => [name, terms.filter((term) => term.name === name).map(textOf)])} />
    </div>
  );
}

/** What a gate says beside its question. An agent's may be of any length, and scrolls. Pawl's own hides no command. */
export function Detail({ cause, text, isAmendment }: { cause: GateCause; text: string; isAmendment: boolean }): VNode {
  const isReport = useContext(IsReport);
  if (cause === "proposal") return <Proposal text={text} isAmendment={isAmendment} />;
  // What is approved is all of the text, so no line of it is set apart.
  if (cause === "effect") return <pre class="command prose">{text}</pre>;
  const { words, grant, work } = partsOf(cause, text);
  const isLong = isAsked({ cause }) && (text.length > 600 || text.split("\n").length > 10);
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
      {work && cause === "sign_off" && !isReport && <Output text={work} label={t`Changes`} />}
      {grant && <pre class="command prose">{grant}</pre>}
    </>
  );
}
