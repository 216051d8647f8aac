// The executable under test: BINARY_UNDER_TEST, or what `cargo build` leaves behind.

import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";

import { scratchFolder } from "./scratch.js";

export const repository = fileURLToPath(new URL("../../..", import.meta.url));

export const binary = resolve(repository, process.env.BINARY_UNDER_TEST ?? "target/debug/sevdesk-mcp");

/** Runs a command to its end, with none of the developer's own settings. */
export function run(args, cwd) {
  const result = spawnSync(binary, args, { cwd, env: { HOME: scratchFolder("home") }, encoding: "utf8" });
  if (result.error) throw result.error;
  return result;
}
