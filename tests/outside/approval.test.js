// The main job, from the bundle to the books: ask, draft an invoice, and approve or reject
// finalizing it in a real browser.

import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { isDeepStrictEqual } from "node:util";

import { cents, DRAFT_GROSS, draftInvoice } from "./support/books.js";
import { decide, openPage, shows, startBrowser } from "./support/browser.js";
import { install, pack } from "./support/bundle.js";
import { startExtension } from "./support/desktop.js";
import { startPracticeApi, TOKEN } from "./support/practice-api.js";

const extension = await install(pack());
const browser = await startBrowser();
after(() => browser.close());

// Each way of reaching the books gives a server, and a way to see the state of those books.
const COMPANIES = {
  async "the built-in practice company"(t, env) {
    const server = await startExtension(extension, { panel: { practice: true }, env });
    t.after(() => server.stop());
    const snapshot = async (id) => [
      await server.call("sevdesk_invoice_get", { id }),
      await server.call("sevdesk_invoices_list", { limit: 100 }),
    ];
    return { server, snapshot };
  },

  async "a sevDesk reached with a token"(t, env) {
    const api = await startPracticeApi();
    t.after(() => api.stop());
    const server = await startExtension(extension, {
      panel: { api_token: TOKEN, allow_write: true, allow_commit: true },
      env: { SEVDESK_BASE_URL: api.baseUrl, ...env },
    });
    t.after(() => server.stop());
    const snapshot = async () => (await api.get("/Invoice?limit=1000")).sort((a, b) => a.id - b.id);
    return { server, snapshot };
  },
};

// Each way of asking takes an invoice through the page and returns the final result.
const WAYS_OF_ASKING = {
  "the call waits for the click": {
    env: {},
    async finalize({ server }, id, decision) {
      const [result, link] = await Promise.all([
        server.call("sevdesk_invoice_finalize", { id }),
        server.opened.next().then((opened) => review(opened, decision)),
      ]);
      assertSecret(link, result);
      assert.deepEqual(server.printed.all(), [], "an opened link stays out of the host's log");
      return result;
    },
  },

  "a later call fetches the outcome": {
    env: { SEVDESK_CONFIRM_OPEN: "0" },
    async finalize({ server, snapshot }, id, decision) {
      const before = await snapshot(id);
      const pending = await server.call("sevdesk_invoice_finalize", { id });
      assert.equal(pending.status, "approval_pending");

      const link = await review(await server.printed.next(), decision, pending.reference);
      assertSecret(link, pending);
      assert.deepEqual(server.opened.all(), []);
      assert.equal(isDeepStrictEqual(await snapshot(id), before), decision === "reject", "the click alone decides");
      return server.call("sevdesk_resume", { reference: pending.reference });
    },
  },
};

/** Reads the page, with scripts off because it must not need any, and presses a button. */
async function review(link, decision, reference) {
  const page = await openPage(browser, link, { javaScriptEnabled: false });
  const text = await page.innerText("body");
  assert.match(text, new RegExp(DRAFT_GROSS.replace(".", "[.,]")));
  assert.match(text, /Beratung/);
  if (reference) assert.ok(text.includes(reference), "the page shows the reference from the chat");
  await decide(page, decision);
  await shows(page, /Sie können diese Seite schließen/);
  await page.close();
  return link;
}

function assertSecret(link, result) {
  assert.ok(!JSON.stringify(result).includes(new URL(link).pathname), "the model never sees the link");
}

async function receivables(server) {
  const aging = await server.call("sevdesk_receivables_aging");
  assert.equal(aging.complete, true);
  return cents(aging.total);
}

for (const [companyName, open] of Object.entries(COMPANIES)) {
  for (const [wayName, { env, finalize }] of Object.entries(WAYS_OF_ASKING)) {
    describe(`${companyName}; ${wayName}`, () => {
      test("Approve finalizes the draft, and the customer owes its amount", async (t) => {
        const company = await open(t, env);
        const owedBefore = await receivables(company.server);
        assert.ok(owedBefore > 0);

        const draft = await draftInvoice(company.server);
        assert.deepEqual([draft.status, draft.gross], ["draft", DRAFT_GROSS]);
        assert.equal(await receivables(company.server), owedBefore);
        const booksBefore = await company.snapshot(draft.id);

        const result = await finalize(company, draft.id, "approve");
        assert.deepEqual([result.status, result.record.status], ["done", "open"]);
        assert.deepEqual(result.affected, [{ objectName: "Invoice", id: draft.id }]);
        assert.notDeepEqual(await company.snapshot(draft.id), booksBefore);
        assert.equal(await receivables(company.server), owedBefore + cents(DRAFT_GROSS));
      });

      test("Reject leaves the books unchanged", async (t) => {
        const company = await open(t, env);
        const draft = await draftInvoice(company.server);
        const booksBefore = await company.snapshot(draft.id);

        const result = await finalize(company, draft.id, "reject");
        assert.equal(result.status, "declined");
        assert.deepEqual(await company.snapshot(draft.id), booksBefore);
      });
    });
  }
}
