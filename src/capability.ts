export type { CommandCall } from "./capabilities/calls/command.ts";
export type { HttpCall } from "./capabilities/calls/http.ts";
export {
  type Capability,
  type CheckRun,
  defineCapability,
  type Ended,
  type Files,
  type Heard,
  type Offer,
  type Provider,
  type Providers,
  type Start,
  type Surroundings,
  type View,
} from "./capabilities/capability.ts";
export type { Call, ReadBack, Reply } from "./kernel/capability/call.ts";
export type {
  Edits,
  Entry,
  Outcome,
  Proposals,
  ProposedErrand,
  ProposedGate,
  ProposedNote,
  ProposedTodo,
} from "./kernel/capability/capability.ts";
export type { GoalView } from "./kernel/capability/goal-view.ts";
export type { JobCall, JobRun, RunResult } from "./kernel/capability/job.ts";
export type { EffectResult, ProposedEffect, ProposedMonitor, Reading } from "./kernel/capability/outside.ts";
export type { Panel } from "./kernel/capability/panel.ts";
export type { ErrandBrief } from "./views/briefs/errand-brief.ts";
