import { type Span, spanOf } from "./secrets.ts";

/** Stand-ins, the accounts of images and CI, and pages of a site. None of them names a person. */
const NOBODY = new RegExp(
  `^(${[
    "(my|your|some|test|app|ec2|dev)?[-_]?(user|name|username)\\d*|me|you|someone|somebody|example|foo|bar|baz|test|demo|x+",
    "root|runner|runneradmin|admin|administrator|ubuntu|debian|node|app|vscode|codespace|circleci|travis|jenkins|git",
    "linuxbrew|vagrant|docker|jovyan|gradle|nonroot|deploy|builder|build|ci|dev|pi|www|site|postgres|web_user",
    "nextjs|nodejs|airflow|worker|nginx|service|container|sandbox",
    "shared|public|default|guest|all|index|about|dashboard|settings|profile|feed|login|search|api|v\\d+|new|edit|list",
    "assets|static|images|img|css|js|components|pages|views",
  ].join("|")})$`,
  "i",
);

const NAME = "([\\p{L}_][\\p{L}\\d_.-]{0,63})";
const HOME_PATH = `/(?:home|Users)/${NAME}/|:(?:\\\\{1,4}|/)[Uu]sers(?:\\\\{1,4}|/)${NAME}`;

/** What comes before a path that starts at the root of a disk, and before a drive's colon. */
const ROOT = /(?:^|[^\w./@~*})\]-]|\\[nrt]|file:\/\/|\s-[A-Z]|(?:^|\n)-|\/mnt\/[a-z]|(?<!\w)\/[a-z])$/;
const DRIVE = /(?:^|\W|\\[nrt])[A-Za-z]$/;
const ROUTE =
  /(?:\b(?:href|to|action|url|route)\s*[=:]\s*\{?|\b(?:get|post|put|patch|delete|route|use|fetch|navigate|redirect|goto|visit|router\.\w+|\w*Mapping)\(\s*)["'`]$|\b(?:GET|POST|PUT|PATCH|DELETE) $|#$|\bWORKDIR +$/i;

/** Paths into someone's home folder. `home` is the user's own, wherever it is. */
export function homePaths(text: string, home = ""): Span[] {
  const before = (index: number): string => text.slice(Math.max(0, index - 40), index);
  const spans: Span[] = [];
  // A search for the letters of every script is slow to compile, and most texts need none.
  const mayHavePath = text.includes("/home/") || text.includes("sers");
  for (const match of mayHavePath ? text.matchAll(new RegExp(HOME_PATH, "gu")) : []) {
    const [lead, [, posix, windows = ""]] = [before(match.index), match];
    const isPath = posix ? ROOT.test(lead) && !ROUTE.test(lead) : DRIVE.test(lead);
    if (isPath && !NOBODY.test(posix ?? windows.replace(/\.+$/, ""))) spans.push(spanOf(match, "home-path"));
  }
  const [, own, name = ""] = /^(\/.+\/([^/]+))\/?$/.exec(home) ?? [];
  if (!own || !text.includes(own) || NOBODY.test(name)) return spans;
  for (let start = text.indexOf(own); start >= 0; start = text.indexOf(own, start + 1)) {
    const end = start + own.length;
    if (ROOT.test(before(start)) && !/[\w-]/.test(text[end] ?? "")) spans.push({ start, end, rule: "home-path" });
  }
  return spans;
}
