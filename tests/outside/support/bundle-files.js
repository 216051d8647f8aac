// Small bundles, the commands that work on them, and a strict zip reader.

import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { promisify } from "node:util";

import yauzl from "yauzl";

import { run } from "./binary.js";
import { pack } from "./bundle.js";
import { scratchFolder } from "./scratch.js";

export function saved(name, content) {
  const path = join(scratchFolder("file"), name);
  writeFileSync(path, content);
  return path;
}

/** A bundle for Linux and Windows whose executables are only headers. */
export function packStandIns() {
  const linux = Buffer.alloc(128);
  linux.write("\x7fELF\x02\x01");
  linux.writeUInt16LE(3, 16);
  linux.writeUInt16LE(0x3e, 18);
  const windows = Buffer.alloc(128);
  windows.write("MZ");
  windows.writeUInt32LE(64, 0x3c);
  windows.write("PE", 64);
  windows.writeUInt16LE(0x8664, 68);
  windows.writeUInt16LE(0x22, 86);
  return pack("--binary", `linux=${saved("linux", linux)}`, "--binary", `win32=${saved("windows", windows)}`);
}

/** Runs a bundle command that takes `--out`, and returns the new file's path. */
export function produce(...args) {
  const out = join(scratchFolder("out"), "out.mcpb");
  const { status, stderr } = run(["bundle", ...args, "--out", out]);
  assert.equal(status, 0, stderr);
  return out;
}

/** Checks that a bundle command fails for this cause and writes nothing. Returns its message. */
export function assertRefused(args, cause) {
  const folder = scratchFolder("refused");
  const out = ["sign", "customize"].includes(args[0]) ? ["--out", "out.mcpb"] : [];
  const { status, stdout, stderr } = run(["bundle", ...args, ...out], folder);
  assert.match(stderr, cause);
  assert.deepEqual([status, stdout, readdirSync(folder)], [1, "", []]);
  return stderr;
}

export function inspect(bundle) {
  const { status, stdout, stderr } = run(["bundle", "inspect", bundle]);
  assert.equal(status, 0, stderr);
  return stdout;
}

/** Each entry's mode and content by its name, as yauzl reads them. */
export async function readStrictly(bundle) {
  const zip = await promisify(yauzl.open)(bundle, { autoClose: false, strictFileNames: true });
  const entries = [];
  await new Promise((resolve, reject) => {
    zip.on("entry", (entry) => entries.push(entry));
    zip.on("end", resolve).on("error", reject);
  });
  const files = {};
  for (const entry of entries) {
    const content = await buffer(await promisify(zip.openReadStream).call(zip, entry));
    files[entry.fileName] = { mode: (entry.externalFileAttributes >>> 16) & 0o777, content };
  }
  zip.close();
  return files;
}
