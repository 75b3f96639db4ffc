// A scripted explorer. Its hunches are fixed, but its evidence is what it reads and runs in the copy that it is given.
import fs from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

const { branch } = JSON.parse(fs.readFileSync(process.env.PAWL_BRIEF, "utf8"));
const load = (file) => import(pathToFileURL(resolve(file)));
const lineOf = (file, word) =>
  fs
    .readFileSync(file, "utf8")
    .split("\n")
    .find((line) => line.includes(word));
const cite = (file, word, holds, text) => ({
  file,
  quote: lineOf(file, word),
  stance: holds ? "supports" : "refutes",
  text,
});

const HUNCHES = {
  "Prices lose a cent when they are turned into cents": {
    promise: 0.8,
    async test() {
      const cents = (await load("src/prices.mjs")).toCents("19.99");
      return {
        findings: [cite("src/prices.mjs", "const toCents", cents !== 1999, `toCents turns 19.99 into ${cents}.`)],
        branches: [hunch("The till adds prices as fractions, which loses more")],
      };
    },
  },
  "The discount rounds down": {
    promise: 0.6,
    async test() {
      const cents = (await load("src/till.mjs")).withDiscount(1999, 10.01);
      const text = `1798.9 cents become ${cents}.`;
      return { findings: [cite("src/till.mjs", "const withDiscount", cents === 1798, text)] };
    },
  },
  "The price list has the wrong price": {
    promise: 0.4,
    test() {
      const price = lineOf("prices.csv", "mug").split(",")[1];
      // Models also misremember. Pawl will not find this quote, so it counts for nothing.
      const invented = { file: "prices.csv", quote: "mug,19.98", stance: "supports", text: "I recall a lower price." };
      return { findings: [cite("prices.csv", "mug", price !== "19.99", `The list says ${price}.`), invented] };
    },
  },
  "The card terminal takes a cent off": {
    promise: 0.2,
    test: () => ({
      dead_end: `No code here talks to a terminal: there is only ${fs.readdirSync("src").join(" and ")}.`,
    }),
  },
  "The till adds prices as fractions, which loses more": {
    promise: 0.5,
    async test() {
      const isWhole = [...(await load("src/prices.mjs")).priceList().values()].every(Number.isInteger);
      const text = isWhole ? "It adds whole cents." : "It adds fractions.";
      return { findings: [cite("src/till.mjs", "reduce", !isWhole, text)] };
    },
  },
};

const hunch = (text) => ({ kind: "hypothesis", text, promise: HUNCHES[text].promise });

async function survey() {
  const text = `The till charges ${(await load("src/till.mjs")).total(["mug"])} cents for the mug.`;
  return {
    branches: Object.keys(HUNCHES).slice(0, 4).map(hunch),
    findings: [
      { file: "README.md", quote: lineOf("README.md", "customer"), stance: "informs", text },
      {
        url: "https://example.com/floating-point",
        stance: "informs",
        text: "Most decimals have no exact binary form.",
      },
    ],
  };
}

const answer = await (branch.kind === "question" ? survey() : HUNCHES[branch.text].test());
fs.writeFileSync(process.env.PAWL_RESULT, JSON.stringify(answer));
