import { entry } from "../../operations/entry.ts";

export const EXPLORE = {
  exploreStart: entry("explore start", () => import("./start.ts").then((module) => module.exploreStart)),
  exploreShow: entry("explore show", () => import("./read.ts").then((module) => module.exploreShow)),
  exploreReport: entry("explore report", () => import("./read.ts").then((module) => module.exploreReport)),
  exploreExport: entry("explore export", () => import("./read.ts").then((module) => module.exploreExport)),
  exploreAdd: entry("explore add", () => import("./steer.ts").then((module) => module.exploreAdd)),
  explorePrune: entry("explore prune", () => import("./steer.ts").then((module) => module.explorePrune)),
  exploreSet: entry("explore set", () => import("./steer.ts").then((module) => module.exploreSet)),
};
