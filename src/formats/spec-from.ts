import type { Contract, ContractError, Criterion, Research } from "../kernel/contract.ts";
import { textForCheck } from "../kernel/contract.ts";
import { isGoalId } from "../kernel/goal.ts";
import { isMapping } from "../kernel/json.ts";
import { DEFAULT_PRIORITY, SIZE } from "../kernel/limits.ts";
import type { Spec, Step } from "../kernel/spec/spec.ts";
import { vagueWord } from "../kernel/spec/vague.ts";
import { asText, quoted } from "../kernel/text.ts";
import { CRITERION_KEYS, folded, GOAL_KEYS, keyNamed, MOST, RESEARCH_KEYS, STEP_KEYS } from "./goal-keys.ts";
import { type Source, Value } from "./shape.ts";

type Fields = (key: string) => Value;

/** A plain string in place of a mapping is the value of its main key. */
function entryOf(item: Value, keys: readonly string[], main: string): Fields {
  const field = item.fields(keys);
  return isMapping(item.raw) ? field : (key): Value => (key === main ? item : field(key));
}

/** Names what has no id: as `wanted` says if that is free, or else with the next number that nothing has had. */
function name<Item extends { id: string }>(
  items: Item[],
  prefix: string,
  wanted: (item: Item) => string | undefined,
  reserved: string[],
): void {
  const taken = new Set(items.map(({ id }) => folded(id)));
  const used = new Set(reserved.map(folded));
  let number = 0;
  for (const item of items.filter(({ id }) => id === "")) {
    item.id = wanted(item) ?? "";
    if (item.id === "" || taken.has(folded(item.id))) {
      do item.id = `${prefix}${++number}`;
      while (taken.has(folded(item.id)) || used.has(folded(item.id)));
    }
    taken.add(folded(item.id));
  }
}

/** YAML reads `- fast: p95 under 200 ms` as a mapping. It is text, unless its one key could be a key. */
function sentenceIn({ raw }: Value): string | undefined {
  const [[key = "", rest] = [], ...more] = Object.entries(isMapping(raw) ? raw : {});
  const isKey = /^[\w-]*$/.test(key) && vagueWord(key) === undefined;
  const text = `${key}: ${asText(rest)}`;
  return more.length === 0 && typeof rest === "string" && !isKey && text.length <= SIZE.title && !text.includes("\0")
    ? text
    : undefined;
}

function criterionFrom(item: Value, isCandidate: boolean): Criterion {
  const sentence = isCandidate ? undefined : sentenceIn(item);
  if (sentence) return { id: "", text: sentence, verify: "owner", check: null, at: "end" };
  const field = entryOf(item, CRITERION_KEYS, "text");
  const [id, check] = [field("id").id() ?? "", field("check").command()];
  const [verify, at] = [field("verify").choice(["check", "review", "owner"]), field("at").choice(["turn", "end"])];
  // A criterion that was made from a long command has that command in its text.
  const text = field("text").text(check === null ? SIZE.title : SIZE.command + SIZE.title);
  if (check !== null) {
    if (verify && verify !== "check")
      item.fault("contradiction", `${item.field} has a check, but verify is ${verify}. Remove one of them.`);
    return { id, text: text ?? textForCheck(check), verify: "check", check, at: at ?? "turn" };
  }
  if (verify === "check")
    item.fault("contradiction", `${item.field} has no check, but verify is check. Add the command.`);
  // A schema may oblige a model to fill in `at`.
  else if (at === "turn" && !isCandidate)
    item.fault("contradiction", `${item.field} has no check, so it is judged at the end. Remove at, or add a check.`);
  return { id, text: text ?? "", verify: verify === "review" ? verify : "owner", check, at: "end" };
}

function stepFrom(item: Value): Step {
  const field = entryOf(item, STEP_KEYS, "goal");
  const references = (key: string): string[] =>
    field(key)
      .items(MOST.steps)
      .flatMap((each) => each.scalar(SIZE.note) ?? []);
  return {
    id: field("id").id() ?? "",
    title: field("goal").text(SIZE.title) ?? "",
    dependsOn: references("depends_on"),
    expectedOutput: field("expected_output").text(SIZE.detail) ?? "",
    covers: references("covers"),
    paths: field("paths").names(SIZE.path),
    check: field("check").command(),
    priority: Number(field("priority").choice(["0", "1", "2", "3", "4"]) ?? DEFAULT_PRIORITY),
    for: field("for").choice(["agent", "owner"]) ?? "agent",
  };
}

/** Turns references into ids. One that names nothing may be several run together, as in `P1、P2`. */
function resolver(targets: readonly { id: string; text?: string }[]): (references: string[]) => string[] {
  const ids = new Map<string, string>();
  const know = (key: string | undefined, id: string): unknown => key && !ids.has(key) && ids.set(key, id);
  for (const { id } of targets) know(id, id);
  for (const { id, text } of targets) know(text, id);
  for (const { id } of targets) know(folded(id), id);
  for (const { id, text } of targets) know(text && folded(text), id);
  const find = (reference: string): string | undefined => ids.get(reference) ?? ids.get(folded(reference));
  const several = (reference: string): string[] => {
    const parts = reference.split(/[,，、;；[\]［］【】]/).flatMap((part) => part.trim() || []);
    if (parts.length === 0 || folded(reference) === "none") return [];
    return parts.some(find) ? parts.map((part) => find(part) ?? part) : [reference];
  };
  return (references) => [...new Set(references.flatMap((reference) => find(reference) ?? several(reference)))];
}

function researchFrom(field: Fields, declared: unknown): Research | null {
  const research = {
    targets: field("targets").names(SIZE.title),
    dimensions: field("dimensions").names(SIZE.title),
    asOf: field("as_of").scalar(SIZE.title) ?? "",
    sourceRequirements: field("source_requirements").texts(SIZE.title),
    deliverableFormat: field("deliverable_format").text(SIZE.title) ?? "",
    audience: field("audience").text(SIZE.title) ?? "",
  };
  if (declared === false) return Object.values(research).some((value) => value.length > 0) ? research : null;
  return declared === true || RESEARCH_KEYS.some((key) => field(key).raw !== undefined) ? research : null;
}

/** How the goal is run. What is not said of it stays as it is in `base`. */
function settingsFrom(field: Fields, base: Contract): Contract {
  const or = <T>(key: string, old: T, read: (value: Value) => T): T => (field(key).isGiven ? read(field(key)) : old);
  const paths = (value: Value): string[] => value.names(SIZE.path);
  const repair = field("self_repair").choice(["true", "on", "yes", "false", "off", "no"]);
  return {
    ...base,
    setup: or("setup", base.setup, (value) => value.command()),
    probe: or("probe", base.probe, (value) => value.command()),
    allow: or("allow", base.allow, (value) => value.texts(SIZE.command)),
    protect: or("protect", base.protect, paths),
    unprotect: or("unprotect", base.unprotect, paths),
    copy: or("copy", base.copy, (value) => paths(value).map((path) => path.replace(/^(\.\/)+|(?<!\/)\/+$/g, ""))),
    agents: or("only_agents", base.agents, (value) => value.names(SIZE.id)),
    probeEveryMs: field("probe_every").duration() ?? base.probeEveryMs,
    checkTimeoutMs: field("check_timeout").duration() ?? base.checkTimeoutMs,
    selfRepair: repair ? ["true", "on", "yes"].includes(repair) : base.selfRepair,
  };
}

/** Reads the shape of a goal file or of a model's candidate. What the spec says is for `specErrors` to judge. */
export function specFrom(
  value: unknown,
  base: Contract,
  mode: "file" | "candidate",
  source?: Source,
  oldSteps: readonly Step[] = [],
): { id: string | null; spec: Spec; faults: ContractError[] } {
  const [isCandidate, faults]: [boolean, ContractError[]] = [mode === "candidate", []];
  const root = new Value({ isCandidate, faults, source }, value);
  const given = isMapping(value) ? value : {};
  if (!Object.keys(given).some((key) => GOAL_KEYS.includes(keyNamed(key) ?? "")))
    root.fault(
      "not_a_goal",
      "It is not a goal, which is a mapping with the keys goal, acceptance_criteria and plan_steps.",
    );
  const field = root.fields(GOAL_KEYS);
  const typedId = field("id").id();
  const id = typedId && isGoalId(typedId) ? typedId : null;
  if (typedId && !id && !isCandidate) {
    const message = `${quoted(typedId)} is not a valid id. It must be letters and digits, with - _ or . between them.`;
    field("id").fault("bad_value", message);
  }
  const contract: Contract = {
    ...settingsFrom(field, base),
    objective: field("goal").text(SIZE.objective) ?? "",
    scope: field("scope").names(SIZE.path),
    guards: field("guards").texts(SIZE.title),
    authoritySources: field("authority_sources").names(SIZE.path),
    research: researchFrom(field, isCandidate ? given.research : undefined),
    criteria: field("acceptance_criteria")
      .items(MOST.criteria)
      .map((item) => criterionFrom(item, isCandidate)),
  };
  const steps = field("plan_steps").items(MOST.steps).map(stepFrom);
  const oldIds = new Map(base.criteria.map(({ id, text }) => [text, id]));
  const kept = contract.criteria.flatMap(({ text }) => oldIds.get(text) ?? []);
  name(contract.criteria, "C", ({ text }) => oldIds.get(text), kept);
  const oldStepIds = new Map(oldSteps.map(({ id, title }) => [title, id]));
  name(steps, "P", ({ title }) => oldStepIds.get(title), [...oldStepIds.values()]);
  const [stepIds, criterionIds] = [resolver(steps), resolver(contract.criteria)];
  for (const step of steps) [step.dependsOn, step.covers] = [stepIds(step.dependsOn), criterionIds(step.covers)];
  return { id, spec: { contract, steps }, faults };
}
