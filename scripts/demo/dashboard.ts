import { once } from "node:events";
import { Crew } from "./crew.ts";
import { cents, evolve, expiry, LINKS } from "./dashboard-goals.ts";
import { env, PAWL } from "./stage.ts";

/** What opening a browser needs. It is a list of what may pass, so that no key or setting of the user's does. */
const DESKTOP =
  /^(HOME|USER|LOGNAME|TMPDIR|TZ|LANG|LANGUAGE|LC_\w+|BROWSER|DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_\w+|DBUS_SESSION_BUS_ADDRESS|DESKTOP_SESSION|KDE_SESSION_VERSION|WSL_DISTRO_NAME|WSL_INTEROP)$/;

export async function dashboard(args: string[]): Promise<void> {
  // With --json, stdout is the dashboard's alone.
  const say = args.includes("--json") ? console.error : console.log;
  const crew = new Crew();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => void crew.stop());

  try {
    say("Three small projects get a goal each. The agents are scripted, not models, and the script makes up their");
    say("tokens and costs. All else is the real Pawl: git, the store and the checks.\n");
    await cents(crew);
    say('  cents   bill-splitter  done, after a false "done" and a weakened test; ready to land');
    await evolve(crew);
    say("  evolve  shop           done, with three faults fixed and four rounds of review");
    await expiry(crew);
    say("  expiry  shortlink      under way: a turn is running, and three decisions wait for you");
    say("\nAnswer them on the page, and the work goes on. Ctrl-C ends the demo and removes its files.\n");

    const desktop = Object.fromEntries(Object.entries(process.env).filter(([name]) => DESKTOP.test(name)));
    const page = crew.spawn([PAWL, "dashboard", ...args], {
      cwd: LINKS,
      env: { ...env, ...desktop },
      stdio: "inherit",
    });
    const [status] = await once(page, "exit");
    process.exitCode = status ?? (crew.stopped ? 0 : 1);
  } catch (error) {
    if (!crew.stopped) throw error;
  } finally {
    await crew.stop();
  }
}
