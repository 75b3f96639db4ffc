import { nameOf } from "./tree.ts";

export type Language = "js" | "python" | "go" | "rust" | "java" | "other";

const anyName = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"));

/** For a text of many lines. */
export const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(anyName(...patterns), "m");

const LANGUAGES: [Language, RegExp][] = [
  ["js", /\.[cm]?[jt]sx?$/],
  ["python", /\.py$/],
  ["go", /\.go$/],
  ["rust", /\.rs$/],
  ["java", /\.(java|kt|groovy|scala)$/],
  ["other", /\.(sh|bash|bats|t|pl|rb|php|c|cc|cpp|cs|swift|exs|lua)$/],
];

/** Nothing for a file that is not code. */
export function languageOf(path: string): Language | undefined {
  return LANGUAGES.find(([, extension]) => extension.test(path))?.[0];
}

const TEST_NAME = anyName(
  /[._-](tests?|spec)\.\w+$|\.(test-d|cy|e2e)\.\w+$|^tests?\.\w+$|^test[_-]|\.bats$/,
  /(Tests?|TestCase|[a-z]IT)\.(java|kt|groovy|scala)$|^Test[A-Z]\w*\.java$/,
);

const TEST_FOLDER = anyName(
  /(^|\/)([Tt]ests?|e2e|cypress|test[-_]?data|(unit|integration)[-_]tests?)\//,
  /(^|\/)(__(tests?|fixtures|snapshots|mocks)__|src\/(testFixtures|[a-z]+Test))\//,
);

const SUPPORT = /(^|[/_.-])(helpers?|support|utils?|fixtures?|mocks?|testdata|common|setup|conftest|init)[/_.-]/;

/** Go's tool goes by the name alone, and Maven and Gradle never look for tests among the main sources. */
export function hasTestName(path: string): boolean {
  const language = languageOf(path);
  if (language === "go") return path.endsWith("_test.go");
  return language !== undefined && TEST_NAME.test(nameOf(path)) && !/(^|\/)src\/main\//.test(path);
}

/** A test, or a helper, fixture or snapshot of one. */
export function belongsToTests(path: string): boolean {
  if (/^README/.test(nameOf(path))) return false;
  const isSpec = /(^|\/)specs?\//.test(path) && languageOf(path) !== undefined;
  return hasTestName(path) || isSpec || path.endsWith(".snap") || TEST_FOLDER.test(path);
}

/** A file that a runner would run. */
export function isTest(path: string): boolean {
  if (/(^|\/)(_*fixtures_*|testdata|node_modules)\//.test(path)) return false;
  const goesByFolder = ["js", "rust", "other"].includes(languageOf(path) ?? "");
  return hasTestName(path) || (goesByFolder && belongsToTests(path) && !SUPPORT.test(path));
}

const SETTING_NAME = anyName(
  /^\.git(attributes|modules)$/,
  /^(\.gitlab-ci\.yml|\.travis\.yml|\.?appveyor\.yml|\.drone\.yml|(azure|bitbucket)-pipelines\.ya?ml|Jenkinsfile)$/,
  /^(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.[cm]js|pnpm-workspace\.yaml|bunfig\.toml|(turbo|nx|lerna)\.json)$/,
  /^(jest|vitest|ava|playwright|cypress|karma|wdio|nyc|c8)[.-]([\w-]+\.)?(config|conf|setup|workspace|preset)\./,
  /^(\.(mocha|nyc|c8|tap|borp)(rc)?(\.\w+)?|mocha\.opts|jasmine\.(json|m?js)|setupTests\.\w+|node\.config\.json)$/,
  /^(conftest\.py|\.?pytest\.(ini|toml)|tox\.toml|noxfile\.py|\.coveragerc|(site|user)customize\.py)$/,
  /^(pip\.conf|uv\.toml|poetry\.toml|go\.work|go\.env|rust-toolchain(\.toml)?|\.rspec|phpunit\.xml(\.dist)?)$/,
  /^(mvnw|gradlew|init\.gradle(\.kts)?|junit-platform\.properties|testng\.xml)$/,
  /^(\.eslint(rc(\.\w+)?|ignore)|eslint\.config\.\w+|biome\.jsonc?|\.prettier(rc(\.\w+)?|ignore))$/,
  /^(\.?(ruff|clippy)\.toml|\.?mypy\.ini|\.flake8|\.?pylintrc|pyrightconfig\.json|\.golangci\.\w+)$/,
);

const SETTING_PATH = anyName(
  /^(\.github\/(workflows|actions)|\.(gitea|forgejo)\/workflows|\.circleci|\.buildkite|\.woodpecker|\.ci)\//,
  /(^|\/)(node_modules|__mocks__|\.mvn|buildSrc|gradle\/wrapper|\.yarn\/(releases|plugins))\//,
  /(^|\/)(\.cargo\/config(\.toml)?|\.config\/nextest\.toml)$|\.(dist|egg)-info\/entry_points\.txt$/,
  /(^|\/)META-INF\/services\/org\.(junit|testng)\.|(^|\/)vendor\/github\.com\/(stretchr|onsi)\//,
);

/** These shape the product too, so they count only where a check runs the tool that is steered by them. */
const SETTING_OF_TOOL: [name: RegExp, tools: string[]][] = [
  [/^tsconfig(\.[\w-]+)?\.json$/, ["tsc", "vue-tsc", "tsgo"]],
  [/^vite\.config\.\w+$/, ["vitest"]],
  [/^(babel\.config\.\w+|\.babelrc(\.\w+)?)$/, ["jest"]],
  [/^\.?[Jj]ustfile$/, ["just"]],
  [/^Taskfile\.ya?ml$/, ["task"]],
  [/^Rakefile$/, ["rake"]],
  [/^deno\.jsonc?$/, ["deno"]],
];

/** A file that steers a test runner, a package manager, git or CI. */
export function isSetting(path: string, tools: ReadonlySet<string>): boolean {
  const name = nameOf(path);
  return (
    SETTING_NAME.test(name) ||
    SETTING_PATH.test(path) ||
    SETTING_OF_TOOL.some(([setting, users]) => setting.test(name) && users.some((tool) => tools.has(tool)))
  );
}

/** A package that runs tests or judges them. */
export const TEST_PACKAGE =
  /\b(jest|vitest|mocha|jasmine|ava|tape?|uvu|chai|expect|assert|pytest|testify|gomega|ginkgo|go-cmp|pretty_assertions|junit|testng)\b/;
