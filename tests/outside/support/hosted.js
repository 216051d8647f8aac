// A hosted server with OAuth, and the official client's side of it.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

import { binary } from "./binary.js";
import { TOKEN } from "./practice-api.js";
import { scratchFolder } from "./scratch.js";

export const GENERATIONS = {
  "2025-11-25": {},
  "2026-07-28": { versionNegotiation: { mode: { pin: "2026-07-28" } } },
};

export async function startHosted(api, settings = {}) {
  const home = scratchFolder("home");
  writeFileSync(join(home, "key"), randomBytes(32).toString("hex"));
  const env = {
    HOME: home,
    SEVDESK_BASE_URL: api.baseUrl,
    SEVDESK_ALLOW: "all",
    SEVDESK_RATE_LIMIT: "1000",
    SEVDESK_REMOTE_ACCOUNTS: (await api.get("/SevClient"))[0].id,
    SEVDESK_REMOTE_STATE_DIR: join(home, "state"),
    SEVDESK_REMOTE_KEY_FILE: join(home, "key"),
    ...settings,
  };
  return serve(env);
}

/** A server with one account and no authentication, as a tool that cannot sign in needs it. */
export function startOpenPractice() {
  return serve({ HOME: scratchFolder("home"), SEVDESK_ALLOW: "all", SEVDESK_TOOLSETS: "all" }, ["--practice"]);
}

async function serve(env, flags = []) {
  const child = spawn(binary, ["serve", "--http", "127.0.0.1:0", ...flags], { env, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "exit");
  const { value: url } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
  assert.ok(url, "the server prints its URL");
  return {
    url: new URL(url),
    async stop() {
      child.kill();
      assert.deepEqual(await ended, [0, null]);
    },
  };
}

/** Keeps in memory what a real client would store. */
function provider(redirectUrl) {
  const kept = {};
  return {
    kept,
    redirectUrl,
    clientMetadata: { client_name: "Prüfprogramm", redirect_uris: [redirectUrl], token_endpoint_auth_method: "none" },
    state: () => "unchanged",
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void (kept.client = client),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void (kept.tokens = tokens),
    invalidateCredentials: () => void (kept.tokens = undefined),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
    redirectToAuthorization: (address) => void (kept.consentPage = address),
  };
}

/** The whole flow, with `page` on the consent page. `look` sees that page before it is sent. */
export async function connect(server, page, { tiers, inbox = true, options = {}, look = () => {} }) {
  const callback = createServer((_, response) => response.end("back at the client")).listen(0, "127.0.0.1");
  await once(callback, "listening");
  const authProvider = provider(`http://127.0.0.1:${callback.address().port}/back`);
  const newClient = () => new Client({ name: "hosted", version: "1" }, options);
  const newTransport = () => new StreamableHTTPClientTransport(server.url, { authProvider });
  try {
    const first = newTransport();
    await assert.rejects(newClient().connect(first), UnauthorizedError);
    await page.goto(authProvider.kept.consentPage.href);
    for (const tier of tiers) await page.check(`input[name=${tier}]`);
    if (!inbox) await page.uncheck("input[name=inbox]");
    await page.fill("#token", TOKEN);
    await look();
    await Promise.all([page.waitForURL(/\/back\?/), page.click("button[value=approve]")]);
    const returned = new URL(page.url()).searchParams;
    assert.equal(returned.get("state"), "unchanged");
    await first.finishAuth(returned);
  } finally {
    callback.close();
    callback.closeAllConnections();
  }
  const client = newClient();
  await client.connect(newTransport());
  return { client, kept: authProvider.kept };
}
