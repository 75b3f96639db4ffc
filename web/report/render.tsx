import { renderToString } from "preact-render-to-string";
import type { ReportData } from "../../src/operations/outward/report.ts";
import { speak } from "../lib/language.ts";
import { asVisible } from "../lib/visible.ts";
import { IsReport } from "../parts/basics.tsx";
import styles from "../styles/all.css?inline";
import chinese from "../zh.json";
import { Report } from "./report.tsx";

/** Wherever the file is opened, it runs nothing and fetches nothing. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

export function render(given: ReportData): string {
  const data: ReportData = JSON.parse(JSON.stringify(given), asVisible);
  speak(data.language === "zh" ? chinese : undefined);
  return `<!doctype html>\n${renderToString(
    <html lang={data.language === "zh" ? "zh-Hans" : "en"}>
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>{`${data.goal.id} · Pawl`}</title>
        <style dangerouslySetInnerHTML={{ __html: styles }} />
      </head>
      <body>
        <IsReport.Provider value={true}>
          <Report {...data} />
        </IsReport.Provider>
      </body>
    </html>,
  )}\n`;
}
