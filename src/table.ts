import { type Entry, entry } from "./operations/entry.ts";
import { BENCHMARK } from "./packs/benchmark/table.ts";
import { CONNECTOR } from "./packs/connector/table.ts";
import { CONTENT } from "./packs/content/table.ts";
import { EXPERIMENT } from "./packs/experiment/table.ts";
import { EXPLORE } from "./packs/explore/table.ts";
import { ISSUE } from "./packs/issue/table.ts";

export type { Entry };

/** Every operation, by its name in the library. The library and the command line are both made from this. */
export const OPERATIONS = {
  run: entry("run", async () => (await import("./runner/run.ts")).run),
  evolve: entry("evolve", async () => (await import("./runner/evolve.ts")).evolve),
  review: entry("review", async () => (await import("./operations/evolve/review.ts")).review),
  findingsList: entry("findings list", async () => (await import("./operations/evolve/findings.ts")).findingsList),
  findingsShow: entry("findings show", async () => (await import("./operations/evolve/findings.ts")).findingsShow),
  findingsMark: entry("findings mark", async () => (await import("./operations/evolve/findings.ts")).findingsMark),
  ...ISSUE,
  ...EXPERIMENT,
  ...BENCHMARK,
  ...EXPLORE,
  ...CONTENT,
  ...CONNECTOR,
  capabilityList: entry(
    "capability list",
    async () => (await import("./operations/capability/list.ts")).capabilityList,
  ),
  capabilityEnable: entry(
    "capability enable",
    async () => (await import("./operations/capability/enable.ts")).capabilityEnable,
  ),
  capabilityDisable: entry(
    "capability disable",
    async () => (await import("./operations/capability/enable.ts")).capabilityDisable,
  ),
  capabilityStart: entry("capability start", async () => (await import("./packs/start-custom.ts")).capabilityStart),
  capabilityShow: entry(
    "capability show",
    async () => (await import("./operations/capability/show.ts")).capabilityShow,
  ),
  status: entry("status", async () => (await import("./operations/overview/status.ts")).status),
  inbox: entry("inbox", async () => (await import("./operations/inbox/list.ts")).inbox),
  inboxAnswer: entry("inbox answer", async () => (await import("./operations/inbox/answer.ts")).inboxAnswer),
  inboxLog: entry("inbox log", async () => (await import("./operations/inbox/log.ts")).inboxLog),
  inboxShow: entry("inbox show", async () => (await import("./operations/inbox/show.ts")).inboxShow),
  inboxUndo: entry("inbox undo", async () => (await import("./operations/inbox/undo.ts")).inboxUndo),
  inboxSnooze: entry("inbox snooze", async () => (await import("./operations/inbox/snooze.ts")).inboxSnooze),
  inboxStanding: entry("inbox standing", async () => (await import("./operations/inbox/standing.ts")).inboxStanding),
  inboxRevoke: entry("inbox revoke", async () => (await import("./operations/inbox/standing.ts")).inboxRevoke),
  digest: entry("digest", async () => (await import("./operations/overview/digest.ts")).digest),
  notifyAdd: entry("notify add", async () => (await import("./operations/notify/channels.ts")).notifyAdd),
  notifyList: entry("notify list", async () => (await import("./operations/notify/channels.ts")).notifyList),
  notifyRemove: entry("notify remove", async () => (await import("./operations/notify/channels.ts")).notifyRemove),
  notifyTest: entry("notify test", async () => (await import("./operations/notify/send.ts")).notifyTest),
  notifySend: entry("notify send", async () => (await import("./operations/notify/send.ts")).notifySend),
  goalAdd: entry("goal add", async () => (await import("./operations/goal/add.ts")).goalAdd),
  goalDraft: entry("goal draft", async () => (await import("./operations/goal/draft.ts")).goalDraft),
  goalClarify: entry("goal clarify", async () => (await import("./operations/goal/draft.ts")).goalClarify),
  goalConfirm: entry("goal confirm", async () => (await import("./operations/goal/confirm.ts")).goalConfirm),
  goalAmend: entry("goal amend", async () => (await import("./operations/goal/amend.ts")).goalAmend),
  goalTrace: entry("goal trace", async () => (await import("./operations/goal/trace.ts")).goalTrace),
  goalExport: entry("goal export", async () => (await import("./operations/goal/export.ts")).goalExport),
  goalGraph: entry("goal graph", async () => (await import("./operations/goal/graph.ts")).goalGraph),
  goalValidate: entry("goal validate", async () => (await import("./operations/goal/validate.ts")).goalValidate),
  goalShow: entry("goal show", async () => (await import("./operations/goal/show.ts")).goalShow),
  goalList: entry("goal list", async () => (await import("./operations/goal/list.ts")).goalList),
  goalEdit: entry("goal edit", async () => (await import("./operations/goal/edit.ts")).goalEdit),
  goalPause: entry("goal pause", async () => (await import("./operations/goal/lifecycle.ts")).goalPause),
  goalResume: entry("goal resume", async () => (await import("./operations/goal/lifecycle.ts")).goalResume),
  goalCancel: entry("goal cancel", async () => (await import("./operations/goal/lifecycle.ts")).goalCancel),
  goalClose: entry("goal close", async () => (await import("./operations/goal/lifecycle.ts")).goalClose),
  goalDiff: entry("goal diff", async () => (await import("./operations/goal/diff.ts")).goalDiff),
  goalLand: entry("goal land", async () => (await import("./operations/goal/land.ts")).goalLand),
  todoAdd: entry("todo add", async () => (await import("./operations/todo/add.ts")).todoAdd),
  todoList: entry("todo list", async () => (await import("./operations/todo/list.ts")).todoList),
  todoShow: entry("todo show", async () => (await import("./operations/todo/show.ts")).todoShow),
  todoEdit: entry("todo edit", async () => (await import("./operations/todo/edit.ts")).todoEdit),
  todoClaim: entry("todo claim", async () => (await import("./operations/todo/claim.ts")).todoClaim),
  todoUpdate: entry("todo update", async () => (await import("./operations/todo/update.ts")).todoUpdate),
  todoComplete: entry("todo complete", async () => (await import("./operations/todo/complete.ts")).todoComplete),
  todoRelease: entry("todo release", async () => (await import("./operations/todo/lifecycle.ts")).todoRelease),
  todoRetry: entry("todo retry", async () => (await import("./operations/todo/lifecycle.ts")).todoRetry),
  todoCancel: entry("todo cancel", async () => (await import("./operations/todo/lifecycle.ts")).todoCancel),
  quotaShouldRun: entry(
    "quota should-run",
    async () => (await import("./operations/quota/should-run.ts")).quotaShouldRun,
  ),
  quotaSpendSlot: entry(
    "quota spend-slot",
    async () => (await import("./operations/quota/spend-slot.ts")).quotaSpendSlot,
  ),
  quotaSet: entry("quota set", async () => (await import("./operations/quota/set.ts")).quotaSet),
  quotaStatus: entry("quota status", async () => (await import("./operations/quota/status.ts")).quotaStatus),
  refreshState: entry("refresh-state", async () => (await import("./operations/goal/refresh-state.ts")).refreshState),
  goalFocus: entry("goal focus", async () => (await import("./operations/goal/focus.ts")).goalFocus),
  quotaPlan: entry("quota plan", async () => (await import("./operations/quota/plan.ts")).quotaPlan),
  steer: entry("steer", async () => (await import("./operations/goal/steer.ts")).steer),
  noteAdd: entry("note add", async () => (await import("./operations/note/add.ts")).noteAdd),
  noteList: entry("note list", async () => (await import("./operations/note/list.ts")).noteList),
  noteSearch: entry("note search", async () => (await import("./operations/note/list.ts")).noteSearch),
  notePin: entry("note pin", async () => (await import("./operations/note/change.ts")).notePin),
  noteUnpin: entry("note unpin", async () => (await import("./operations/note/change.ts")).noteUnpin),
  noteForget: entry("note forget", async () => (await import("./operations/note/change.ts")).noteForget),
  monitorAdd: entry("monitor add", async () => (await import("./operations/monitor/add.ts")).monitorAdd),
  monitorList: entry("monitor list", async () => (await import("./operations/monitor/list.ts")).monitorList),
  monitorPoll: entry("monitor poll", async () => (await import("./operations/monitor/poll.ts")).monitorPoll),
  monitorRemove: entry("monitor remove", async () => (await import("./operations/monitor/remove.ts")).monitorRemove),
  ask: entry("ask", async () => (await import("./operations/inbox/ask.ts")).ask),
  request: entry("request", async () => (await import("./operations/request/request.ts")).request),
  heartbeat: entry("heartbeat", async () => (await import("./operations/chat/heartbeat.ts")).heartbeat),
  join: entry("join", async () => (await import("./operations/chat/join.ts")).join),
  detach: entry("detach", async () => (await import("./operations/chat/detach.ts")).detach),
  history: entry("history", async () => (await import("./operations/overview/history.ts")).history),
  turnShow: entry("turn show", async () => (await import("./operations/overview/turn-show.ts")).turnShow),
  goalReceipt: entry("goal receipt", async () => (await import("./operations/goal/receipt.ts")).goalReceipt),
  report: entry("report", async () => (await import("./operations/outward/report.ts")).report),
  verify: entry("verify", async () => (await import("./operations/outward/verify.ts")).verify),
  check: entry("check", async () => (await import("./operations/outward/check.ts")).check),
  cost: entry("cost", async () => (await import("./operations/overview/cost.ts")).cost),
  gc: entry("gc", async () => (await import("./operations/upkeep/gc.ts")).gc),
  export: entry("export", async () => (await import("./operations/transfer/export.ts")).exportProject),
  import: entry("import", async () => (await import("./operations/transfer/import.ts")).importBacklog),
  backup: entry("backup", async () => (await import("./operations/upkeep/backup.ts")).backup),
  restore: entry("restore", async () => (await import("./operations/upkeep/restore.ts")).restore),
  service: entry("service", async () => (await import("./operations/upkeep/service.ts")).service),
  install: entry("install", async () => (await import("./operations/install/install.ts")).install),
  uninstall: entry("uninstall", async () => (await import("./operations/install/uninstall.ts")).uninstall),
  config: entry("config", async () => (await import("./operations/config/config.ts")).config),
  configGet: entry("config get", async () => (await import("./operations/config/config.ts")).configGet),
  configSet: entry("config set", async () => (await import("./operations/config/config.ts")).configSet),
  configUnset: entry("config unset", async () => (await import("./operations/config/config.ts")).configUnset),
  schema: entry("schema", async () => (await import("./operations/reference/schema.ts")).schema),
  completion: entry("completion", async () =>
    (await import("./operations/reference/completion.ts")).completionOf(everyEntry()),
  ),
  connect: entry("connect", async () => (await import("./operations/share/connect.ts")).connect),
  workers: entry("workers", async () => (await import("./operations/overview/workers.ts")).workers),
  storeMigrate: entry("store migrate", async () => (await import("./operations/upkeep/store-migrate.ts")).storeMigrate),
  doctor: entry("doctor", async () => (await import("./operations/upkeep/doctor.ts")).doctor),
};

/** Commands that a browser or a host speaks to. They are surfaces themselves, so the library has none of them. */
const SURFACES = {
  dashboard: entry("dashboard", async () => (await import("./server/dashboard.ts")).dashboard),
  mcp: entry("mcp", async () => (await import("./mcp/mcp.ts")).mcp),
  hook: entry("hook", async () => (await import("./hooks/hook.ts")).hook),
};

export const ENTRIES = Object.entries({ ...OPERATIONS, ...SURFACES }) as [name: string, entry: Entry][];

export function everyEntry(): Entry[] {
  return ENTRIES.map(([, entry]) => entry);
}
