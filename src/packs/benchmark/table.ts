export const BENCHMARK = {};
