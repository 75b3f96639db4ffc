import { readFileSync } from "node:fs";
import { type Figure, limited, median, type Rig } from "./rig.ts";

const TURNS = 1_000;
const MOST_MB = 150;
const MOST_GROWTH_MB = 10;

/** By turn: 100 MB in lines, and 100 MB with no line end. */
const FLOODS: Record<number, string> = {
  500: "yes 'Compiling module 1 of many, with a line of ordinary length' | head -c 100000000",
  1000: "yes 'no end in sight' | tr -d '\\n' | head -c 100000000",
};

function megabytes(pid: number, field: "VmRSS" | "VmHWM"): number {
  const kibibytes = new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return (Number(kibibytes) * 1_024) / 1e6;
}

/** One runner takes every turn. Each changes a file, is checked and lands. */
export async function memory(rig: Rig): Promise<Figure[]> {
  rig.commit({ "count.txt": "0\n", "test/count.sh": "test -s count.txt\n" });
  await rig.withPawl(async (pawl) => {
    await pawl.goalAdd({ objective: "Count for a long time", check: ["sh test/count.sh"], max_turns: "none" });
    for (let n = 0; n <= TURNS; n++) await pawl.todoAdd({ title: `Count to ${n + 1}` });
  });

  const pid = rig.startRunner();
  const sizes: number[] = [];
  for (let n = 1; n <= TURNS; n++) {
    const release = await rig.nextTurn();
    sizes.push(megabytes(pid, "VmRSS"));
    await release(`echo ${n} > count.txt; ${FLOODS[n] ?? "echo Counted."}`);
  }
  await rig.nextTurn();
  const peak = megabytes(pid, "VmHWM");
  await rig.checkTimes(TURNS);

  const [early, late] = [median(sizes.slice(200, 400)), median(sizes.slice(-200))];
  return [
    { name: "resident, turns 201 to 400", value: `${early.toFixed(0)} MB` },
    limited("growth by turns 801 to 1,000", late - early, MOST_GROWTH_MB, " MB"),
    limited("peak", peak, MOST_MB, " MB"),
  ];
}
