import fs from "node:fs";

const HOSTILE = '<img src=x onerror="alert(1)"> \u001b[2J\u202e';
const some = (length, make) => Array.from({ length }, (_, i) => make(i));
const chart = (title, ...series) => ({ kind: "chart", title, x: "run", y: "accuracy", series });
const dots = (name, ys, isLine = false) => ({ name, isLine, points: ys.map((y, i) => ({ x: i + 1, y })) });

/** A capability that shows every kind of panel, ordinary and awkward, waits on a monitor and posts once. */
export default {
  name: "gallery",
  summary: "Show every kind of panel",
  start: ({ broken }) => ({
    ...{ objective: "Hang the pictures", criterion: "The notice is posted", isHostless: true },
    data: { broken },
  }),

  step({ data, readings, results, monitors, effects }) {
    if (results[0]?.status === "done") return { proof: { by: "rule", reason: "It was read back." } };
    if (monitors.length + effects.length > 0) return {};
    const entries = [{ id: "picture-1" }];
    const ready = { subject: "ready", title: "Is it ready?", call: { via: "command", command: "cat", input: "a\nb" } };
    if (readings.length === 0) return { data, entries, monitors: [ready] };
    const call = {
      via: "command",
      command: "cat >> ../notice",
      input: `First line\n\n  indented\n${"more\n".repeat(20)}Last`,
    };
    const readBack = { call: { via: "command", command: "cat ../notice" }, expect: "Last" };
    return { effects: [{ subject: "post", title: "Post this?", call, readBack }] };
  },

  show({ data, effects }) {
    if (fs.existsSync(data.broken)) throw new Error("the frame fell");
    return [
      {
        ...{ kind: "facts", title: "Standing" },
        facts: [
          ["Effects", `${effects.length} waiting`],
          ["Best", 0.93123456],
          ["None", null],
          ["Client", "CUSTOMER-4711"],
          [HOSTILE, HOSTILE.repeat(3)],
        ],
      },
      chart(
        "Scores",
        dots("Runs", [0.81, 0.84, 0.79, 0.9, 0.88, 0.93]),
        dots("Best", [0.81, 0.84, 0.84, 0.9, 0.9, 0.93], true),
      ),
      {
        ...{ kind: "graph", title: "Lineage" },
        nodes: [
          { id: "__proto__", label: "The base", tone: "good" },
          {
            id: "a",
            label: "Halve the learning rate, and warm it up over the first two hundred steps of each run",
            tone: "bad",
          },
          { id: "b", label: HOSTILE, tone: "active" },
          { id: "c", label: "Alone" },
        ],
        edges: [
          { from: "__proto__", to: "a", label: "refutes" },
          { from: "__proto__", to: "b" },
          { from: "b", to: "__proto__", label: HOSTILE },
          { from: "a", to: "a" },
          { from: "a", to: "ghost" },
        ],
      },
      { kind: "text", title: "Draft", text: `One\n\nTwo ${HOSTILE} ${"w".repeat(300)}` },
      chart("One point", dots("Only", [5], true), dots("Empty", [])),
      chart("Equal", dots(HOSTILE, [0, 0, 0])),
      chart("Extreme", dots("Far", [-1.7e308, 1.7e308])),
      chart("Nothing", dots("Empty", [])),
      {
        kind: "table",
        title: "Runs",
        columns: ["Run", "Idea", "Score"],
        rows: some(1_200, (i) => [`run ${i + 1}`, i ? "Widen it" : HOSTILE, i / 7]),
      },
    ];
  },
};
