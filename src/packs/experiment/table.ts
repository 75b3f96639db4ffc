import { entry } from "../../operations/entry.ts";

export const EXPERIMENT = {
  experimentStart: entry("experiment start", async () => (await import("./start.ts")).experimentStart),
  experimentShow: entry("experiment show", async () => (await import("./show.ts")).experimentShow),
  experimentAdd: entry("experiment add", async () => (await import("./add.ts")).experimentAdd),
};
