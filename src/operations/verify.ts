import { defineOperation } from "./operation.ts";

export const verify = defineOperation({
  summary: "Not built yet",
  who: "anyone",
  writes: false,
  fields: {},
  run: (): Promise<object> => Promise.reject(new Error("Not built yet.")),
  text: (): string => "",
});
