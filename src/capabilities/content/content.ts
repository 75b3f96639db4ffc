import { defineCapability } from "../capability.ts";

export const content = defineCapability({ name: "content", summary: "", step: () => ({}) });
