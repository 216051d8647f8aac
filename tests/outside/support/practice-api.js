// The practice company as a separate process, so that the extension takes it for the real sevDesk.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

import { binary } from "./binary.js";
import { scratchFolder } from "./scratch.js";

export const TOKEN = "0123456789abcdef0123456789abcdef";

export async function startPracticeApi(flags = []) {
  const child = spawn(binary, ["practice-api", ...flags], {
    env: { HOME: scratchFolder("home") },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  const { value: baseUrl } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  assert.ok(baseUrl, "practice-api prints its base URL");

  return {
    baseUrl,
    /** Reads the books without going through the extension. */
    async get(path) {
      const response = await fetch(baseUrl + path, { headers: { Authorization: TOKEN } });
      assert.equal(response.status, 200, path);
      return (await response.json()).objects;
    },
    async send(method, path, body) {
      const headers = { Authorization: TOKEN, "Content-Type": "application/json" };
      const response = await fetch(baseUrl + path, { method, headers, body: JSON.stringify(body) });
      assert.ok(response.ok, `${method} ${path}`);
      return (await response.json()).objects;
    },
    async stop() {
      child.kill();
      await ended;
    },
  };
}
