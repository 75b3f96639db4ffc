import { defineCapability } from "../capability.ts";

export const explore = defineCapability({ name: "explore", summary: "", step: () => ({}) });
