import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { loadHost } from "../../src/hosts/load-host.ts";
import { testNeeding } from "../support/needs.ts";
import { CHECK, MEND, Sandbox, WRONG_ANSWER } from "../support/sandbox.ts";
import { ScriptedModel } from "./scripted-model.ts";

export const CLIS = ["claude", "codex"] as const;
export const KEY = "dummy-model-key";
export const DONE = { answer: { outcome: "done", summary: "Mended it." } };
export const FIX = { run: MEND };

export const http = (status, type, message, headers = {}, more = {}) => ({
  status,
  error: { type, code: type, message, ...more },
  headers,
});

export const binaryOf = (cli) => join(import.meta.dirname, "clis/node_modules/.bin", cli);

export const testWith = (cli) => testNeeding(`${cli} (npm ci --prefix test/hosts/clis)`, existsSync(binaryOf(cli)));

const codexSettings = (url, provider) => `model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
model_providers.scripted = { ${provider} name = "scripted", base_url = "${url}/v1", env_key = "SCRIPTED_PASS", wire_api = "responses" }
`;

/** Its owner allows everything, which must not keep it from asking Pawl. */
const opencodeSettings = (url) => ({
  model: "anthropic/house-model",
  share: "disabled",
  permission: "allow",
  provider: {
    anthropic: {
      options: { baseURL: `${url}/v1`, apiKey: KEY },
      models: { "house-model": {}, "priced-model": { cost: { input: 1, output: 10 } } },
    },
  },
});

const OPENCODE_OFFLINE = {
  OPENCODE_DISABLE_AUTOUPDATE: "1",
  OPENCODE_DISABLE_MODELS_FETCH: "1",
  OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
  OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
  npm_config_offline: "true",
};

/** A sandbox whose only agent CLI is the pinned one, which knows no model but the scripted one. */
export async function realHost(
  cli,
  { files = {}, check = CHECK, dataFolder = "data", codexConfig = "", provider = "" } = {},
) {
  const model = new ScriptedModel();
  const url = await model.listen();
  const claudeEnv = {
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: KEY,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  };
  const box = new Sandbox(
    { ...WRONG_ANSWER, ...files },
    { env: { claude: claudeEnv, codex: { SCRIPTED_PASS: KEY }, opencode: OPENCODE_OFFLINE }[cli] },
  );
  box.env.PAWL_HOME = join(box.root, dataFolder);
  box.env.TMPDIR = join(box.write("../tmp/.keep", ""), "..");
  box.write("../home/.codex/config.toml", codexSettings(url, provider) + codexConfig);
  if (cli === "opencode") {
    box.write("../home/.config/opencode/opencode.json", JSON.stringify(opencodeSettings(url)));
    box.env.XDG_CACHE_HOME = join(box.root, "cache");
  }
  symlinkSync(binaryOf(cli), join(box.root, "bin", cli));

  const command = ["run", "Mend the answer", "--id", "g", "--check", check, "--host", cli];
  return { box, model, url, command, run: (code, ...flags) => box.exits(code, ...command, ...flags) };
}

/** One turn of a host in the sandbox's project, with no runner around it. The turn's folder is `../turn`. */
export async function turnOf(cli, box, { program = binaryOf(cli), model = null, ...job } = {}) {
  const folder = join(box.root, "turn");
  mkdirSync(folder, { recursive: true });
  return (await loadHost(cli)).run({
    ...{ turn: "t", role: "work", worktree: box.project, folder, prompt: "Mend it.", briefFile: "", web: false },
    ...{ commands: [], budgetUsd: null, settings: { program, model, args: [] }, env: box.env, timeoutMs: 110_000 },
    ...{ home: box.env.PAWL_HOME, signal: new AbortController().signal, onActivity: () => {} },
    ...job,
  });
}
