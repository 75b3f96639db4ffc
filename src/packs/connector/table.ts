export const CONNECTOR = {};
