// Starts an installed extension as Claude Desktop does: from `/`, with a bare environment, and as
// a client that cannot ask its user anything.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { binary } from "./binary.js";
import { launchCommand } from "./bundle.js";
import { scratchFolder } from "./scratch.js";
import { waitFor } from "./wait.js";

const LOOPBACK_LINK = /http:\/\/127\.0\.0\.1:\d+\/\S+(?=\s)/g;

export async function startExtension(extension, { panel = {}, env = {} }) {
  return start(await launchCommand(extension, panel), env, panel.practice);
}

/** Starts the program itself, with its settings in `env`. */
export function startServer(env, clientOptions) {
  return start({ command: binary, args: [] }, env, false, clientOptions);
}

export function startPracticeServer(env, clientOptions) {
  return start({ command: binary, args: ["serve", "--practice"] }, env, true, clientOptions);
}

async function start(launch, env, isPractice, clientOptions) {
  assert.ok(
    isPractice || env.SEVDESK_BASE_URL?.startsWith("http://127.0.0.1:"),
    "a check must never be able to reach the real sevDesk",
  );
  const opener = recordingOpener();
  // The transport adds the rest of Desktop's short list: LOGNAME, SHELL, TERM and USER.
  const bare = { HOME: scratchFolder("home"), PATH: [opener.folder, "/usr/bin", "/bin"].join(delimiter) };
  const transport = new StdioClientTransport({
    command: launch.command,
    args: launch.args,
    env: { ...bare, ...launch.env, ...env },
    cwd: "/",
    stderr: "pipe",
  });
  let stderr = "";
  transport.stderr.on("data", (chunk) => (stderr += chunk));

  const client = new Client({ name: "claude-ai", version: "0.1.0" }, clientOptions);
  await client.connect(transport).catch((cause) => {
    throw new Error(`the server did not start: ${stderr}`, { cause });
  });

  return {
    client,
    call: (name, args = {}) => call(client, name, args),
    toolNames: async () => (await client.listTools()).tools.map((tool) => tool.name),
    opened: links("the browser to be opened", opener.read),
    printed: links("a link on stderr", () => stderr),
    stop: () => client.close(),
  };
}

/** The JSON object that a tool answers with. An error result fails the check. */
export async function call(client, name, args) {
  const result = await client.callTool({ name, arguments: args });
  const [{ text }] = result.content;
  assert.ok(!result.isError, `${name} failed: ${text}`);
  return JSON.parse(text);
}

/** An `xdg-open` that notes the link instead of starting a browser. */
function recordingOpener() {
  const folder = scratchFolder("opener");
  const record = join(folder, "xdg-open.links");
  writeFileSync(record, "");
  writeFileSync(join(folder, "xdg-open"), '#!/bin/sh\necho "$1" >> "$0.links"\n', { mode: 0o755 });
  return { folder, read: () => readFileSync(record, "utf8") };
}

/** The links in a growing text: all so far, or the next one that has not been handed out. */
function links(what, read) {
  let taken = 0;
  const all = () => read().match(LOOPBACK_LINK) ?? [];
  const next = async () => {
    const link = await waitFor(what, () => all()[taken]);
    taken += 1;
    return link;
  };
  return { all, next };
}
