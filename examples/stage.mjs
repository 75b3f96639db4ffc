import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const PAWL = fileURLToPath(new URL("../dist/pawl.cjs", import.meta.url));

/** A word as a shell would need it. */
export const word = (text) => (/^[\w./:=@-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** The path of a file beside an example's script. */
export const beside = (meta, name) => fileURLToPath(new URL(name, meta.url));

/**
 * A scratch git project that holds a copy of `files`, with a store of its own and none of your keys or settings.
 * It is removed at the end, unless the example is run with `--keep`.
 */
export function stage(files, variables = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "pawl-example-")));
  const project = join(root, "project");
  const { PATH, XDG_CACHE_HOME } = process.env;
  const env = { PATH, XDG_CACHE_HOME, HOME: root, PAWL_HOME: join(root, "data"), PAWL_LANG: "en", ...variables };
  const git = (...args) => execFileSync("git", args, { cwd: project, env, encoding: "utf8", stdio: "pipe" }).trim();
  fs.writeFileSync(join(root, ".gitconfig"), "[user]\nname = Example\nemail = example@example.invalid\n");
  fs.mkdirSync(project);
  if (files) fs.cpSync(files, project, { recursive: true });
  git("init", "-q", "-b", "main");
  git("add", "-A");
  git("commit", "-q", "--allow-empty", "-m", "start");
  process.on("exit", () => {
    if (!process.argv.includes("--keep")) fs.rmSync(root, { recursive: true, force: true, maxRetries: 5 });
    else console.log(`\nTo look around: PAWL_HOME=${word(env.PAWL_HOME)} pawl -C ${word(project)} dashboard`);
  });

  async function run(args, stdout) {
    const child = spawn(process.execPath, [PAWL, ...args], { cwd: project, env, stdio: ["ignore", stdout, "inherit"] });
    const [chunks, [code]] = await Promise.all([child.stdout?.toArray() ?? [], once(child, "close")]);
    const output = Buffer.concat(chunks).toString();
    // 3 is "not now", as at a gate.
    if (code !== 0 && code !== 3) throw new Error(`pawl ${args.join(" ")} exited ${code}. ${output}`);
    return output;
  }

  /** Shows a command and runs it. */
  async function pawl(...args) {
    console.log(`\n$ pawl ${args.map(word).join(" ")}`);
    await run(args, "inherit");
  }

  /** Runs a command for its JSON, and shows nothing. */
  const json = async (...args) => JSON.parse(await run(["--json", ...args], "pipe"));

  /** Answers the first card, as you would. */
  const answer = async (value) => pawl("inbox", "answer", (await json("inbox")).cards[0].id, value);

  return { root, project, git, pawl, json, answer };
}
