import { DAY, HOUR, MINUTE } from "./duration.ts";

/** Sizes of what Pawl takes in and keeps. Text is counted in characters unless the name says bytes. */
export const SIZE = {
  id: 64,
  title: 500,
  objective: 4_000,
  note: 10_000,
  detail: 100_000,
  command: 4_000,
  path: 1_000,
  list: 100,
  resultBytes: 1_048_576,
  todosPerResult: 50,
  questionsPerTurn: 10,
  notesPerResult: 20,
  checkOutputBytes: 32_768,
  /** No secret is longer. */
  secret: 16_384,
  hostLogBytes: 10_485_760,
  briefBytes: 8_000,
  filesPerTurn: 200,
  liveMonitors: 50,
  channels: 20,
  monitorOutputBytes: 2_000,
  diffBytes: 12_000,
  previewBytes: 2_500,
  reviewBytes: 200_000,
  page: 50,
  deferred: 1_000,
  liveErrands: 8,
  entries: 1_000,
  importMiB: 128,
  importedTodos: 250_000,
  importedDependencies: 1_000_000,
} as const;

/** How long Pawl lets work go on before it changes course or asks. */
export const PATIENCE = {
  failuresPerTodo: 3,
  turnsPerTodo: 10,
  idlePlans: 2,
  idleStops: 3,
  stopsPerTodo: 10,
  reviews: 3,
  answerTries: 2,
  errandPauses: 3,
  planRepairs: 2,
  turnMs: 30 * MINUTE,
  checkMs: 10 * MINUTE,
  waitMs: 15 * MINUTE,
  longestWaitMs: 365 * DAY,
  backOffMs: 1_000,
  refusedTestChanges: 2,
  outages: 24,
  probeMs: 5 * MINUTE,
  pollMs: MINUTE,
  pollErrors: 5,
  longestBackOffMs: HOUR,
  monitorMs: 7 * DAY,
} as const;

export const DEFAULT_PRIORITY = 2;
