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
  run: entry("run", () => import("./runner/run.ts").then((module) => module.run)),
  evolve: entry("evolve", () => import("./runner/evolve.ts").then((module) => module.evolve)),
  review: entry("review", () => import("./operations/evolve/review.ts").then((module) => module.review)),
  findingsList: entry("findings list", () =>
    import("./operations/evolve/findings.ts").then((module) => module.findingsList),
  ),
  findingsShow: entry("findings show", () =>
    import("./operations/evolve/findings.ts").then((module) => module.findingsShow),
  ),
  findingsMark: entry("findings mark", () =>
    import("./operations/evolve/findings.ts").then((module) => module.findingsMark),
  ),
  ...ISSUE,
  ...EXPERIMENT,
  ...BENCHMARK,
  ...EXPLORE,
  ...CONTENT,
  ...CONNECTOR,
  capabilityList: entry("capability list", () =>
    import("./operations/capability/list.ts").then((module) => module.capabilityList),
  ),
  capabilityEnable: entry("capability enable", () =>
    import("./operations/capability/enable.ts").then((module) => module.capabilityEnable),
  ),
  capabilityDisable: entry("capability disable", () =>
    import("./operations/capability/enable.ts").then((module) => module.capabilityDisable),
  ),
  capabilityStart: entry("capability start", () =>
    import("./packs/start-custom.ts").then((module) => module.capabilityStart),
  ),
  capabilityShow: entry("capability show", () =>
    import("./operations/capability/show.ts").then((module) => module.capabilityShow),
  ),
  status: entry("status", () => import("./operations/status.ts").then((module) => module.status)),
  inbox: entry("inbox", () => import("./operations/inbox/list.ts").then((module) => module.inbox)),
  inboxAnswer: entry("inbox answer", () => import("./operations/inbox/answer.ts").then((module) => module.inboxAnswer)),
  inboxLog: entry("inbox log", () => import("./operations/inbox/log.ts").then((module) => module.inboxLog)),
  inboxShow: entry("inbox show", () => import("./operations/inbox/show.ts").then((module) => module.inboxShow)),
  inboxUndo: entry("inbox undo", () => import("./operations/inbox/undo.ts").then((module) => module.inboxUndo)),
  inboxSnooze: entry("inbox snooze", () => import("./operations/inbox/snooze.ts").then((module) => module.inboxSnooze)),
  inboxStanding: entry("inbox standing", () =>
    import("./operations/inbox/standing.ts").then((module) => module.inboxStanding),
  ),
  inboxRevoke: entry("inbox revoke", () =>
    import("./operations/inbox/standing.ts").then((module) => module.inboxRevoke),
  ),
  digest: entry("digest", () => import("./operations/digest.ts").then((module) => module.digest)),
  notifyAdd: entry("notify add", () => import("./operations/notify/channels.ts").then((module) => module.notifyAdd)),
  notifyList: entry("notify list", () => import("./operations/notify/channels.ts").then((module) => module.notifyList)),
  notifyRemove: entry("notify remove", () =>
    import("./operations/notify/channels.ts").then((module) => module.notifyRemove),
  ),
  notifyTest: entry("notify test", () => import("./operations/notify/send.ts").then((module) => module.notifyTest)),
  notifySend: entry("notify send", () => import("./operations/notify/send.ts").then((module) => module.notifySend)),
  goalAdd: entry("goal add", () => import("./operations/goal/add.ts").then((module) => module.goalAdd)),
  goalDraft: entry("goal draft", () => import("./operations/goal/draft.ts").then((module) => module.goalDraft)),
  goalClarify: entry("goal clarify", () => import("./operations/goal/draft.ts").then((module) => module.goalClarify)),
  goalConfirm: entry("goal confirm", () => import("./operations/goal/confirm.ts").then((module) => module.goalConfirm)),
  goalAmend: entry("goal amend", () => import("./operations/goal/amend.ts").then((module) => module.goalAmend)),
  goalTrace: entry("goal trace", () => import("./operations/goal/trace.ts").then((module) => module.goalTrace)),
  goalExport: entry("goal export", () => import("./operations/goal/export.ts").then((module) => module.goalExport)),
  goalGraph: entry("goal graph", () => import("./operations/goal/graph.ts").then((module) => module.goalGraph)),
  goalValidate: entry("goal validate", () =>
    import("./operations/goal/validate.ts").then((module) => module.goalValidate),
  ),
  goalShow: entry("goal show", () => import("./operations/goal/show.ts").then((module) => module.goalShow)),
  goalList: entry("goal list", () => import("./operations/goal/list.ts").then((module) => module.goalList)),
  goalEdit: entry("goal edit", () => import("./operations/goal/edit.ts").then((module) => module.goalEdit)),
  goalPause: entry("goal pause", () => import("./operations/goal/lifecycle.ts").then((module) => module.goalPause)),
  goalResume: entry("goal resume", () => import("./operations/goal/lifecycle.ts").then((module) => module.goalResume)),
  goalCancel: entry("goal cancel", () => import("./operations/goal/lifecycle.ts").then((module) => module.goalCancel)),
  goalClose: entry("goal close", () => import("./operations/goal/lifecycle.ts").then((module) => module.goalClose)),
  goalDiff: entry("goal diff", () => import("./operations/goal/diff.ts").then((module) => module.goalDiff)),
  goalLand: entry("goal land", () => import("./operations/goal/land.ts").then((module) => module.goalLand)),
  todoAdd: entry("todo add", () => import("./operations/todo/add.ts").then((module) => module.todoAdd)),
  todoList: entry("todo list", () => import("./operations/todo/list.ts").then((module) => module.todoList)),
  todoShow: entry("todo show", () => import("./operations/todo/show.ts").then((module) => module.todoShow)),
  todoEdit: entry("todo edit", () => import("./operations/todo/edit.ts").then((module) => module.todoEdit)),
  todoClaim: entry("todo claim", () => import("./operations/todo/claim.ts").then((module) => module.todoClaim)),
  todoUpdate: entry("todo update", () => import("./operations/todo/update.ts").then((module) => module.todoUpdate)),
  todoComplete: entry("todo complete", () =>
    import("./operations/todo/complete.ts").then((module) => module.todoComplete),
  ),
  todoRelease: entry("todo release", () =>
    import("./operations/todo/lifecycle.ts").then((module) => module.todoRelease),
  ),
  todoRetry: entry("todo retry", () => import("./operations/todo/lifecycle.ts").then((module) => module.todoRetry)),
  todoCancel: entry("todo cancel", () => import("./operations/todo/lifecycle.ts").then((module) => module.todoCancel)),
  quotaShouldRun: entry("quota should-run", () =>
    import("./operations/quota/should-run.ts").then((module) => module.quotaShouldRun),
  ),
  quotaSpendSlot: entry("quota spend-slot", () =>
    import("./operations/quota/spend-slot.ts").then((module) => module.quotaSpendSlot),
  ),
  quotaSet: entry("quota set", () => import("./operations/quota/set.ts").then((module) => module.quotaSet)),
  quotaStatus: entry("quota status", () => import("./operations/quota/status.ts").then((module) => module.quotaStatus)),
  refreshState: entry("refresh-state", () =>
    import("./operations/refresh-state.ts").then((module) => module.refreshState),
  ),
  goalFocus: entry("goal focus", () => import("./operations/goal/focus.ts").then((module) => module.goalFocus)),
  quotaPlan: entry("quota plan", () => import("./operations/quota/plan.ts").then((module) => module.quotaPlan)),
  steer: entry("steer", () => import("./operations/steer.ts").then((module) => module.steer)),
  noteAdd: entry("note add", () => import("./operations/note/add.ts").then((module) => module.noteAdd)),
  noteList: entry("note list", () => import("./operations/note/list.ts").then((module) => module.noteList)),
  noteSearch: entry("note search", () => import("./operations/note/list.ts").then((module) => module.noteSearch)),
  notePin: entry("note pin", () => import("./operations/note/change.ts").then((module) => module.notePin)),
  noteUnpin: entry("note unpin", () => import("./operations/note/change.ts").then((module) => module.noteUnpin)),
  noteForget: entry("note forget", () => import("./operations/note/change.ts").then((module) => module.noteForget)),
  monitorAdd: entry("monitor add", () => import("./operations/monitor/add.ts").then((module) => module.monitorAdd)),
  monitorList: entry("monitor list", () => import("./operations/monitor/list.ts").then((module) => module.monitorList)),
  monitorPoll: entry("monitor poll", () => import("./operations/monitor/poll.ts").then((module) => module.monitorPoll)),
  monitorRemove: entry("monitor remove", () =>
    import("./operations/monitor/remove.ts").then((module) => module.monitorRemove),
  ),
  ask: entry("ask", () => import("./operations/ask.ts").then((module) => module.ask)),
  request: entry("request", () => import("./operations/request/request.ts").then((module) => module.request)),
  heartbeat: entry("heartbeat", () => import("./operations/heartbeat.ts").then((module) => module.heartbeat)),
  join: entry("join", () => import("./operations/sessions/join.ts").then((module) => module.join)),
  detach: entry("detach", () => import("./operations/sessions/detach.ts").then((module) => module.detach)),
  history: entry("history", () => import("./operations/history.ts").then((module) => module.history)),
  turnShow: entry("turn show", () => import("./operations/turn-show.ts").then((module) => module.turnShow)),
  goalReceipt: entry("goal receipt", () => import("./operations/goal/receipt.ts").then((module) => module.goalReceipt)),
  report: entry("report", () => import("./operations/report.ts").then((module) => module.report)),
  verify: entry("verify", () => import("./operations/verify.ts").then((module) => module.verify)),
  check: entry("check", () => import("./operations/check.ts").then((module) => module.check)),
  cost: entry("cost", () => import("./operations/cost.ts").then((module) => module.cost)),
  gc: entry("gc", () => import("./operations/gc.ts").then((module) => module.gc)),
  export: entry("export", () => import("./operations/transfer/export.ts").then((module) => module.exportProject)),
  import: entry("import", () => import("./operations/transfer/import.ts").then((module) => module.importBacklog)),
  backup: entry("backup", () => import("./operations/backup.ts").then((module) => module.backup)),
  restore: entry("restore", () => import("./operations/restore.ts").then((module) => module.restore)),
  service: entry("service", () => import("./operations/service.ts").then((module) => module.service)),
  install: entry("install", () => import("./operations/install/install.ts").then((module) => module.install)),
  uninstall: entry("uninstall", () => import("./operations/install/uninstall.ts").then((module) => module.uninstall)),
  config: entry("config", () => import("./operations/config/show.ts").then((module) => module.config)),
  configGet: entry("config get", () => import("./operations/config/get.ts").then((module) => module.configGet)),
  configSet: entry("config set", () => import("./operations/config/set.ts").then((module) => module.configSet)),
  configUnset: entry("config unset", () => import("./operations/config/set.ts").then((module) => module.configUnset)),
  schema: entry("schema", () => import("./operations/schema.ts").then((module) => module.schema)),
  completion: entry("completion", () =>
    import("./operations/completion.ts").then((module) => module.completionOf(everyEntry())),
  ),
  connect: entry("connect", () => import("./operations/connect.ts").then((module) => module.connect)),
  workers: entry("workers", () => import("./operations/workers.ts").then((module) => module.workers)),
  storeMigrate: entry("store migrate", () =>
    import("./operations/store-migrate.ts").then((module) => module.storeMigrate),
  ),
  doctor: entry("doctor", () => import("./operations/doctor.ts").then((module) => module.doctor)),
};

/** Commands that a browser or a host speaks to. They are surfaces themselves, so the library has none of them. */
const SURFACES = {
  dashboard: entry("dashboard", () => import("./server/dashboard.ts").then((module) => module.dashboard)),
  mcp: entry("mcp", () => import("./mcp/mcp.ts").then((module) => module.mcp)),
  hook: entry("hook", () => import("./hooks/hook.ts").then((module) => module.hook)),
};

export const ENTRIES = Object.entries({ ...OPERATIONS, ...SURFACES }) as [name: string, entry: Entry][];

export function everyEntry(): Entry[] {
  return ENTRIES.map(([, entry]) => entry);
}
