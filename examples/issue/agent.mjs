// Stands in for a model. It does each task that the brief names in one fixed way.
import fs from "node:fs";

const { issue, todo } = JSON.parse(fs.readFileSync(process.env.PAWL_BRIEF, "utf8"));
const edit = (file, from, to) => fs.writeFileSync(file, fs.readFileSync(file, "utf8").replace(from, to));

if (issue.task === "reproduce")
  fs.appendFileSync("test/price.test.mjs", 'test("pads the cents", () => assert.equal(price(1205), "$12.05"));\n');
else if (issue.task === "fix") edit("src/price.mjs", "cents % 100", 'String(cents % 100).padStart(2, "0")');
else if (todo.title.includes("CI")) fs.writeFileSync("CHANGELOG.md", "- Prices always have two digits of cents.\n");
else edit("src/price.mjs", "$12.50", () => "$12.05");
