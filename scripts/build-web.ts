import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { brotliCompressSync } from "node:zlib";
import { build, type InlineConfig } from "vite";

/** `light-dark()` and nested rules are left as they are written, which these browsers read. */
const BROWSERS = ["chrome123", "firefox124", "safari17.5"];

const shared: InlineConfig = { configFile: false, root: "web", logLevel: "warn", publicDir: false, envDir: false };

/** The dashboard's page, and the same components for Node, which write a report. */
export async function buildWeb(): Promise<void> {
  await build({
    ...shared,
    build: {
      ...{ outDir: "../dist/web", emptyOutDir: false, target: BROWSERS, license: { fileName: "LICENSES.md" } },
      // The content security policy allows nothing inline.
      ...{ assetsInlineLimit: 0, modulePreload: { polyfill: false }, reportCompressedSize: false },
      // All that the first screen needs comes in one request.
      rolldownOptions: { output: { codeSplitting: { groups: [{ name: "first", tags: ["$initial"] }] } } },
    },
  });
  await build({
    ...shared,
    ssr: { noExternal: true },
    build: {
      ...{ ssr: "report/render.tsx", outDir: "../dist", emptyOutDir: false, minify: true, cssTarget: BROWSERS },
      license: { fileName: "report.LICENSES.md" },
      rolldownOptions: { output: { format: "cjs", entryFileNames: "report.cjs" } },
    },
  });
  for (const name of readdirSync("dist/web/assets").filter((file) => /\.(js|css)$/.test(file)))
    writeFileSync(`dist/web/assets/${name}.br`, brotliCompressSync(readFileSync(`dist/web/assets/${name}`)));
  copyFileSync("node_modules/@fontsource-variable/inter/LICENSE", "dist/web/LICENSE-Inter.txt");
}
