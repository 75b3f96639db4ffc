import type { ErrandBrief } from "../../views/briefs/errand-brief.ts";
import { defineCapability, type Provider } from "../capability.ts";
import { briefOf, readAnswer } from "./briefs.ts";
import { panelsOf } from "./panels.ts";
import type { Piece, PieceView, Task } from "./piece.ts";
import { find, page } from "./providers.ts";
import { hear, step } from "./step.ts";

export const content = defineCapability<Piece, Task>({
  name: "content",
  summary: "Take sources to a reviewed text, and publish it once you approve",
  step,
  hear,
  brief: (task: Task, { data }: PieceView): ErrandBrief => briefOf(task, data),
  read: readAnswer,
  show: panelsOf,
  providers: { page, find: find as Provider },
});
