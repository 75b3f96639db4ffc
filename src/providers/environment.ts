import { join } from "node:path";
import { readText } from "./files.ts";

export type Env = Record<string, string | undefined>;

/** The store's URL, and what would tie a child to the repository, turn, test run or npm script that Pawl is in. */
const NEVER_PASSED = [
  /^PAWL_(DATABASE_URL|AGENT|TURN|ROLE|BRIEF|RESULT)$/,
  /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|PREFIX|NAMESPACE)$/,
  /^(NODE_TEST_CONTEXT|INIT_CWD|OLDPWD|PWD|npm_config_local_prefix|npm_package_.*|npm_lifecycle_.*)$/,
];

const VENDORS =
  "ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|GOOGLE_GENERATIVE_AI|DEEPSEEK|DASHSCOPE|QWEN|MOONSHOT|KIMI|ZHIPU|ZHIPUAI|" +
  "MINIMAX|OPENROUTER|MISTRAL|GROQ|XAI|COHERE|TOGETHER|FIREWORKS|PERPLEXITY|CURSOR|OLLAMA|OPENCODE";

const OF_A_VENDOR = new RegExp(`(^|_)(${VENDORS})_`);

function isModelKey(name: string): boolean {
  const isOthers = ["PAWL_API_KEY", "GOOGLE_API_KEY", "AWS_BEARER_TOKEN_BEDROCK"].includes(name);
  return isOthers || (/_(KEY|TOKEN|SECRET|HEADERS)$/.test(name) && OF_A_VENDOR.test(name));
}

function without(env: Env, isDropped: (name: string) => boolean): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isDropped(name)));
}

/** For everything that Pawl starts. `withheld` names more variables to leave out. */
export function childEnv(env: Env, withheld: readonly string[] = []): Env {
  return without(env, (name) => withheld.includes(name) || NEVER_PASSED.some((pattern) => pattern.test(name)));
}

export function codexSettings(env: Env): string {
  return readText(join(env.CODEX_HOME || join(env.HOME ?? "", ".codex"), "config.toml")) ?? "";
}

/** The variables that hold a model's key: the well-known ones, and any that Codex's settings name. */
export function modelKeyNames(env: Env): string[] {
  const named = Array.from(codexSettings(env).matchAll(/\benv_key\s*=\s*["'](\w+)["']/g), (match) => match[1]);
  return Object.keys(env).filter((name) => isModelKey(name) || named.includes(name));
}

/** For checks and setup, which run the agent's code. */
export function checkEnv(env: Env, withheld: readonly string[] = []): Env {
  return childEnv(env, [...modelKeyNames(env), ...withheld]);
}
