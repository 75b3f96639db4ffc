export const EXPLORE = {};
