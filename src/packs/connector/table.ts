import { entry } from "../../operations/entry.ts";

export const CONNECTOR = {
  connectorStart: entry("connector start", () => import("./start.ts").then((module) => module.connectorStart)),
  connectorWrite: entry("connector write", () => import("./write.ts").then((module) => module.connectorWrite)),
  connectorShow: entry("connector show", () => import("./show.ts").then((module) => module.connectorShow)),
  connectorStop: entry("connector stop", () => import("./stop.ts").then((module) => module.connectorStop)),
};
