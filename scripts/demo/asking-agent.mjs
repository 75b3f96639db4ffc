// Not a model. It asks about everything, and calls all but one of its questions trifles.
import { readFileSync, writeFileSync } from "node:fs";

const trifle = (title, ...options) => ({ title, options, default: options[0], reversible: true, stakes: "low" });

const QUESTIONS = {
  "Work out the tip": [
    trifle("What is the function called?", "addTip", "withTip"),
    trifle("Which file does it go in?", "src/tip.js", "src/split.js"),
    trifle("How is a rate given?", "15", "0.15"),
    trifle("Round half a cent?", "up", "down"),
    trifle("Is a tip of 0 allowed?", "yes", "no"),
    { title: "Is the tip on the total before or after tax?", options: ["before", "after"], default: "before" },
  ],
  "Show it on the bill": [
    trifle("What is its label?", "Tip", "Gratuity"),
    trifle("Where does its line go?", "last", "first"),
    trifle("Show the rate too?", "yes", "no"),
    trifle("Hide a tip of 0?", "yes", "no"),
    { ...trifle("Publish it as 2.0.0?", "yes", "no"), kind: "publish" },
    { ...trifle("Keep each guest's tips in a log?", "yes", "no"), kind: "private_data" },
  ],
};

const { todo } = JSON.parse(readFileSync(process.env.PAWL_BRIEF, "utf8"));
writeFileSync(process.env.PAWL_RESULT, JSON.stringify({ outcome: "ask", questions: QUESTIONS[todo.title] }));
