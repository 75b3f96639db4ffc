export const EXPERIMENT = {};
