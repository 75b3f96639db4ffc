import { entry } from "../../operations/entry.ts";

export const ISSUE = {
  issueFix: entry("issue fix", () => import("./fix.ts").then((module) => module.issueFix)),
  issueShow: entry("issue show", () => import("./show.ts").then((module) => module.issueShow)),
};
