import { defineCapability } from "../capability.ts";

export const issue = defineCapability({ name: "issue", summary: "", step: () => ({}) });
