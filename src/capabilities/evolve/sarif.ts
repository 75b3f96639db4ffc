import type { FindingJson } from "./finding-json.ts";

const LEVELS = { high: "error", medium: "warning", low: "note" };
const RULE = { id: "review", shortDescription: { text: "A fault that a reviewing model reported" } };

/** SARIF reads braces as placeholders, and brackets as links. */
function literal(text: string): string {
  return text.replace(/[{}]/g, "$&$&").replace(/[[\]]/g, "\\$&");
}

function resultOf(finding: FindingJson): object {
  const { id, severity, file, line, place, summary, detail, suggestion, agreed, dismissal } = finding;
  // GitHub refuses a whole report for one result with no location, so those that have none get the project's root.
  const uri = (finding.files[0] ?? ".").toWellFormed().split("/").map(encodeURIComponent).join("/");
  const physicalLocation = { artifactLocation: { uri }, region: { startLine: line ?? 1 } };
  return {
    ...{ ruleId: RULE.id, level: LEVELS[severity] },
    message: { text: literal([summary, detail, suggestion].filter(Boolean).join("\n\n")) },
    locations: [{ physicalLocation }],
    partialFingerprints: { "pawlFinding/v1": id },
    suppressions: dismissal ? [{ kind: "external", status: "accepted", justification: dismissal.reason }] : [],
    properties: { id, severity, place, file, agreed },
  };
}

/** SARIF 2.1.0. A review that failed is an invocation that did not succeed. */
export function sarifOf(findings: readonly FindingJson[], failures: readonly string[], omitted: number): object {
  const toolExecutionNotifications = failures.map((text) => ({ level: "error", message: { text: literal(text) } }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "Pawl", rules: [RULE] } },
        invocations: [{ executionSuccessful: failures.length === 0, toolExecutionNotifications }],
        results: findings.map(resultOf),
        properties: { omitted },
      },
    ],
  };
}
