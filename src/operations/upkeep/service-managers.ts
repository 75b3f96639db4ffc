import { isAbsolute, join } from "node:path";
import { shellWord } from "../../kernel/text.ts";
import { homeOf } from "../../providers/data-folder.ts";
import type { Env } from "../../providers/environment.ts";
import { LAUNCHD_LABEL, launchdAgent, type ServiceSpec, systemdUnit } from "../../views/service-file.ts";

/** Where one service manager reads its file, and what the owner types to it. */
export interface Manager {
  file: string;
  /** What enabling the service adds, which would dangle once the file is gone. */
  link: string | null;
  content: string;
  commands: { start: string; linger: string | null; watch: string; stop: string };
  /** Stops a runner whose file is gone. */
  unload: string;
}

function systemd(env: Env, spec: ServiceSpec): Manager {
  const { XDG_CONFIG_HOME = "" } = env;
  const config = isAbsolute(XDG_CONFIG_HOME) ? XDG_CONFIG_HOME : join(homeOf(env), ".config");
  const ctl = "systemctl --user";
  return {
    file: join(config, "systemd/user/pawl.service"),
    link: join(config, "systemd/user/default.target.wants/pawl.service"),
    content: systemdUnit(spec),
    commands: {
      start: `${ctl} daemon-reload && ${ctl} enable pawl && ${ctl} restart pawl`,
      linger: "loginctl enable-linger",
      watch: "journalctl --user-unit pawl --follow",
      stop: `${ctl} disable --now pawl`,
    },
    unload: `${ctl} stop pawl; ${ctl} daemon-reload`,
  };
}

function launchd(env: Env, spec: ServiceSpec): Manager {
  const file = join(homeOf(env), "Library/LaunchAgents", `${LAUNCHD_LABEL}.plist`);
  const [domain, target] = ["gui/$(id -u)", `gui/$(id -u)/${LAUNCHD_LABEL}`];
  const stop = `launchctl bootout ${target}; launchctl disable ${target}`;
  return {
    file,
    link: null,
    content: launchdAgent(spec),
    commands: {
      start: `launchctl enable ${target} && launchctl bootstrap ${domain} ${shellWord(file)}`,
      linger: null,
      watch: `tail -f ${shellWord(spec.logFile)}`,
      stop,
    },
    unload: stop,
  };
}

export const MANAGERS = { systemd, launchd };
