import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { refusal } from "../../src/kernel/errors.ts";
import { asDiskFull } from "../../src/providers/full-disk.ts";
import { ChargeFailed, explain } from "../../src/store/faults.ts";
import { DONE, JOB } from "../runner/rig.ts";
import { testNeeding } from "../support/needs.ts";
import { BIN, kindsOf, MEND, Sandbox } from "../support/sandbox.ts";
import { linesOf, sealed } from "./backup-lines.ts";

const canMount = spawnSync("unshare", ["-m", "mount", "-t", "tmpfs", "tmpfs", import.meta.dirname]).status === 0;
const onSmallDisk = testNeeding("unshare, with the right to mount,", canMount);

/** A sandbox with one of its folders on a real disk of 4 MB, in a mount namespace that only this test enters. */
async function smallDisk(folder) {
  const box = new Sandbox();
  const disk = join(box.root, folder);
  fs.mkdirSync(disk, { recursive: true });
  const script =
    'cp -a "$0" "$0.was" && mount -t tmpfs -o size=4m tmpfs "$0" && cp -a "$0.was/." "$0" && rm -r "$0.was" && echo && cat';
  const holder = spawn("unshare", ["-m", "sh", "-c", script, disk]);
  onTestFinished(() => void holder.stdin.end());
  await once(holder.stdout, "data");
  const inside = (...argv) =>
    spawnSync("nsenter", ["-m", "-t", `${holder.pid}`, ...argv], { env: box.env, encoding: "utf8", timeout: 100_000 })
      .stdout;
  const fill = `{ cat /dev/zero > '${disk}/filler'; } 2>/dev/null`;
  return {
    box,
    disk,
    inside,
    /** Shell that fills it. */
    filling: fill,
    fill: () => inside("sh", "-c", fill),
    free: () => inside("rm", join(disk, "filler")),
    pawl: (...args) => JSON.parse(inside(process.execPath, BIN, "--json", "-C", box.project, ...args)),
  };
}

/** A backup that has more in it than the disk could take. */
function withBulk(box, file) {
  const lines = linesOf(file).slice(0, -1);
  return box.write("../bulky", sealed([...lines, JSON.stringify(["settings", { name: "x", value: "1".repeat(1e6) }])]));
}

const FULL = { ok: false, error: { code: "disk_full", hint: expect.stringContaining("Free some space") } };

onSmallDisk("a full disk is named from the first command on, and gc, backup and doctor still work on it", async () => {
  const { box, disk, pawl, fill, free, inside } = await smallDisk("data");
  fill();
  expect(pawl("status")).toMatchObject(FULL);
  free();
  expect(inside("ls", disk)).toBe("");
  expect(pawl(...JOB, "--host-command", MEND).stop).toBe("done");
  const history = pawl("history", "--events");

  fill();
  for (const command of [["goal", "add", "More"], ["run"]]) expect(pawl(...command)).toMatchObject(FULL);
  expect(pawl("doctor")).toMatchObject({
    ...FULL,
    checks: expect.arrayContaining([expect.objectContaining({ name: "goal g" })]),
  });
  const { file } = pawl("backup", box.root);
  inside("truncate", "--size=-400K", join(disk, "filler"));
  expect(pawl("restore", withBulk(box, file), "--yes")).toMatchObject(FULL);
  fill();
  expect(pawl("gc").freed_bytes).toBeGreaterThan(0);
  free();
  expect(pawl("history", "--events")).toEqual(history);
  expect(pawl("doctor").ok).toBe(true);
});

onSmallDisk("a backup that does not fit leaves no file", async () => {
  const { disk, pawl, fill, inside } = await smallDisk("usb");
  fill();
  expect(pawl("backup", disk)).toMatchObject({ error: { ...FULL.error, message: expect.stringContaining(disk) } });
  expect(inside("ls", "-A", disk)).toBe("filler\n");
});

onSmallDisk.for([
  ["the data folder's, after the agent's work", "data", (fill) => `${MEND}; ${fill}; true`],
  ["the data folder's, under the agent", "data", (fill) => `${fill}; echo more > more.txt`],
  ["the repository's", "project/.git", (fill) => `${MEND}; ${fill}; true`],
])("a disk that fills in a turn costs no work, no second charge and no blame: %s", async ([, folder, script]) => {
  const { box, pawl, filling, free, inside } = await smallDisk(folder);
  const agent = box.agent(`if [ $N = 1 ]; then echo x > draft.txt; ${script(filling)}; else ${MEND}; fi`);
  expect(pawl(...JOB, ...agent.flags)).toMatchObject(FULL);
  free();
  expect(pawl("run").stop).toBe("done");
  expect(inside("git", "-C", box.project, "show", "pawl/g:draft.txt", "pawl/g:answer.txt")).toBe("x\n42\n");
  expect(pawl("quota", "status").quota.spent_slots).toBe(agent.calls().length);
  expect(kindsOf(pawl("history"))[0]).toBe(DONE);
  expect(agent.calls().at(-1).prompt).not.toMatch(/exited|No space/);
  expect(pawl("doctor").ok).toBe(true);
});

test("only what the system or git says of the disk counts as a full one", () => {
  const words = "No space left on device";
  const system = (code, errno) => Object.assign(new Error("failed"), { code, errno });
  for (const error of [
    system("ENOSPC", -28),
    system("EDQUOT", 0),
    refusal("git_failed", `git add failed: ${words}`, ""),
  ])
    expect(asDiskFull(error)?.code).toBe("disk_full");
  for (const error of [
    system("EACCES", -13),
    new Error(words),
    refusal("unknown_goal", words, ""),
    refusal("git_failed", "bad object", ""),
  ])
    expect(asDiskFull(error, import.meta.dirname)).toBeUndefined();
  const onServer = new ChargeFailed("could not extend file", { cause: system("53100", undefined) });
  expect(explain(onServer, "postgresql://db")).toMatchObject({ code: "disk_full" });
});
