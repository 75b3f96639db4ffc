import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { expect, test } from "vitest";
import { RULE_LEADS, secretlintSpans } from "../../src/providers/secretlint.ts";
import { noise, privateKey } from "./secrets.ts";

const hex = (length) => "0123456789abcdef".repeat(4).slice(0, length);
const each = (leads, rest) => leads.split(" ").map((lead) => lead + rest);
const login = `app:${noise(12)}@db.internal.net/app`;
const account = Buffer.from(JSON.stringify({ a: noise(92) })).toString("base64");

/** Every form that a rule knows, and for some the file that it must be in. */
const FORMS = {
  aws: each("AWS_SECRET_ACCESS_KEY= secret_access_key: SecretAccessKey=", noise(40)),
  privatekey: [privateKey({ type: "pkcs8" })],
  npm: [
    `npm_${noise(36)}`,
    [`_authToken=${noise(30)}`, ".npmrc"],
    [`https://${noise(30)}:x-oauth-basic@github.com/a/b.git`, "package.json"],
  ],
  basicauth: each("http:// https:// ftp:// ftps://", login),
  slack: [
    ...each("xoxb- xoxp- xapp- xoxa- xoxo- xoxr-", `1234567890-${noise(24)}`),
    ...each(
      "https://hooks.slack.com/services/ HTTPS://HOOKS.SLACK.COM/SERVICES/",
      `T0${noise(7)}/B0${noise(7)}/${noise(24)}`,
    ),
  ],
  sendgrid: [`SG.${noise(22)}.${noise(43)}`],
  shopify: each("shppa_ shpca_ shpat_ shpss_", hex(32)),
  github: [...each("ghp_ gho_ ghu_ ghs_ ghr_", noise(36)), `github_pat_${noise(82)}`],
  gitlab: [`glpat-${noise(20)}`],
  grafana: [`glc_${noise(40)}`, `glsa_${noise(32)}_${hex(8)}`],
  openai: [
    `sk-${noise(20)}T3BlbkFJ${noise(20)}`,
    ...each("sk-proj- sk-svcacct- sk-admin-", `${noise(74)}T3BlbkFJ${noise(74)}`),
  ],
  anthropic: [`sk-ant-api03-${noise(93)}AA`],
  groq: [`gsk_${noise(52)}`],
  huggingface: [`hf_${noise(99).replace(/\d/g, "").slice(0, 34)}`],
  linear: [`lin_api_${noise(40)}`],
  notion: [`ntn_12345678901${noise(35)}`],
  "1password": [`ops_${account}`],
  "database-connection-string": each(
    "mongodb:// mongodb+srv:// mysql:// jdbc:mysql:// mysqlx:// postgres:// postgresql:// POSTGRES://",
    login,
  ),
  "hashicorp-vault": [...each("hvs. hvr.", noise(95)), `hvb.${noise(140)}`],
  vercel: each("vcp_ vci_ vca_ vcr_ vck_", noise(30)),
  databricks: [`dapi${hex(32)}`],
  docker: [`dckr_pat_${noise(27)}`],
  figma: [`figd_${noise(40)}`],
};

test("every rule of the preset has its leads, but for the one that an agent could switch the others off with", () => {
  const names = rules.map(({ meta }) => meta.id.replace("@secretlint/secretlint-rule-", ""));
  expect([...Object.keys(RULE_LEADS), "filter-comments"]).toEqual(names);
  // It goes by a file's extension, which Pawl does not pass on: the key in such a file is a private key.
  expect([...Object.keys(FORMS), "gcp"].sort()).toEqual(Object.keys(RULE_LEADS).sort());
});

test.each(Object.entries(FORMS))("waiting for a lead hides no form of %s", (rule, forms) => {
  for (const [text, file] of forms.map((form) => [form].flat())) {
    expect(secretlintSpans(` ${text} `, file), text.slice(0, 20)).toContainEqual(expect.objectContaining({ rule }));
  }
});
