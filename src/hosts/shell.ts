import { join } from "node:path";
import type { HostReport } from "../kernel/host-report.ts";
import { shellWord } from "../kernel/text.ts";
import { shell } from "../providers/run-process.ts";
import type { Host, HostJob } from "./host.ts";
import { crashedEnd, launch, stoppedEnd } from "./launch.ts";
import { NOT_IN_WORKTREE } from "./names.ts";
import { RESULT_FILE, takeResultFile } from "./result-file.ts";

/** Any program as an agent. Exit 0 with no result file claims that the todo is done, and answers no schema. */
export const shellHost: Host = {
  reportsCost: true,
  answersInFile: true,
  hasTools: true,
  async run(job: HostJob): Promise<HostReport> {
    const { program, model, args } = job.settings;
    const launched = await launch(job, {
      argv: shell([program, ...args.map(shellWord)].join(" ")),
      env: { PAWL_RESULT: join(job.folder, RESULT_FILE), ...(model === null ? {} : { PAWL_MODEL: model }) },
    });
    const { end, ...told } = await takeResultFile(job.folder, job.env, job);
    const exited = launched.exitCode === 0 ? end : crashedEnd(launched, NOT_IN_WORKTREE);
    return { end: stoppedEnd(job, launched) ?? exited, ...told, denied: [] };
  },
};
