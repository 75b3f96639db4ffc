import { entry } from "../../operations/entry.ts";

export const CONTENT = {
  contentStart: entry("content start", () => import("./start.ts").then((module) => module.contentStart)),
  contentShow: entry("content show", () => import("./show.ts").then((module) => module.contentShow)),
  contentEdit: entry("content edit", () => import("./edit.ts").then((module) => module.contentEdit)),
};
