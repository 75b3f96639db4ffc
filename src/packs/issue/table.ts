export const ISSUE = {};
