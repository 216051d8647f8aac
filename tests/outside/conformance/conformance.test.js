// The MCP project's conformance suite against `serve --http`. It needs Node 22, and so `npm test` leaves it out.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { GENERATIONS, startOpenPractice } from "../support/hosted.js";
import { scratchFolder } from "../support/scratch.js";
import { NOT_APPLICABLE } from "./not-applicable.js";

const SUITE = fileURLToPath(new URL("../node_modules/.bin/conformance", import.meta.url));

for (const version of Object.keys(GENERATIONS)) {
  test(`every scenario of ${version} that applies passes, and none that is excused does`, async (t) => {
    const server = await startOpenPractice();
    t.after(() => server.stop());
    const folder = scratchFolder("conformance");
    const excused = join(folder, "excused.json");
    writeFileSync(excused, JSON.stringify({ server: Object.values(NOT_APPLICABLE).flat() }));
    const flags = ["--url", server.url.href, "--suite", "all", "--spec-version", version, "--expected-failures", excused];
    const { status, stdout, stderr } = spawnSync(process.execPath, [SUITE, "server", ...flags], { cwd: folder, encoding: "utf8" });
    assert.equal(status, 0, stdout + stderr);
    assert.match(stdout, /tools-list: [1-9]\d* passed, 0 failed/);
  });
}
