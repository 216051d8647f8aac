// The packed bundle, as Anthropic's own tooling sees it, and the server that its manifest starts.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { binary, repository, run } from "./support/binary.js";
import { install, launchCommand, pack } from "./support/bundle.js";
import { startExtension } from "./support/desktop.js";
import { startPracticeApi, TOKEN } from "./support/practice-api.js";
import { scratchFolder } from "./support/scratch.js";

const bundle = pack();
const extension = await install(bundle);
const api = await startPracticeApi();
after(() => api.stop());

async function start(t, panel, env = {}) {
  const server = await startExtension(extension, { panel, env: { SEVDESK_BASE_URL: api.baseUrl, ...env } });
  t.after(() => server.stop());
  return server;
}

test("mcpb validates the packed manifest and the committed one", () => {
  const mcpb = join(repository, "tests/outside/node_modules/.bin/mcpb");
  for (const folder of [extension.folder, repository]) {
    const { status, stdout, stderr } = spawnSync(mcpb, ["validate", join(folder, "manifest.json")]);
    assert.equal(status, 0, `${stdout}${stderr}`);
  }
});

test("the bundle holds what its manifest names, for this system only", () => {
  const { icon, icons, server, compatibility } = extension.manifest;
  for (const path of [icon, server.entry_point, ...icons.map(({ src }) => src)]) {
    assert.ok(existsSync(join(extension.folder, path)), path);
  }
  assert.deepEqual(compatibility.platforms, [process.platform]);
});

test("naming the same executable gives the same bytes", () => {
  const again = pack("--binary", `${process.platform}=${binary}`);
  assert.ok(readFileSync(again).equals(readFileSync(bundle)));
});

test("a wrong --binary is refused with its cause, and nothing is written", () => {
  const notes = join(scratchFolder("notes"), "notes.txt");
  writeFileSync(notes, "not a program");
  const cases = [
    [`windows=${binary}`, 1, /not for Windows/],
    [`linux=${notes}`, 1, /not an executable/],
    ["linux=missing", 1, /cannot read missing/],
    [`amiga=${binary}`, 2, /linux, win32 or darwin/],
    [binary, 2, /PLATFORM=FILE/],
  ];
  for (const [argument, exitCode, cause] of cases) {
    const folder = scratchFolder("pack");
    const { status, stderr } = run(["bundle", "pack", "--binary", argument], folder);
    assert.match(stderr, cause);
    assert.equal(status, exitCode, argument);
    assert.deepEqual(readdirSync(folder), []);
  }
});

test("default settings start a server that can only read", async (t) => {
  const { args, env } = await launchCommand(extension);
  for (const tier of ["write", "commit", "external"]) assert.ok(args.includes(`--allow-${tier}=false`), tier);
  assert.deepEqual(env, { SEVDESK_API_TOKEN: "" });

  // The panel alone decides the tiers.
  const server = await start(t, {}, { SEVDESK_ALLOW: "all" });
  const { name, version } = server.client.getServerVersion();
  assert.deepEqual([name, version], [extension.manifest.name, extension.manifest.version]);
  const names = await server.toolNames();
  assert.ok(names.includes("sevdesk_receivables_aging"));
  assert.ok(!names.includes("sevdesk_invoice_create_draft"));
  assert.ok(!names.includes("sevdesk_invoice_finalize"));
});

test("changed settings reach the server, and the token stays out of its arguments", async (t) => {
  const panel = {
    api_token: TOKEN,
    allow_write: true,
    toolset_parts: false,
    output_dir: scratchFolder("Ablage $$"),
    receipt_dirs: [scratchFolder("Belege"), scratchFolder("Belege $&")],
  };
  const { args, env } = await launchCommand(extension, panel);
  assert.deepEqual(args.slice(-5), ["--output-dir", panel.output_dir, "--receipt-dirs", ...panel.receipt_dirs]);
  assert.deepEqual(env, { SEVDESK_API_TOKEN: TOKEN });
  assert.doesNotMatch(args.join(" "), new RegExp(`${TOKEN}|user_config`));

  const names = await (await start(t, panel)).toolNames();
  assert.ok(names.includes("sevdesk_invoice_create_draft"));
  assert.ok(!names.includes("sevdesk_invoice_finalize"));
  assert.ok(!names.includes("sevdesk_parts_list"));
});

test("with everything on, the server offers exactly the manifest's tools", async (t) => {
  const switches = Object.keys(extension.manifest.user_config).filter((key) => /^(allow|toolset)_/.test(key));
  const server = await start(t, {
    ...Object.fromEntries(switches.map((key) => [key, true])),
    api_token: TOKEN,
    output_dir: scratchFolder("output"),
    receipt_dirs: [scratchFolder("receipts")],
  });
  assert.deepEqual((await server.toolNames()).sort(), extension.manifest.tools.map(({ name }) => name).sort());
});

test("the server starts although the host dropped every execute bit", async (t) => {
  const stripped = await install(bundle);
  for (const path of readdirSync(stripped.folder, { recursive: true })) {
    const file = join(stripped.folder, path);
    if (statSync(file).isFile()) chmodSync(file, 0o600);
  }
  const server = await startExtension(stripped, { panel: { practice: true } });
  t.after(() => server.stop());
  assert.equal((await server.call("sevdesk_account_info")).practice, true);
});

test("without a program for this machine, the launcher says so on stderr", async () => {
  const foreign = await install(bundle);
  const programs = join(foreign.folder, "server");
  for (const entry of readdirSync(programs, { withFileTypes: true })) {
    if (entry.isDirectory()) rmSync(join(programs, entry.name), { recursive: true });
  }
  const { command, args } = await launchCommand(foreign, { practice: true });
  const { status, stdout, stderr } = spawnSync(command, args, { cwd: "/", env: {}, encoding: "utf8" });
  assert.match(stderr, /holds no program for/);
  assert.deepEqual([status, stdout], [1, ""]);
});
