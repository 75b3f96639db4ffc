// Not a model. It has a script for each step of links/expiry.yaml, and makes up its usage.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

const read = (file) => readFileSync(file, "utf8");
// By hand there is no brief, and the argument names the step.
const { PAWL_BRIEF, PAWL_RESULT } = process.env;
const brief = PAWL_BRIEF ? JSON.parse(read(PAWL_BRIEF)) : { role: "work", todo: { title: process.argv[2] } };

function write(file, ...lines) {
  console.log(`Edit ${file}`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, `${lines.join("\n").trimEnd()}\n`);
}

const code = (signature, ...body) => `export function ${signature} {\n  ${body.join("\n  ")}\n}`;
const done = (summary, more) => ({ outcome: "done", summary, ...more });
const ask = (summary, ...questions) => ({ outcome: "ask", summary, questions });
const choice = (title, detail, ...options) => ({ title, detail, options, default: options[0] });
const trifle = (...words) => ({ ...choice(...words), reversible: true, stakes: "low" });
// Only the Markdown brief, on stdin, has the owner's answers.
const answerTo = ({ title }) =>
  read(0)
    .split(title)[1]
    ?.match(/^\s*The owner answered: (.*)/)?.[1];

/** Takes long enough for the page to show a turn that is running. */
async function ponder(seconds, ...files) {
  const lines = files.flatMap((file) => [`Read ${file}`, `Search ${file} for "expires"`]);
  for (let second = 0; second < seconds; second++) {
    console.log(lines[second % lines.length]);
    await sleep(1_000);
  }
}

const SWEEP = choice(
  "Archive expired links, or delete them?",
  "An archived link can be restored, and its code is never reused. Deleting one also drops its click counts.",
  "archive",
  "delete",
);
const MIGRATE = choice(
  "Should existing links expire too?",
  "They were made with no lifetime, and some are printed on posters. A year would start on the day of the migration.",
  "never",
  "after a year",
);

const STEPS = {
  "Write the design note"() {
    write("docs/expiry.md", "# Expiry", "", "A link may have a lifetime. Past it, it answers 410 until it is swept.");
  },
  "Parse lifetimes such as 7d"() {
    const body = "return Number.parseInt(text, 10) * { h: 3_600, d: 86_400 }[text.at(-1)];";
    write("src/lifetime.js", code("lifetime(text)", body));
  },
  "Store each link's expiry"() {
    const timed = "{ url, expires: now + lifetime(ttl) }";
    const body = brief.attempt > 1 ? `return ttl ? ${timed} : { url };` : `return ${timed};`;
    const link = code("link(url, ttl, now = Date.now() / 1000)", body);
    write("src/link.js", 'import { lifetime } from "./lifetime.js";', "", link);
    if (brief.attempt === 1) return done("Links carry their expiry. All tests pass.");
    return done("A link has an expiry only if it was given a lifetime.", {
      handoff: "link.expires is in seconds, and absent for a link that never expires.",
      notes: ["A link with no lifetime has no expires key", "Pass the time in as now, so that tests need no clock"],
      questions: [
        trifle("What is the field called?", "It is stored with each link.", "expires", "expiresAt"),
        trifle("Store times as seconds or as dates?", "Seconds compare with no parsing.", "seconds", "dates"),
        trifle("Is there a longest lifetime?", "A cap can be added later.", "no", "five years"),
      ],
    });
  },
  async "Answer 410 once expired"() {
    // Its edits are kept, so finding them means that the owner refused the change to the test.
    const refused = read("src/redirect.js").includes("410");
    if (refused) await ponder(4, "src/redirect.js", "test/redirect.test.js");
    const body = [
      `if (link.removed) return { status: ${refused ? 404 : 410} };`,
      "if (link.expires <= now) return { status: 410 };",
      "return { status: 302, location: link.url };",
    ];
    write("src/redirect.js", code("redirect(link, now = Date.now() / 1000)", ...body));
    if (refused) return done("An expired link answers 410, and a removed one 404 as before.");
    write("test/redirect.test.js", read("test/redirect.test.js").replace("404", "410"));
    return ask("A removed link is gone for good too, so it should answer 410 like an expired one. Its test says 404.");
  },
  async "Sweep expired links"() {
    const answer = answerTo(SWEEP);
    if (!answer) return ask("What happens to a swept link is yours to decide.", SWEEP);
    await ponder(4, "src/link.js", "test/sweep.test.js");
    const archive = answer === "delete" ? "" : ", archived: links.filter(expired)";
    const body = [
      "const expired = (link) => link.expires <= now;",
      `return { live: links.filter((link) => !expired(link))${archive} };`,
    ];
    write("src/sweep.js", code("sweep(links, now)", ...body));
    return done(`A sweep ${archive ? "archives" : "deletes"} the links that have expired.`);
  },
  async "Migrate existing links"() {
    const answer = answerTo(MIGRATE);
    if (!answer) return ask("This changes links that people already use.", MIGRATE);
    await ponder(4, "src/link.js", "docs/expiry.md");
    const expires = answer === "after a year" ? "now + 365 * 86_400" : "undefined";
    write("src/migrate.js", code("migrate(link, now)", `return { expires: ${expires}, ...link };`));
    return done(`Existing links ${answer === "after a year" ? "expire in a year" : "never expire"}.`);
  },
  async "Add a --ttl flag"() {
    await ponder(80, "src/link.js", "src/lifetime.js", "test/cli.test.js", "docs/expiry.md");
    const fromArgs = code("fromArgs([url, flag, ttl], now)", 'return link(url, flag === "--ttl" ? ttl : null, now);');
    write("src/cli.js", 'import { link } from "./link.js";', "", fromArgs);
    return done("--ttl gives a new link its lifetime.", { notes: ["A flag's lifetime is parsed in link(), once"] });
  },
  async "Document expiry"() {
    await ponder(4, "docs/expiry.md", "src/cli.js");
    write("README.md", read("README.md"), "With `--ttl 7d` a link expires after a week, and then answers 410.");
    return done("The README shows --ttl.");
  },
};

/** The owner can add todos, as by changing a default. */
function unscripted() {
  write(`docs/${brief.turn}.md`, `To do: ${brief.todo?.title}`);
  return done("The demo has no script for this, so it is only noted in docs/.");
}

function verify() {
  const pass = read("README.md").includes("--ttl");
  return { pass, reason: pass ? "The README shows --ttl with an example." : "The README does not name --ttl." };
}

const result = await (brief.role === "verify" ? verify : (STEPS[brief.todo?.title] ?? unscripted))();
const size = JSON.stringify(result ?? "").length;
const usage = { input_tokens: 20_000 + 60 * size, output_tokens: 900 + 4 * size, cost_usd: (300 + size) / 4_000 };
if (PAWL_RESULT) writeFileSync(PAWL_RESULT, JSON.stringify({ ...result, usage }));
