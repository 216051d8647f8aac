// Keys and certificates that OpenSSL makes afresh for each run.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { scratchFolder } from "./scratch.js";

export const AUTHORITY = "basicConstraints = critical, CA:true\nkeyUsage = keyCertSign";
export const CODE_SIGNING = "keyUsage = digitalSignature\nextendedKeyUsage = codeSigning";

export function openssl(args, options = {}) {
  const { status, stdout, stderr, error } = spawnSync("openssl", args, options);
  assert.equal(status, 0, `openssl ${args[0]}: ${error ?? stderr}`);
  return stdout;
}

/** Self-signed without an `issuer`. `dates` is the first and last moment, as in `20200101000000Z`. */
export function certify(name, { issuer, extensions = CODE_SIGNING, dates, newKey = ["rsa:2048"] } = {}) {
  const cwd = scratchFolder("certificate");
  const [cert, key] = [join(cwd, "cert.pem"), join(cwd, "key.pem")];
  // Only `openssl ca` can date a certificate in the past, and it wants a database.
  const database = "database = index\nnew_certs_dir = .\nrand_serial = yes\ndefault_md = sha256\npolicy = policy";
  const config = `[ca]\ndefault_ca = own\n[own]\n${database}\n[policy]\nCN = supplied\n[wanted]\n${extensions}\n`;
  writeFileSync(join(cwd, "ca.cnf"), config);
  writeFileSync(join(cwd, "index"), "");
  const request = ["-newkey", ...newKey, "-nodes", "-keyout", key, "-utf8", "-subj", `/CN=${name}`];
  openssl(["req", ...request, "-out", "request"], { cwd });
  const signer = issuer ? ["-cert", issuer.cert, "-keyfile", issuer.key] : ["-selfsign", "-keyfile", key];
  const lifetime = dates ? ["-startdate", dates[0], "-enddate", dates[1]] : ["-days", "2"];
  const settings = ["-batch", "-notext", "-config", "ca.cnf", "-extensions", "wanted"];
  openssl(["ca", ...settings, ...signer, ...lifetime, "-in", "request", "-out", cert], { cwd });
  return { cert, key };
}

/** As OpenSSL prints it: a label, then capitals and colons. */
export function fingerprint({ cert }) {
  return openssl(["x509", "-in", cert, "-noout", "-fingerprint", "-sha256"]).toString().trim();
}
