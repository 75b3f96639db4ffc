export const CONTENT = {};
