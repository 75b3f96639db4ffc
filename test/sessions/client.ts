import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { expect, onTestFinished } from "vitest";

/** The official client on a real `pawl mcp`. With `person`, it has a dialog, and that function sits at it. */
export async function connect(box, { flags = ["--agent", "ann"], env = {}, name = "check", person = undefined } = {}) {
  const client = new Client({ name, version: "1" }, { capabilities: person ? { elicitation: { form: {} } } : {} });
  const forms = [];
  if (person)
    client.setRequestHandler("elicitation/create", ({ params }) => {
      forms.push(params);
      return person(params, params.requestedSchema.properties.answer);
    });
  const args = [box.bin, "mcp", ...flags];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: box.project, env: { ...box.env, ...env } }),
  );
  onTestFinished(() => client.close());
  const call = async (isError, tool, input, options) => {
    const result = await client.callTool({ name: tool, arguments: input }, options);
    const { text } = result.content[0];
    expect(result.isError ?? false, text).toBe(isError);
    return text;
  };
  return {
    ...{ client, forms },
    ok: (tool, input = {}, options = undefined) => call(false, tool, input, options),
    fails: (tool, input = {}) => call(true, tool, input, undefined),
  };
}

/** Someone who reads every page, and then picks the choice that starts with these words. */
export const picks = (words) => (_, question) => {
  const choice = question.default ?? question.oneOf.find(({ title }) => title.startsWith(words)).const;
  return { action: "accept", content: { answer: choice } };
};
