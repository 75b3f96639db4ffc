import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { toDesktop } from "../../src/channels/programs.ts";
import { batch, card, filledWith, how, scratch, send, target } from "./fixtures.ts";

describe("a command", () => {
  test("gets the batch as a line on stdin, in its folder, with no model key", async () => {
    const folder = scratch();
    const sent = batch({ cards: [card({ headline: "$(touch x)\n数据库\u2028" })] });
    const env = { PATH: "/usr/bin:/bin", OPENAI_API_KEY: "dummy" };
    expect(await send({ ...target("command", 'cat >in; { env; echo "$@"; } >env'), folder }, sent, { env })).toBeNull();
    const input = readFileSync(join(folder, "in"), "utf8");
    expect(input).toMatch(/^.+\n$/);
    expect(JSON.parse(input)).toEqual(sent);
    expect(readFileSync(join(folder, "env"), "utf8")).not.toMatch(/OPENAI|gate_1|touch/);
  });

  test("runs in the data folder when its own is gone", async () => {
    const home = scratch();
    await send({ ...target("command", "pwd >where"), folder: join(home, "gone") }, batch(), { home });
    expect(readFileSync(join(home, "where"), "utf8")).toBe(`${home}\n`);
  });

  test("need not read its input", async () => {
    expect(await send(target("command", "true"), filledWith("word ".repeat(200)))).toBeNull();
  });

  test("fails with the masked end of its output", async () => {
    const env = { PATH: "/usr/bin:/bin", MAIL_TOKEN: "Xy7-from-env-9" };
    const failure = await send(target("command", 'seq 99999; echo "bad $MAIL_TOKEN"; exit 3'), batch(), { env });
    expect(failure?.reason).toMatch(/^The command exited with code 3: ….{200,300} 99999 bad \[masked\]$/);
  });

  test("is ended at the time limit or on the signal", async () => {
    const hangs = target("command", "sleep 600");
    expect((await send(hangs, batch(), { timeoutMs: 100 }))?.reason).toBe("The command took more than 0.1s.");
    expect((await send(hangs, batch(), { signal: AbortSignal.timeout(100) }))?.reason).toContain("was stopped");
  });
});

describe("the desktop", () => {
  async function argumentsOf(program: string, platform: NodeJS.Platform, headline: string): Promise<string[]> {
    const bin = scratch();
    writeFileSync(join(bin, program), `#!/bin/sh\nprintf '%s\\0' "$@" >"$0.args"\n`, { mode: 0o755 });
    const attempt = { ...how({ env: { PATH: bin } }), target: target("desktop", "") };
    expect(await toDesktop({ ...attempt, batch: batch({ cards: [card({ headline })] }) }, platform)).toBeNull();
    return readFileSync(join(bin, `${program}.args`), "utf8").split("\0");
  }

  test("gives notify-send no option, markup or escape of an agent's", async () => {
    const args = await argumentsOf("notify-send", "linux", "--help <b> & \\074b\\n");
    expect(args.slice(0, 3)).toEqual(["--app-name=Pawl", "--", "Pawl · 1 decision waits"]);
    expect(args[3]).toContain("? --help ＜b&gt; &amp; \\\\074b\\\\n\n");
  });

  test("gives osascript the text apart from the script", async () => {
    const args = await argumentsOf("osascript", "darwin", '" & (beep) & "');
    expect(args.slice(0, args.indexOf("--")).join(" ")).not.toMatch(/beep|Pawl/);
    expect(args[args.indexOf("--") + 2]).toContain('? " & (beep) & "');
  });

  test("names the program that is missing", async () => {
    const failure = await send(target("desktop", ""), batch(), { env: { PATH: scratch() } });
    expect(failure?.reason).toMatch(/^(notify-send|osascript) is not on the PATH/);
  });
});
