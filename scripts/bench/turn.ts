import { join } from "node:path";
import { type Figure, limited, median, type Rig } from "./rig.ts";

const FILES = 2_000;
const WARM_UP_ROUNDS = 10;
const ROUNDS = 60;
const MOST_TIMES_GIT = 2;

function moduleOf(n: number): string {
  return `src/area-${n % 100}/module-${n}.js`;
}

/** A package with a lockfile, and a test for every fifth file. Its modules are about 2 KB each. */
function projectFiles(): Record<string, string> {
  const files: Record<string, string> = {
    ".gitignore": "node_modules\n",
    "package.json": JSON.stringify({ name: "sample", type: "module", scripts: { test: "node test/0.test.js" } }),
    "package-lock.json": JSON.stringify({ name: "sample", lockfileVersion: 3, packages: { "": { name: "sample" } } }),
  };
  for (let n = 0; Object.keys(files).length < FILES; n++) {
    const lines = Array.from({ length: 40 }, (_, k) => `export const step${k} = (value) => value * ${n} + ${k};\n`);
    files[moduleOf(n)] = lines.join("");
    const imports = `import assert from "node:assert";\nimport { step1 } from "../${moduleOf(n)}";\n`;
    if (n % 4 === 0) files[`test/${n}.test.js`] = `${imports}assert.equal(step1(1), ${n + 1});\n`;
  }
  return files;
}

/** Two modules are edited and one is added. */
function editOf(round: number): string {
  const paths = [moduleOf(2 * round), moduleOf(2 * round + 1), `src/area-${round}/new.js`];
  return paths.map((path) => `echo 'export const round = ${round};' >> ${path}`).join("; ");
}

/** One turn in plain git, in two linked worktrees. Only the way in which it takes the snapshot varies. */
function bareTurn(round: number, snapshot: string): string {
  return `
    git reset -q --hard goal; git clean -ffdq
    ${editOf(round)}
    tree=$(${snapshot})
    git diff-tree -r --name-only goal $tree
    commit=$(git commit-tree $tree -p goal -m "Turn ${round}")
    git update-ref refs/kept/${round} $commit
    git -C ../check reset -q --hard $commit; git -C ../check clean -ffdxq
    git update-ref refs/heads/goal $commit`;
}

const SNAPSHOTS = {
  fresh: 'export GIT_INDEX_FILE="$PWD.index"; git read-tree goal; git add -A; git write-tree; rm "$GIT_INDEX_FILE"',
  own: "git add -A; git write-tree",
};

/** From one host's end to the next one's start, less the check. Bare git takes its turns while the host waits. */
export async function turn(rig: Rig): Promise<Figure[]> {
  rig.commit(projectFiles());
  const bare = Object.entries(SNAPSHOTS).map(([name, snapshot]) => {
    const worktrees = "git branch goal; git worktree add -qd ../work; git worktree add -qd ../check";
    rig.shell(`git clone -q project ${name}/project; cd ${name}/project; ${worktrees}`, rig.root);
    return { snapshot, folder: join(rig.root, name, "work"), times: [] as number[] };
  });
  const rounds = WARM_UP_ROUNDS + ROUNDS;
  await rig.withPawl(async (pawl) => {
    await pawl.goalAdd({ objective: "Many small changes", check: ["npm test"] });
    for (let n = 0; n <= rounds; n++) await pawl.todoAdd({ title: `Change ${n}` });
  });

  rig.startRunner();
  const gaps: number[] = [];
  let release = await rig.nextTurn();
  for (let round = 0; round < rounds; round++) {
    for (const { snapshot, folder, times } of round % 2 ? bare : bare.toReversed()) {
      const began = performance.now();
      rig.shell(bareTurn(round, snapshot), folder);
      times.push(performance.now() - began);
    }
    await release(editOf(round));
    const began = performance.now();
    release = await rig.nextTurn();
    gaps.push(performance.now() - began);
  }

  const checks = await rig.checkTimes(rounds);
  const own = median(gaps.map((ms, round) => ms - (checks[round] ?? Number.NaN)).slice(WARM_UP_ROUNDS));
  const [fresh = 0, lean = 0] = bare.map(({ times }) => median(times.slice(WARM_UP_ROUNDS)));
  return [
    { name: "Pawl's overhead", value: `${own.toFixed(1)} ms` },
    limited(`against bare git, ${fresh.toFixed(1)} ms`, own / fresh, MOST_TIMES_GIT, "×", 2),
    { name: `against git that trusts the agent's index, ${lean.toFixed(1)} ms`, value: `${(own / lean).toFixed(2)}×` },
  ];
}
