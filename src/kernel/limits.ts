import { DAY, HOUR, MINUTE, SECOND } from "./duration.ts";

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
  liveEffects: 20,
  /** What is kept of a reply from the outside, and how much of one is read. */
  replyBytes: 262_144,
  readBytes: 4_194_304,
  trials: 1_000,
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
  /** How long a runner may be silent before other machines take it for gone. */
  silenceMs: MINUTE,
  jobSilenceMs: 10 * MINUTE,
  /** How long a runner that is left alone keeps a finished turn's lease while the remote is away. */
  remoteMs: 5 * MINUTE,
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
  callMs: 30 * SECOND,
  effectMs: 2 * MINUTE,
  readBacks: 3,
  idleSteps: 50,
} as const;

export const DEFAULT_PRIORITY = 2;
