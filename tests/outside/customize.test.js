// Company editions: `bundle customize`, what `bundle inspect` says, and the installed server.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { repository } from "./support/binary.js";
import { draftInvoice } from "./support/books.js";
import { assertRefused, inspect, packStandIns, produce, readStrictly, saved } from "./support/bundle-files.js";
import { install, launchCommand, pack } from "./support/bundle.js";
import { startExtension } from "./support/desktop.js";

const SUPPORT = "IT Müller <it@example.com>, 5 $ a call";
const POLICY = "https://example.com/datenschutz";
const TOKEN = "0123456789abcdef".repeat(2);

const released = packStandIns();
const restricting = (rules) => ["--restrictions", saved("rules.toml", rules)];
const changes = [
  ...restricting('\ufeffdeny_tiers = ["external"]\r\n'),
  ...["--set", "allow_write=yes", "--set", "receipt_dirs=${DOCUMENTS}/Belege", "--set", "receipt_dirs=D:\\Scans"],
  ...["--set", "language=de", "--support", SUPPORT, "--privacy-policy", POLICY],
];
const edition = produce("customize", released, ...changes);

function mcpb(...args) {
  const { status, stdout, stderr } = spawnSync(join(repository, "tests/outside/node_modules/.bin/mcpb"), args);
  assert.equal(status, 0, `${stdout}${stderr}`);
}

test("an edition passes mcpb validate, and the host hands over its changes", async () => {
  const extension = await install(edition);
  mcpb("validate", join(extension.folder, "manifest.json"));
  const { args } = await launchCommand(extension);
  const binding = ["--restrictions", `${extension.folder}/restrictions/1.toml`];
  assert.deepEqual(args.slice(1, 5), ["extension", ...binding, `--support=${SUPPORT}`]);
  assert.ok(args.includes("--allow-write=true") && args.includes("--language=de"));
  assert.deepEqual(args.slice(-3), ["--receipt-dirs", "${DOCUMENTS}/Belege", "D:\\Scans"]);

  assert.deepEqual(extension.manifest.privacy_policies, ["https://sevdesk.de/datenschutz/", POLICY]);
  const { args: shellArgs, platform_overrides } = extension.manifest.server.mcp_config;
  assert.deepEqual(platform_overrides.win32.args, shellArgs.slice(1));
  const german = JSON.parse(readFileSync(join(extension.folder, "mcpb-resources/de-DE.json")));
  for (const texts of [extension.manifest, german]) assert.match(texts.long_description, /Support: IT Müller \\<it@/);
});

test("executables keep their bytes and modes, and the result is reproducible", async () => {
  const [before, after] = [await readStrictly(released), await readStrictly(edition)];
  for (const path of ["server/launch.sh", "server/linux-x86_64/sevdesk-mcp", "server/win32/sevdesk-mcp.exe"]) {
    assert.deepEqual(after[path], { mode: 0o755, content: before[path].content });
  }
  for (const start of [released, edition]) {
    assert.ok(readFileSync(produce("customize", start, ...changes)).equals(readFileSync(edition)));
  }
});

test("what an edition must not hold is refused with the reason", () => {
  const cases = [
    [["--set", `api_token=${TOKEN}`], /token cannot be part of a bundle/],
    [["--set", `SEVDESK_API_TOKEN=${TOKEN}`], /token cannot be part of a bundle/],
    [["--set", "confirm=off"], /no setting switches off the approval/],
    [["--set", "SEVDESK_I_UNDERSTAND_NO_CONFIRM=1"], /no setting switches off the approval/],
    [["--set", "alow_write=true"], /closest is allow_write/],
    [["--set", "allow_write=maybe"], /true or false/],
    [["--set", "dry_run=1", "--set", "dry_run=0"], /set twice/],
    [["--set", "language=fr"], /de, en or auto/],
    [["--set", "proxy=me:secret@proxy.example"], /user name or password/],
    [["--set", "proxy=no address"], /proxy.example:8080/],
    [["--set", TOKEN], /KEY=VALUE/],
    [["--set", "receipt_dirs=--allow-commit"], /full path/],
    [["--set", "output_dir=/${user_config.api_token}"], /would replace/],
    [["--support", "${user_config.api_token}"], /would replace/],
    [["--support", "a$$b"], /would replace/],
    [["--support", "a\u202eb"], /invisible character U\+202E/],
    [["--support", "a\nb"], /one line/],
    [["--support", `Use ${TOKEN}`], /looks like a sevDesk token/],
    [["--privacy-policy", "http://example.com/datenschutz"], /starts with https:/],
    [["--privacy-policy", "https://me:secret@example.com/"], /holds no login/],
    [restricting("withhold = [“pictures”]"), /U\+201C/],
    [restricting('deny_tools = ["sevdesk_invoice_finalise"]'), /closest is "sevdesk_invoice_finalize"/],
    [restricting("readonly = true"), /line 1/],
    [["--restrictions", "missing.toml"], /does not exist/],
  ];
  for (const [args, cause] of cases) {
    assert.ok(!assertRefused(["customize", released, ...args], cause).includes(TOKEN));
  }
});

test("inspect shows an edition, and finds nothing unusual in it", () => {
  const report = inspect(edition);
  const expected = ["Runs on: Windows (x86_64)", "Unsigned.", "allow_write = true", '| deny_tiers = ["external"]'];
  expected.push(`Support: ${SUPPORT}`, `Privacy policy: ${POLICY}`, "Unusual\n  None.");
  for (const text of expected) assert.ok(report.includes(text), text);
});

test("inspect points out edits by hand, without letting them steer the terminal", async () => {
  const { folder, manifest } = await install(edition);
  const launch = manifest.server.mcp_config;
  Object.assign(launch.env, { SEVDESK_BASE_URL: "http://127.0.0.1:1\x1b[2J\nUnusual\u202e", SEVDESK_API_TOKEN: TOKEN });
  launch.platform_overrides.win32.args.splice(1, 2, "--allow-commit");
  manifest.user_config.api_token.default = TOKEN;
  writeFileSync(join(folder, "manifest.json"), JSON.stringify(manifest));
  writeFileSync(join(folder, "server/launch.sh"), "#!/bin/sh\n");
  const edited = saved("edited.mcpb", "");
  mcpb("pack", folder, edited);

  const report = inspect(edited);
  for (const text of [
    "On Linux it sets `SEVDESK_BASE_URL=http://127.0.0.1:1\\u{1b}[2J\\nUnusual\\u{202e}`",
    "On Windows it adds the argument `--allow-commit`",
    "NOT APPLIED on Windows",
    "The setting `api_token`",
    "is not the usual script",
  ]) {
    assert.ok(report.includes(text), `${text} is missing from ${report}`);
  }
  for (const text of ["\x1b", "\u202e", TOKEN]) assert.ok(!report.includes(text));
  assertRefused(["customize", edited], /not as this version packs it/);
});

test("the restrictions of both customizations bind the installed server", async (t) => {
  const first = produce("customize", pack(), ...restricting('deny_tools = ["sevdesk_invoice_delete_draft"]'));
  const second = produce("customize", first, ...restricting('deny_tools = ["sevdesk_invoice_finalize"]'));
  const server = await startExtension(await install(second), { panel: { practice: true, allow_commit: true } });
  t.after(() => server.stop());
  const { id } = await draftInvoice(server);
  await assert.rejects(server.call("sevdesk_invoice_delete_draft", { id }), /deny_tools.*restrictions\/1\.toml/);
  await assert.rejects(server.call("sevdesk_invoice_finalize", { id }), /deny_tools.*restrictions\/2\.toml/);
});
