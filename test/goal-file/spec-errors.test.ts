import { expect, test } from "vitest";
import { specFrom } from "../../src/formats/goal-file.ts";
import { planErrors } from "../../src/kernel/spec/plan-errors.ts";
import { isAboutIntent, specErrors } from "../../src/kernel/spec/spec-errors.ts";
import { BASE, parse, SAMPLE } from "./sample.ts";

const errorsOf = (goal: object) => specErrors(specFrom(goal, BASE, "file").spec);
const node = (id: string, ...dependsOn: string[]) => ({ id, dependsOn, covers: [], paths: [] });
const graphErrors = (steps, existing: string[] = []) => planErrors(steps, [], new Set(existing));

test("a sound spec has no faults", async () => {
  expect(specErrors((await parse(SAMPLE)).spec)).toEqual([]);
});

test("each empty or stand-in field is named, and nothing is uncovered while there is no plan", () => {
  const errors = errorsOf({ goal: "TBD", targets: ["待定"], audience: "Editors", acceptance_criteria: ["It exists"] });
  expect(errors.map(({ code }) => code)).toEqual(Array(7).fill("missing_field"));
  expect(errors.map(({ field }) => field).join(" ")).toBe(
    "goal targets dimensions as_of source_requirements deliverable_format plan_steps",
  );
});

test("all faults come at once, and only those of intent are the owner's", () => {
  const errors = errorsOf({
    goal: "x",
    scope: ["/etc"],
    acceptance_criteria: ["Looks nice", { id: "A", text: "Looks nice too", check: "true" }, { id: "a" }],
    plan_steps: [
      { id: "build", goal: "y", depends_on: ["build", "shp"], covers: ["C1", "A", "Z9"], paths: ["../x"] },
      { id: "ship", expected_output: "z" },
    ],
  });
  expect(errors.map((error) => `${error.code} ${error.field} ${isAboutIntent(error)}`)).toEqual([
    "vague_criterion acceptance_criteria.C1 true",
    "missing_field acceptance_criteria.a.text true",
    "duplicate_id acceptance_criteria.a.id false",
    "bad_path scope false",
    "missing_field plan_steps.build.expected_output false",
    "missing_field plan_steps.ship.goal false",
    "unknown_dependency plan_steps.build.depends_on false",
    "unknown_criterion plan_steps.build.covers false",
    "bad_path plan_steps.build.paths false",
    "dependency_cycle plan_steps.build.depends_on false",
    "uncovered_criterion acceptance_criteria.a false",
  ]);
  expect(errors[6].message).toContain('Did you mean "ship"?');
  expect(errors[9].message).toContain("build → build");
});

test("a cycle shows its own path, and a diamond is none", () => {
  expect(graphErrors([node("a"), node("b", "a"), node("c", "a"), node("d", "b", "c")])).toEqual([]);
  const errors = graphErrors([node("in", "a"), node("a", "b"), node("b", "a"), node("x", "y"), node("y", "x")]);
  expect(errors.map(({ message }) => /: (.*?)\./.exec(message)?.[1])).toEqual(["a → b → a", "x → y → x"]);
});

test("a chain of 10,000 is sound, and as a cycle its path is shortened", () => {
  const ring = Array.from({ length: 10_000 }, (_, i) => node(`P${i}`, `P${(i + 1) % 10_000}`));
  expect(graphErrors([...ring.slice(0, -1), node("P9999")])).toEqual([]);
  expect(graphErrors(ring).map(({ message }) => message)).toEqual([
    expect.stringMatching(/P4 → … → P9995.*P9999 → P0/),
  ]);
});

test("a step may wait for one that exists already", () => {
  expect(graphErrors([node("new", "old")], ["old"])).toEqual([]);
  expect(graphErrors([node("new", "old")])[0].code).toBe("unknown_dependency");
});
