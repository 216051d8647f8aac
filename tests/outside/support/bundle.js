// Packs the extension, and installs it with the code that Claude Desktop uses too.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";

import { getMcpConfigForManifest, unpackExtension } from "@anthropic-ai/mcpb";

import { run } from "./binary.js";
import { scratchFolder } from "./scratch.js";

/** Runs `bundle pack` in an empty folder and returns the bundle's path. */
export function pack(...args) {
  const folder = scratchFolder("pack");
  const { status, stderr } = run(["bundle", "pack", ...args], folder);
  assert.equal(status, 0, stderr);
  return join(folder, "sevdesk-mcp.mcpb");
}

export async function install(bundle) {
  const folder = scratchFolder("extension");
  assert.ok(await unpackExtension({ mcpbPath: bundle, outputDir: folder, silent: true }), "mcpb unpacks the bundle");
  return { folder, manifest: JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8")) };
}

/** `panel` holds the settings that the user has changed. */
export function launchCommand(extension, panel = {}) {
  return getMcpConfigForManifest({
    manifest: extension.manifest,
    extensionPath: extension.folder,
    systemDirs: {},
    userConfig: panel,
    pathSeparator: "/",
  });
}
