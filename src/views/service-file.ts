import { withEntities } from "./plain.ts";

/** What a service manager needs to keep a runner going. */
export interface ServiceSpec {
  argv: string[];
  env: Record<string, string>;
  /** Optional, and the only place for secrets. */
  envFile: string;
  /** For a manager that keeps no log of its own. */
  logFile: string;
}

/** A file without this line is someone else's. */
export const SERVICE_MARK = "Written by pawl service, which may write it again. Remove this line to make it yours.";

export const LAUNCHD_LABEL = "pawl.runner";

const RESTART_SECONDS = 30;

/** Time for the runner to end its hosts and save their edits. */
const STOP_SECONDS = 90;

/** systemd expands `%` inside quotes too, and reads C's escapes there. */
function unitWord(word: string): string {
  return (/^[\w@+=:,./-]+$/.test(word) ? word : JSON.stringify(word)).replaceAll("%", "%%");
}

export function systemdUnit({ argv, env, envFile }: ServiceSpec): string {
  // systemd takes no program whose own path has one of these.
  const words = /["'\\$]/.test(argv[0] ?? "") ? ["/usr/bin/env", ...argv] : argv;
  const variables = Object.entries(env).map(([name, value]) => `Environment=${unitWord(`${name}=${value}`)}`);
  return `# ${SERVICE_MARK}
[Unit]
Description=Pawl runner
StartLimitIntervalSec=0

[Service]
ExecStart=${words.map((word) => unitWord(word.split("$").join("$$"))).join(" ")}
${variables.join("\n")}
EnvironmentFile=-${envFile.replace(/[\\*?[]/g, "\\$&").replaceAll("%", "%%")}
Restart=on-failure
RestartSec=${RESTART_SECONDS}
# Only the runner gets SIGTERM. It ends its hosts, saves their edits and exits 3.
KillMode=mixed
TimeoutStopSec=${STOP_SECONDS}
SuccessExitStatus=3
# A check that runs out of memory fails alone.
OOMPolicy=continue

[Install]
WantedBy=default.target
`;
}

type Plist = string | number | boolean | Plist[] | { [key: string]: Plist };

function plistLines(value: Plist): string[] {
  const within = (tag: string, rows: string[]): string[] => [`<${tag}>`, ...rows.map((row) => `  ${row}`), `</${tag}>`];
  if (typeof value === "boolean") return [`<${value}/>`];
  if (typeof value === "number") return [`<integer>${value}</integer>`];
  if (typeof value === "string") return [`<string>${withEntities(value)}</string>`];
  if (Array.isArray(value)) return within("array", value.flatMap(plistLines));
  const entries = Object.entries(value).flatMap(([key, each]) => [`<key>${key}</key>`, ...plistLines(each)]);
  return within("dict", entries);
}

export function launchdAgent({ argv, env, envFile, logFile }: ServiceSpec): string {
  const agent = {
    Label: LAUNCHD_LABEL,
    // Otherwise the next login would start it unasked. `launchctl enable` overrides this.
    Disabled: true,
    // launchd reads no environment file, so a shell does, and then becomes the runner.
    ProgramArguments: ["/bin/sh", "-c", 'set -a; [ ! -f "$0" ] || . "$0"; exec "$@"', envFile, ...argv],
    EnvironmentVariables: env,
    RunAtLoad: true,
    KeepAlive: { SuccessfulExit: false },
    ThrottleInterval: RESTART_SECONDS,
    ExitTimeOut: STOP_SECONDS,
    StandardOutPath: logFile,
    StandardErrorPath: logFile,
  };
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- ${SERVICE_MARK} -->
<plist version="1.0">
${plistLines(agent).join("\n")}
</plist>
`;
}
