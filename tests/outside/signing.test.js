// `bundle sign` and `bundle verify`, against OpenSSL, yauzl and mcpb.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { signMcpbFile } from "@anthropic-ai/mcpb";

import { run } from "./support/binary.js";
import { assertRefused, inspect, packStandIns, produce, readStrictly, saved } from "./support/bundle-files.js";
import { install } from "./support/bundle.js";
import { AUTHORITY, certify, fingerprint, openssl } from "./support/certificates.js";

const [START, END] = [Buffer.from("MCPB_SIG_V1"), Buffer.from("MCPB_SIG_END")];
const OVERHEAD = START.length + 4 + END.length;
const PAST = ["20200101000000Z", "20210101000000Z"];
const LONG = ["20190101000000Z", "20990101000000Z"];

const root = certify("Root", { extensions: AUTHORITY, dates: LONG });
const intermediate = certify("Intermediate", { issuer: root, extensions: AUTHORITY });
const support = certify("Müller Support", { issuer: intermediate });
const selfSigned = certify("Self-signed", { extensions: AUTHORITY });
const expired = certify("Former", { issuer: root, dates: PAST });

const unsigned = packStandIns();
const signing = (bundle, { cert, key }) => ["sign", bundle, "--cert", cert, "--key", key];
const signed = produce(...signing(unsigned, support), "--chain", intermediate.cert);

function assertValid(bundle, ...trust) {
  const { status, stdout, stderr } = run(["bundle", "verify", bundle, ...trust]);
  assert.equal(status, 0, stderr);
  assert.match(stdout, /^Valid/);
}

function signWithOpenssl({ cert, key }, { flags = ["-nosmimecap"], padding = Buffer.alloc(0) } = {}) {
  const zip = readFileSync(unsigned);
  const command = ["cms", "-sign", "-binary", "-md", "sha256", "-signer", cert, "-inkey", key, "-outform", "DER"];
  const sign = () => openssl([...command, ...flags], { input: zip });
  const length = Buffer.alloc(4);
  length.writeUInt32LE(sign().length);
  zip.writeUInt16LE(length.readUInt32LE() + padding.length + OVERHEAD, zip.length - 2);
  return saved("openssl.mcpb", Buffer.concat([zip, START, length, sign(), padding, END]));
}

function withFlippedBit(position) {
  const bytes = readFileSync(signed);
  bytes[position < 0 ? bytes.length + position : position] ^= 1;
  return saved("flipped.mcpb", bytes);
}

test("a signed bundle opens in yauzl and mcpb, with the same files", async () => {
  assert.deepEqual(await readStrictly(signed), await readStrictly(unsigned));
  assert.equal((await install(signed)).manifest.name, "sevdesk-mcp");
});

test("OpenSSL verifies our signature, whose first certificate is the signer's", () => {
  const bytes = readFileSync(signed);
  const start = bytes.lastIndexOf(START);
  const signature = ["-inform", "DER", "-in", saved("der", bytes.subarray(start + START.length + 4, -END.length))];
  const content = ["-binary", "-content", saved("content", bytes.subarray(0, start))];
  const trust = ["-CAfile", root.cert, "-no-CApath", "-no-CAstore", "-purpose", "any"];
  const who = saved("who.pem", "");
  openssl(["cms", "-verify", ...signature, ...content, ...trust, "-signer", who]);
  assert.equal(fingerprint({ cert: who }), fingerprint(support));
  const first = saved("all.pem", openssl(["pkcs7", ...signature, "-print_certs"]));
  assert.equal(fingerprint({ cert: first }), fingerprint(support));
});

test("the signer is trusted through its root, its intermediate, itself or its fingerprint", () => {
  for (const { cert } of [root, intermediate, support]) assertValid(signed, "--trust", cert);
  const withColons = fingerprint(support).split("=")[1];
  const plain = withColons.replaceAll(":", "").toLowerCase();
  for (const spelling of [fingerprint(support), withColons, plain]) assertValid(signed, "--fingerprint", spelling);
  assert.match(inspect(signed), new RegExp(`Signer: CN=Müller Support\n[^]*Fingerprint: ${plain}`));
});

test("we verify what OpenSSL signed, also with its extras and with zero padding", () => {
  const chain = ["-certfile", intermediate.cert];
  assertValid(signWithOpenssl(selfSigned), "--trust", selfSigned.cert);
  assertValid(signWithOpenssl(support, { flags: chain }), "--trust", root.cert);
  assertValid(signWithOpenssl(support, { flags: [...chain, "-keyid"] }), "--trust", root.cert);
  assertValid(signWithOpenssl(selfSigned, { padding: Buffer.alloc(9000) }), "--trust", selfSigned.cert);
});

test("each way of being invalid has its own message", () => {
  const bytes = readFileSync(signed);
  const webServer = certify("Web", { issuer: root, extensions: "extendedKeyUsage = serverAuth" });
  const lapsed = certify("Lapsed", { issuer: root, extensions: AUTHORITY, dates: PAST });
  const cases = [
    [unsigned, /is unsigned/],
    [withFlippedBit(2000), /altered after it was signed/],
    [withFlippedBit(-END.length - 1), /signature is damaged/],
    [saved("longer.mcpb", Buffer.concat([bytes, Buffer.from("more")])), /4 bytes were appended/],
    [saved("shorter.mcpb", bytes.subarray(0, -1)), /cut off/],
    [signWithOpenssl(selfSigned, { padding: Buffer.from([0, 1, 0]) }), /signature is damaged/],
    [signWithOpenssl(selfSigned), /wrong signer: it is signed by CN=Self-signed/],
    [signWithOpenssl(certify("Müller Support", { issuer: certify("Root", { extensions: AUTHORITY }) })), /wrong signer/],
    [signWithOpenssl(support), /wrong signer/],
    [signWithOpenssl(webServer), /not issued for signing code/],
    [signWithOpenssl(expired), /CN=Former expired on 2021-01-01/],
    [signWithOpenssl(certify("Late", { issuer: lapsed }), { flags: ["-certfile", lapsed.cert] }), /CN=Lapsed expired/],
  ];
  for (const [bundle, cause] of cases) assertRefused(["verify", bundle, "--trust", root.cert], cause);
  assertRefused(["verify", signed, "--fingerprint", fingerprint(selfSigned)], /wrong signer/);
  assertRefused(["verify", signWithOpenssl(expired), "--fingerprint", fingerprint(expired)], /expired/);
});

test("trusting a signer does not extend to certificates that it issues", () => {
  assertRefused(["verify", signWithOpenssl(certify("Child", { issuer: support })), "--trust", support.cert], /wrong/);
});

test("verify needs exactly one way of naming the signer", () => {
  const both = ["--trust", root.cert, "--fingerprint", fingerprint(support)];
  for (const trust of [[], both, ["--fingerprint", "ab".repeat(20)]]) {
    assert.equal(run(["bundle", "verify", signed, ...trust]).status, 2);
  }
});

test("signing again replaces the signature, also the unusable one of mcpb", async () => {
  const byMcpb = saved("mcpb.mcpb", readFileSync(unsigned));
  signMcpbFile(byMcpb, selfSigned.cert, selfSigned.key);
  assertRefused(["verify", byMcpb, "--trust", selfSigned.cert], /mcpb sign/);
  for (const bundle of [signed, byMcpb]) {
    const again = produce(...signing(bundle, selfSigned));
    assertValid(again, "--trust", selfSigned.cert);
    assert.equal(readFileSync(again).indexOf(START), readFileSync(unsigned).length);
    assert.deepEqual(await readStrictly(again), await readStrictly(unsigned));
  }
});

test("customizing drops the signature, and neither command hides tampering", () => {
  assertRefused(["verify", produce("customize", signed), "--trust", root.cert], /is unsigned/);
  assertRefused(["customize", withFlippedBit(2000)], /altered/);
  assertRefused(signing(withFlippedBit(2000), selfSigned), /altered/);
});

test("keys and certificates are read as Windows saves them", () => {
  const windows = (text, encoding) => saved("windows.pem", Buffer.from(`\ufeff${text}`.replaceAll("\n", "\r\n"), encoding));
  const pkcs1 = openssl(["rsa", "-in", support.key, "-traditional"]);
  const everything = [intermediate.cert, support.key, support.cert].map((file) => readFileSync(file)).join("");
  const pairs = [
    { cert: windows(everything, "utf8"), key: windows(pkcs1, "utf8") },
    { cert: windows(everything, "utf16le"), key: windows(everything, "utf16le") },
  ];
  const binaryRoot = saved("root.cer", openssl(["x509", "-in", root.cert, "-outform", "DER"]));
  for (const pair of pairs) assertValid(produce(...signing(unsigned, pair)), "--trust", binaryRoot);
});

test("an unusable key or certificate is refused with its cause", () => {
  const converted = (...args) => ({ ...support, key: saved("key.pem", openssl([...args, "-in", support.key])) });
  const password = ["-aes128", "-passout", "pass:secret"];
  const cases = [
    [converted("pkey", ...password), /encrypted with a password/],
    [converted("rsa", "-traditional", ...password), /encrypted with a password/],
    [certify("Curve", { newKey: ["ec", "-pkeyopt", "ec_paramgen_curve:P-256"] }), /EC key/],
    [certify("Short", { newKey: ["rsa:1024"] }), /2048 to 8192 bits/],
    [{ ...support, key: selfSigned.key }, /does not belong/],
    [{ ...support, key: support.cert }, /no private key/],
    [{ ...support, cert: support.key }, /no readable certificate/],
    [expired, /expired on 2021-01-01/],
  ];
  for (const [signer, cause] of cases) assertRefused(signing(unsigned, signer), cause);
});

test("no input is ever overwritten", () => {
  for (const input of [unsigned, support.key, support.cert]) {
    const before = readFileSync(input);
    const { status, stderr } = run(["bundle", ...signing(unsigned, support), "--out", input]);
    assert.match(stderr, /never overwritten/);
    assert.deepEqual([status, readFileSync(input)], [1, before]);
  }
});

test("every command refuses a truncated archive and an entry that leaves the folder", () => {
  const bytes = readFileSync(unsigned);
  const escaping = Buffer.from(bytes.toString("latin1").replaceAll("LICENSE", "../EVIL"), "latin1");
  for (const [content, cause] of [[bytes.subarray(0, 5000), /cut off/], [escaping, /outside the extension's folder/]]) {
    const bundle = saved("bad.mcpb", content);
    const commands = [["inspect", bundle], ["verify", bundle, "--trust", root.cert], ["customize", bundle]];
    for (const command of [...commands, signing(bundle, support)]) assertRefused(command, cause);
  }
});
