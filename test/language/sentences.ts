import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/** Files whose plain literals reach no error, reason or gate. A t`…` or a t.count in them still needs its entry. */
const ENGLISH_FILES = [
  /^(attention|table)\.ts$/,
  /^cli\/(help|launcher|progress-display)\./,
  /^views\/(?!gate-json)/,
  /^(mcp|hooks)\//,
  /^(operations\/request\/requestable|server\/routes)\./,
  /^operations\/(upkeep\/(doctor|gc|service-managers|check-\w+)|config\/settings)\./,
  /^kernel\/(attention-items|leaks\/(exemptions|secrets)|memory\/terms|receipt|spec\/vague|protection\/reach)\./,
  /^providers\/(project-guess|project-summary|git\/worktree)\./,
  /^formats\/candidate\./,
  /^(formats|operations)\/install\/(layout|obstacles|record|texts)\./,
  /^capabilities\/evolve\/(briefs|dismissal-notes|fault-kinds|finding-text|features|review-text|reviewers|sarif|summary)\./,
  /^capabilities\/\w+\/(briefs|report)\./,
  /^packs\/\w+\/table\./,
  /^runner\/gather-brief\./,
  /^store\/(browse|formats\/|gates|migrations|outbox|reader|search|spending)/,
];

/** Properties that hold help, or what a command prints when it succeeds. */
const ENGLISH_PROPERTIES = ["summary", "example", "text", "help"];

/** Commands, commit subjects and SQL. A sentence that starts like one ends in a full stop. */
const CODE = /^(pawl|git(?! .* failed)|npm|chore:|select|pragma|begin|set local|show) (?!.*\.$)/;

export interface Sentence {
  /** The template, with its holes numbered. */
  key: string;
  file: string;
  /** The source of each hole. */
  holes: string[];
  /** It is looked up by t`…` or `t.count`, and not recognised by `t.known`. */
  isExact: boolean;
  /** False for a literal that may have an entry, and need not. */
  isNeeded: boolean;
}

const calleeOf = (node: ts.Node) => (ts.isCallExpression(node) ? node.expression.getText() : "");
const isTranslator = (name: string) => /(^|\.)t$/.test(name);

/** Literals that are added together are one template. */
function partsOf(node: ts.Node): (string | ts.Node)[] | undefined {
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isTemplateExpression(node))
    return [node.head.text, ...node.templateSpans.flatMap((span) => [span.expression, span.literal.text])];
  if (!ts.isBinaryExpression(node) || node.operatorToken.kind !== ts.SyntaxKind.PlusToken) return undefined;
  const [left, right] = [partsOf(node.left), partsOf(node.right)];
  return left && right && [...left, ...right];
}

/** Only a field that must be given shows its help in an error. */
function isOptionalHelp(node: ts.Node): boolean {
  const { parent } = node;
  if (!ts.isCallExpression(parent) || parent.arguments.indexOf(node as ts.Expression) > 1) return false;
  return ts.findAncestor(parent, (call) => /^(optional|repeated|toggle)$/.test(calleeOf(call))) !== undefined;
}

function isEnglishOnly(node: ts.Node): boolean {
  const isPlace = (outer: ts.Node) =>
    (ts.isPropertyAssignment(outer) || ts.isMethodDeclaration(outer)) &&
    ENGLISH_PROPERTIES.includes(outer.name.getText());
  return isOptionalHelp(node) || ts.findAncestor(node, isPlace) !== undefined;
}

function sentencesOf(folder: string, file: string): Sentence[] {
  const found: Sentence[] = [];
  const isEnglishFile = ENGLISH_FILES.some((pattern) => pattern.test(file));
  const visit = (node: ts.Node): void => {
    if (ts.isImportDeclaration(node) || ts.isTypeNode(node)) return;
    if (ts.isCallExpression(node) && /(^|\.)count$/.test(calleeOf(node))) {
      const [amount, ...nouns] = node.arguments;
      if (nouns.length > 0 && nouns.every(ts.isStringLiteralLike)) {
        const [one, many = `${one}s`] = nouns.map((noun) => noun.text);
        const isExact = isTranslator(calleeOf(node).replace(/\.count$/, ""));
        const isNeeded = isExact || !(isEnglishFile || isEnglishOnly(node));
        found.push({ key: `{0} ${many}`, file, holes: [amount.getText()], isExact, isNeeded });
        // `t.count` looks up the plural alone, but stored text may hold either.
        found.push({ key: `{0} ${one}`, file, holes: [amount.getText()], isExact, isNeeded: isNeeded && !isExact });
        visit(amount);
        return;
      }
    }
    const parts = partsOf(node);
    if (!parts) return void ts.forEachChild(node, visit);
    const holes = parts.filter((part) => typeof part !== "string");
    const key = parts.map((part) => (typeof part === "string" ? part : `{${holes.indexOf(part)}}`)).join("");
    const isTagged = ts.isTaggedTemplateExpression(node.parent) && isTranslator(node.parent.tag.getText());
    const isProse = /\s/.test(key.trim()) && /(^|[\s(}])[A-Za-z][a-z]+([\s.,:;?)]|$)/.test(key) && !CODE.test(key);
    const isNeeded = isTagged || (isProse && !isEnglishFile && !isEnglishOnly(node));
    found.push({ key, file, holes: holes.map((hole) => hole.getText()), isExact: isTagged, isNeeded });
    holes.forEach(visit);
  };
  visit(ts.createSourceFile(file, readFileSync(join(folder, file), "utf8"), ts.ScriptTarget.Latest, true));
  return found;
}

/** Every string and template in the source, or in the dashboard's page. */
export function sentences(of: "src" | "web" = "src"): Sentence[] {
  const folder = join(import.meta.dirname, "../..", of);
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((file) => /\.tsx?$/.test(file));
  return files.sort().flatMap((file) => sentencesOf(folder, file));
}
