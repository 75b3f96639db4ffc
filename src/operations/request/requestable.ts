import type { Operation } from "../operation.ts";

const goalLifecycle = (): Promise<typeof import("../goal/lifecycle.ts")> => import("../goal/lifecycle.ts");
const todoLifecycle = (): Promise<typeof import("../todo/lifecycle.ts")> => import("../todo/lifecycle.ts");

/** The owner's commands that a card can stand for: each changes one goal, and none starts a model. */
const REQUESTABLE: Record<string, () => Promise<object>> = {
  "quota set": () => import("../quota/set.ts").then((module) => module.quotaSet),
  "goal edit": () => import("../goal/edit.ts").then((module) => module.goalEdit),
  "goal confirm": () => import("../goal/confirm.ts").then((module) => module.goalConfirm),
  "goal pause": () => goalLifecycle().then((module) => module.goalPause),
  "goal resume": () => goalLifecycle().then((module) => module.goalResume),
  "goal cancel": () => goalLifecycle().then((module) => module.goalCancel),
  "goal close": () => goalLifecycle().then((module) => module.goalClose),
  "goal land": () => import("../goal/land.ts").then((module) => module.goalLand),
  "todo edit": () => import("../todo/edit.ts").then((module) => module.todoEdit),
  "todo retry": () => todoLifecycle().then((module) => module.todoRetry),
  "todo cancel": () => todoLifecycle().then((module) => module.todoCancel),
  steer: () => import("../goal/steer.ts").then((module) => module.steer),
};

export const REQUESTABLE_VERBS = Object.keys(REQUESTABLE);

export function isRequestable(verb: string): boolean {
  return Object.hasOwn(REQUESTABLE, verb);
}

export function loadRequestable(verb: string): Promise<Operation> {
  return REQUESTABLE[verb]?.() as Promise<Operation>;
}
