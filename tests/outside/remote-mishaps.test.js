// What happens to a hosted connection in ordinary use, with the official client and a real browser.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, describe, test } from "node:test";

import { UnauthorizedError } from "@modelcontextprotocol/client";

import { draftInvoice } from "./support/books.js";
import { assertAccessible, decide, shows, startBrowser } from "./support/browser.js";
import { call as callTool } from "./support/desktop.js";
import { connect, GENERATIONS, startHosted } from "./support/hosted.js";
import { startPracticeApi, TOKEN } from "./support/practice-api.js";
import { startSlowNetwork } from "./support/slow-network.js";

const browser = await startBrowser();
after(() => browser.close());

async function start(t, options, settings = {}) {
  const api = await startPracticeApi();
  const network = await startSlowNetwork(api);
  const server = await startHosted(api, { SEVDESK_BASE_URL: network.baseUrl, ...settings });
  const context = await browser.newContext({ locale: "en-GB" });
  const page = await context.newPage();
  const { client, kept } = await connect(server, page, { tiers: ["write", "commit"], options });
  t.after(async () => {
    await Promise.all([context.close(), client.close()]);
    network.stop();
    await server.stop();
    await api.stop();
  });
  const post = (path, form) => fetch(new URL(path, server.url), { method: "POST", body: new URLSearchParams(form) });
  return { server, network, page, client, kept, post, call: (name, args = {}) => callTool(client, name, args) };
}

/** Has a draft's finalizing asked for, and opens that request. */
async function openRequest(connected) {
  const { server, page, call } = connected;
  const { reference } = await call("sevdesk_invoice_finalize", { id: (await draftInvoice(connected)).id });
  await page.goto(new URL("/approvals", server.url).href);
  await page.click(`li:has-text("${reference}") a`);
  return reference;
}

for (const [version, options] of Object.entries(GENERATIONS)) {
  describe(`a hosted connection on ${version}`, () => {
    test("survives 20 calls that all find the access token expired", async (t) => {
      const { kept, call } = await start(t, options);
      for (let round = 0; round < 2; round += 1) {
        kept.tokens.access_token = "expired";
        await Promise.all(Array.from({ length: 20 }, () => call("sevdesk_activity")));
      }
      assert.deepEqual((await call("sevdesk_account_info")).tiers.on, ["read", "write", "commit"]);
    });

    test("has only the tiers of a narrower scope, until its next refresh", async (t) => {
      const { kept, client, post, call } = await start(t, options);
      const { refresh_token } = kept.tokens;
      const form = { grant_type: "refresh_token", client_id: kept.client.client_id, refresh_token, scope: "read" };
      Object.assign(kept.tokens, await (await post("/oauth/token", form)).json());
      const refused = await client.callTool({ name: "sevdesk_contact_create", arguments: { name: "Probe GmbH" } });
      assert.equal(JSON.parse(refused.content[0].text).error.kind, "forbidden");
      kept.tokens.access_token = "expired";
      assert.deepEqual((await call("sevdesk_account_info")).tiers.on, ["read", "write", "commit"]);
    });

    test("gets nothing once the token is replaced, and is sent to the consent page", async (t) => {
      const { network, kept, call } = await start(t, options);
      await call("sevdesk_activity");
      network.sevdesk = "rejects";
      kept.consentPage = undefined;
      await assert.rejects(call("sevdesk_activity"), /rejected the API token/);
      await assert.rejects(call("sevdesk_activity"), UnauthorizedError);
      assert.equal(kept.consentPage.pathname, "/oauth/authorize");
    });

    test("is asked in the inbox although it declares dialogs, where Reject works while sevDesk hangs", async (t) => {
      const connected = await start(t, { capabilities: { elicitation: { form: {} } }, ...options }, { SEVDESK_TIMEOUT_MS: "120000" });
      const { client, network, page, call } = connected;
      client.setRequestHandler("elicitation/create", () => ({ action: "decline" }));
      const reference = await openRequest(connected);
      await shows(page, "Prüfprogramm (127.0.0.1) asks for your approval");
      network.sevdesk = "hangs";
      await decide(page, "reject");
      await shows(page, "Rejected");
      network.sevdesk = "answers";
      assert.equal((await call("sevdesk_resume", { reference })).status, "declined");
    });
  });
}

test("after the client has revoked its grant, a large upload says why it failed and the link has ended", async (t) => {
  const { page, kept, post, call } = await start(t);
  await page.goto((await call("sevdesk_receipts_list")).uploadLink);
  await page.setInputFiles("#file", { name: "scan.pdf", mimeType: "application/pdf", buffer: Buffer.alloc(15 << 20) });
  await post("/oauth/revoke", { token: kept.tokens.refresh_token });
  await page.click("button.primary");
  await shows(page, "Nothing was saved");
  await shows(page, "has ended its connection");
  await assertAccessible(page);
  await page.fill("#token", TOKEN);
  await page.click("button.primary");
  await shows(page, "Switch to another company");
  await assertAccessible(page);
});

test("a page of an allowed site can be a client, and reach nothing that takes the cookie", async (t) => {
  const site = createServer((_, response) => response.end("another site")).listen(0, "127.0.0.1");
  await once(site, "listening");
  t.after(() => site.close().closeAllConnections());
  const [allowed, other] = ["127.0.0.1", "localhost"].map((host) => `http://${host}:${site.address().port}`);
  const { server, page, kept } = await start(t, {}, { SEVDESK_REMOTE_ORIGINS: allowed });
  const sessionFrom = async (origin) => {
    await page.goto(origin);
    return page.evaluate(async ([url, token]) => {
      const params = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "page", version: "1" } };
      const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "initialize", params });
      return (await fetch(url, { method: "POST", headers, body })).headers.get("Mcp-Session-Id");
    }, [server.url.href, kept.tokens.access_token]);
  };
  await assert.rejects(sessionFrom(other), /Failed to fetch/);
  assert.ok(await sessionFrom(allowed));
  const readInbox = (url) => fetch(url, { credentials: "include" });
  await assert.rejects(page.evaluate(readInbox, new URL("/approvals", server.url).href), /Failed to fetch/);
});
