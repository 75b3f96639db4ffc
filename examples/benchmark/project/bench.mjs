import { unique } from "./unique.mjs";

const words = Array.from({ length: 4000 }, (_, i) => `word-${(i * 7919) % 3000}`);
const start = performance.now();
unique(words);
console.log(JSON.stringify({ ms: performance.now() - start }));
