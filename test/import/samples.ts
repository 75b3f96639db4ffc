export const jsonl = (...rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join("");

/** A Beads issue that is called by its id. `links` maps a target to a type. */
export const issue = (id, fields = {}, links = {}) => ({
  ...{ id: `x-${id}`, title: id, status: "open", priority: 2, created_at: "2030-01-01T00:00:00Z", ...fields },
  dependencies: Object.entries(links).map(([target, type]) => ({ depends_on_id: `x-${target}`, type })),
});

export const CHECKLIST = `# Move house 搬家

Start early.

- [ ] [P1] Pack
  Label every box.
  - [x] Buy boxes
  - [ ] Kitchen
    - [ ] 包好盘子
- [X] [P0] Book the van

\`\`\`md
- [ ] In a fence
\`\`\`
<!--
- [ ] In a comment
-->

## Afterwards

1. [ ] Hand in the keys <!-- both sets -->
`;

export const TASKS = `---
description: "Tasks"
---

# Tasks: Recipe box

<!-- - [ ] T900 Sample -->

## Phase 1: Setup

**Purpose**: It builds

- [x] T001 Layout
- [ ] T002 [P] Lint in \`lint.json\`
- [ ] T003 [P] CI in ci/run.sh.

## Phase 2: Foundational (Blocking Prerequisites)

- [ ] T004 Schema
  Use plain SQL.
- [X] T005 Seeds

**Checkpoint**: The database opens
---

## Phase 3: User Story 1 - Save a recipe (Priority: P1) 🎯 MVP

**Independent Test**: Save one, and see:
- its name

### Tests

- [ ] T006 [P] [US1] Test saving

### Implementation

- [ ] T007 [P] [US1] Model in src/recipe.ts
- [ ] T008 [P] [US1] Photo in src/photo.ts
- [ ] T008a [P] [US1] Names in src/recipe.ts
- [ ] T009 [US1] Service

## Phase 4: User Story 2 - Share (Priority: P3)

- [ ] T010 [US2] Links (依赖 T007-T008)

## Phase N: Polish & Cross-Cutting Concerns

- [ ] TXXX Guide

## Dependencies & Execution Order

- [ ] T001 comes first

## Phase 6: Convergence

- [ ] T011 Limit names per FR-001 (missing)
`;

export const SPEC = `# Feature Specification: Recipe box

## Clarifications

- Q: May recipes nest? → A: No

### User Story 1 - Save a recipe (Priority: P1)

1. **Given** no recipe, **When** I save one,
   **Then** it is listed

### User Story 2 - Share (Priority: P3)

A link ends after [NEEDS CLARIFICATION: how long?]

## Requirements

- **FR-001**: Names MUST be short
- **FR-002**: Photos MUST keep their dates
- **SC-001**: A recipe opens in 1 second

## Assumptions

- Photos are local
`;

export const BEADS = jsonl(
  issue("epic", { issue_type: "epic", priority: 0 }, { first: "blocks" }),
  issue("child", { description: "第一步", design: "Small", novel: { a: 1 } }, { epic: "parent-child", old: "related" }),
  issue("first", { comments: [{ id: 1, author: "ann", text: "Soon" }] }, { old: "blocks" }),
  issue("old", { status: "closed", close_reason: "Shipped", closed_at: "2020-01-02T00:00:00Z" }),
);

const task = (id, title, fields = {}) => ({ id, title, status: "pending", dependencies: [], ...fields });

export const TASK_MASTER = JSON.stringify(
  {
    master: {
      tasks: [
        task(1, "Dig", { priority: "high", description: "挖地", details: "Two spades deep", testStrategy: "Look" }),
        task("2", "Plant", {
          ...{ dependencies: [1], priority: "low" },
          subtasks: [task(1, "Sow", { parentId: "undefined" }), task(2, "Water", { dependencies: [1] })],
        }),
        task(3, "Fence", { status: "cancelled" }),
        task(4, "Paint", { dependencies: ["3", "2.2"] }),
        task(5, "Plan", { status: "completed" }),
        task(6, "Pond", { status: "deferred", subtasks: [task(1, "Fish")] }),
      ],
    },
  },
  null,
  2,
);

export const BACKLOG = {
  "backlog.config.yml": "backlog_directory: work\nproject_name: Garden\n",
  "work/config.yml": "task_prefix: job\nstatuses: [Idea, Doing, Shipped]\n",
  "work/completed/job-1 - Dig.md": "---\nid: JOB-1\ntitle: Dig\nstatus: Doing\n---\n",
  "work/tasks/job-2 - Plant 种.md": `---
id: JOB-2
title: Plant: 种
status: Idea
assignee: [@ann, @bo]
dependencies:
  - job-01
  - 3
priority: high
onStatusChange: touch ran
---

## Description

<!-- SECTION:DESCRIPTION:BEGIN -->
In rows
<!-- SECTION:DESCRIPTION:END -->

<!-- COMMENTS:BEGIN -->
author: @ann
---
Not too deep
---
<!-- COMMENTS:END -->
`,
  "work/tasks/job-2.1 - Sow.md":
    "---\nid: JOB-2.1\ntitle: Sow\nstatus: Doing\nparent_task_id: JOB-2\n---\n## Notes\nThinly\n",
  "work/tasks/job-3 - Buy.md":
    "---\nid: JOB-3\ntitle: Buy\nstatus: Shipped\n---\n<!-- AC:BEGIN -->\n- [ ] #1 Paid\n<!-- AC:END -->\n",
  "work/drafts/draft-1 - Pond.md": "---\nid: DRAFT-1\ntitle: Pond\nstatus: Draft\n---\n",
};

export const STATE = `---
status: active
objective: "Run the \\"shop\\" 商店"
---

## Non-Goals

- No refunds

## User Todo / Owner Review Reading Queue

- [ ] [P0] May we open?
  <!-- loopx:todo todo_id=g task_class=user_gate decision_scope=publish:action:open unblocks_todo_id=sign -->
- [ ] Read the lease
  <!-- loopx:todo todo_id=read task_class=user_action -->

## Agent Todo

- [ ] [P1] Stock
  the shelves
  <!-- loopx:todo todo_id=stock status=open required_write_scopes=src%2F%2A%2A novel=a%20b+c -->
- [ ] Sign
  <!-- loopx:todo todo_id=sign -->
- [ ] Doors
  <!-- loopx:todo todo_id=doors required_decision_scopes=other,publish:action:open -->
* [-] Prices
  <!-- loopx:todo todo_id=prices status=deferred resume_when=todo_done:stock -->
- [x] Till
  <!-- loopx:todo todo_id=till status=blocked reason=No%20power -->
- [ ] Watch
  <!-- loopx:todo todo_id=watch task_class=continuous_monitor next_due_at=2999-01-01T00:00:00%2B00:00 -->
- [ ] Sweep

## Agent Todo Archive

- [x] Rent

## Next Action

- Stock first
<!-- loopx:next-action todo_id=stock -->
`;

/** A LoopX project with one goal. Each run is its name, its classification, its time and its quota event. */
export function loopx(runs = [], goal = {}) {
  const registry = {
    ...{ schema_version: "0.1", common_runtime_root: "runtime" },
    goals: [
      {
        ...{ id: "shop", repo: "/gone", state_file: ".codex/goals/shop/ACTIVE_GOAL_STATE.md", guards: ["Be kind"] },
        ...{ next_probe: "touch ran", quota: { compute: 0.25 }, authority_sources: [{ path: "PLAN.md" }] },
        ...{ coordination: { registered_agents: ["ann"], write_scope: [] }, ...goal },
      },
    ],
  };
  const index = runs.map(([name, classification, at]) => ({
    ...{ generated_at: at, classification, agent_id: "ann", json_path: `/gone/runs/${name}.json` },
  }));
  return {
    ".loopx/registry.json": JSON.stringify(registry, null, 2),
    ".codex/goals/shop/ACTIVE_GOAL_STATE.md": STATE,
    "runtime/goals/shop/runs/index.jsonl": jsonl(...index),
    ...Object.fromEntries(
      runs.map(([name, , , quota_event]) => [`runtime/goals/shop/runs/${name}.json`, JSON.stringify({ quota_event })]),
    ),
  };
}
