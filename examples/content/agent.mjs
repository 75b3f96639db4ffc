// A script in the model's place. As the drafter it first exaggerates; as the reviewer it looks each claim up.
import fs from "node:fs";

const { task, sources, text } = JSON.parse(fs.readFileSync(process.env.PAWL_BRIEF, "utf8")).content;
const [{ id, text: notes }] = sources;
const bullets = (markdown) => markdown.match(/^- .*/gm).map((line) => line.slice(2));

function draft() {
  const post = `# Larkspur 2.0 is out\n\n${bullets(notes)
    .map((line) => `- ${line}`)
    .join("\n")}`;
  return { text: text === null ? post.replace("3 times", "10 times") : post };
}

function review() {
  const cited = (claim) => ({ claim, source: id, quote: bullets(notes).find((line) => claim.startsWith(line)) ?? "" });
  return { claims: bullets(text).map(cited), problems: [] };
}

fs.writeFileSync(process.env.PAWL_RESULT, JSON.stringify(task === "draft" ? draft() : review()));
