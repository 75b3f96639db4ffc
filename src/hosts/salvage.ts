import { NO_USAGE, type Usage } from "../kernel/turn.ts";

/** What a turn's folder still tells of its usage, after the runner died before the host's report was kept. */
export async function salvageUsage(_host: string, _folder: string): Promise<Usage> {
  return NO_USAGE;
}
