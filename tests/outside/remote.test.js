// The official client and a real browser, from the consent page to a booked receipt.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";

import { repository } from "./support/binary.js";
import { draftInvoice } from "./support/books.js";
import { assertAccessible, decide, shows, startBrowser } from "./support/browser.js";
import { call as callTool } from "./support/desktop.js";
import { connect, GENERATIONS, startHosted } from "./support/hosted.js";
import { emailSteps } from "./support/office.js";
import { startPracticeApi, TOKEN } from "./support/practice-api.js";
import { startSlowNetwork } from "./support/slow-network.js";

const RECEIPT = join(repository, "tests/it/support/einvoices/invoice.ubl.xml");

const browser = await startBrowser();
after(() => browser.close());

async function start(t, tiers, options, inbox) {
  const api = await startPracticeApi();
  t.after(() => api.stop());
  const server = await startHosted(api);
  t.after(() => server.stop());
  const context = await browser.newContext({ javaScriptEnabled: false, locale: "de-DE" });
  const page = await context.newPage();
  t.after(() => context.close());
  const look = async () => assert.match(await page.innerText("main"), /Prüfprogramm[^]*127\.0\.0\.1/);
  const { client, kept } = await connect(server, page, { tiers, inbox, options, look });
  t.after(() => client.close());
  return { client, kept, api, page, call: (name, args = {}) => callTool(client, name, args) };
}

for (const [version, options] of Object.entries(GENERATIONS)) {
  describe(`a hosted server on ${version}`, () => {
    test("reads, takes a receipt, has its booking approved in the inbox, and hands out a PDF", async (t) => {
      const { api, page, client, kept, call } = await start(t, ["write", "commit"], options);
      assert.equal(client.getNegotiatedProtocolVersion(), version);
      assert.deepEqual((await call("sevdesk_account_info")).tiers, { on: ["read", "write", "commit"], off: ["external"] });
      assert.equal((await call("sevdesk_receivables_aging")).complete, true);

      // On the phone, nobody is signed in yet.
      await page.context().clearCookies();
      await page.goto((await call("sevdesk_receipts_list")).uploadLink);
      await page.fill("#token", TOKEN);
      await page.click("button.primary");
      await page.setInputFiles("#file", RECEIPT);
      await Promise.all([page.waitForEvent("load"), page.click("button.primary")]);
      const [{ file }] = (await call("sevdesk_receipts_list")).items;
      const { record: voucher } = await call("sevdesk_voucher_import_einvoice", { file });

      const account = (await api.get("/CheckAccount")).find(({ type }) => type === "offline");
      const pending = await call("sevdesk_voucher_book_payment", { id: voucher.id, checkAccountId: account.id });
      assert.equal(pending.status, "approval_pending");
      await page.goto(pending.message.match(/http\S+\/approvals/)[0]);
      await page.click(`li:has-text("${pending.reference}") a`);
      await decide(page, "approve");
      await shows(page, "Sie können diese Seite schließen");
      assert.equal((await api.get(`/Voucher/${voucher.id}`))[0].status, "1000", "the click carries it out");

      // With its access token gone, the client renews it and goes on.
      const spent = kept.tokens.refresh_token;
      kept.tokens.access_token = "expired";
      assert.equal((await call("sevdesk_resume", { reference: pending.reference })).status, "done");
      assert.notEqual(kept.tokens.refresh_token, spent);

      const [invoice] = await api.get("/Invoice?status=200");
      const { link } = await call("sevdesk_document_save", { kind: "invoice", id: invoice.id });
      const [download] = await Promise.all([page.waitForEvent("download"), assert.rejects(page.goto(link), /Download/)]);
      assert.equal(download.suggestedFilename(), `${invoice.invoiceNumber}.pdf`);
      assert.equal(readFileSync(await download.path(), "latin1").slice(0, 5), "%PDF-");
    });

    test("asks in the client's own dialog if its user unticks the inbox", async (t) => {
      const server = await start(t, ["write", "commit"], { capabilities: { elicitation: { form: {} } }, ...options }, false);
      const answers = [{ action: "accept", content: { approve: true } }, { action: "decline" }];
      server.client.setRequestHandler("elicitation/create", () => answers.shift());
      const { id } = await draftInvoice(server);
      assert.equal((await server.call("sevdesk_invoice_finalize", { id })).status, "done");
      assert.equal((await server.call("sevdesk_invoice_enshrine", { id })).status, "declined");
      assert.equal((await server.api.get(`/Invoice/${id}`))[0].enshrined, null);
    });
  });
}

test("the open inbox shows a new batch by itself, and its page follows the work at the real rate limit", async (t) => {
  const api = await startPracticeApi();
  const network = await startSlowNetwork(api);
  const server = await startHosted(api, { SEVDESK_BASE_URL: network.baseUrl, SEVDESK_RATE_LIMIT: "" });
  const context = await browser.newContext({ locale: "de-DE" });
  const page = await context.newPage();
  const { client } = await connect(server, page, { tiers: ["external"] });
  t.after(async () => {
    await Promise.all([context.close(), client.close()]);
    await server.stop();
    network.stop();
    await api.stop();
  });
  const call = (name, args) => callTool(client, name, args);
  await page.goto(new URL("/approvals", server.url).href);
  await shows(page, "Es wartet nichts auf Sie.");
  const { reference } = await call("sevdesk_batch", { steps: await emailSteps({ colleague: { call } }, 4) });
  await shows(page, reference);
  await assertAccessible(page);

  await page.click(`li:has-text("${reference}") a`);
  await page.uncheck("#step-2 input");
  await shows(page, "Nur 3 von 4 Schritten.");
  await decide(page, "approve");
  await page.locator(".counts").waitFor();
  assert.equal(network.writes.length, 3);
  assert.equal((await call("sevdesk_resume", { reference })).succeeded, 3);
});
