// Folders that last as long as this process.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const root = mkdtempSync(join(tmpdir(), "sevdesk-mcp-outside-"));
process.on("exit", () => rmSync(root, { recursive: true, force: true }));

/** An empty folder. Like many a user's, its path holds a space and an umlaut. */
export function scratchFolder(purpose) {
  return mkdtempSync(join(root, `${purpose} für-`));
}
