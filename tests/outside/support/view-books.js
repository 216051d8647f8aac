// Servers for the views, and the books that they show: the practice company's, and some that are hard to draw.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";

import { startPracticeServer, startServer } from "./desktop.js";
import { GENERATIONS } from "./hosted.js";
import { startPracticeApi, TOKEN } from "./practice-api.js";

export const MARKUP = '<img src="x" onerror="document.title=1"></script><b>Fett</b> &amp; Co.';
export const LONG_NAME =
  "Donaudampfschifffahrtselektrizitätenhauptbetriebswerkbauunterbeamtengesellschaft mit beschränkter Haftung " +
  "& Co. Kommanditgesellschaft auf Aktien, Zweigniederlassung Musterhausen";
export const ADDED_DEBTORS = 500;

const MEDIA_TYPE = "text/html;profile=mcp-app";

/** The day that was `days` ago in Germany. */
export function daysAgo(days) {
  return new Date(Date.now() - days * 86_400_000).toLocaleDateString("sv", { timeZone: "Europe/Berlin" });
}

export const LAST_MONTH = daysAgo(Number(daysAgo(0).slice(8)) + 1).slice(0, 7);
export const PAST_YEAR = twelveMonthsTo(LAST_MONTH);

function twelveMonthsTo(last) {
  const [year, month] = last.split("-").map(Number);
  const day = (...parts) => new Date(Date.UTC(...parts)).toISOString().slice(0, 10);
  return { from: day(year - 1, month, 1), to: day(year, month, 0) };
}

/** One call for each view: the tool, and its arguments. */
export const VIEWS = {
  overview: ["overview", {}],
  forecast: ["cash_position", {}],
  receivables: ["receivables_aging", {}],
  payables: ["payables_aging", {}],
  totals: ["records_summarize", { of: "revenue", ...PAST_YEAR }],
  profit: ["profit_and_loss", PAST_YEAR],
  vat: ["vat_summary", { period: LAST_MONTH, basis: "accrual" }],
  month: ["month_plan", {}],
};

const totalsBy = (of, groupBy) => [`${of}-by-${groupBy}`, ["records_summarize", { of, groupBy, ...PAST_YEAR }]];

/** The other shapes that those views take. */
export const VARIANTS = Object.fromEntries([
  ...["quarter", "contact", "tax_rule", "account", "product", "tag"].map((groupBy) => totalsBy("revenue", groupBy)),
  ...["month", "account", "cost_centre"].map((groupBy) => totalsBy("expenses", groupBy)),
  ...["month", "contact"].map((groupBy) => totalsBy("transactions", groupBy)),
  ["revenue-of-all-time", ["records_summarize", { of: "revenue" }]],
  ["revenue-by-year", ["records_summarize", { of: "revenue", groupBy: "year" }]],
  ["profit-by-cost_centre", ["profit_and_loss", { groupBy: "cost_centre", ...PAST_YEAR }]],
  ["vat-of-a-year", ["vat_summary", { ...PAST_YEAR, line: "81" }]],
]);

/** Starts a server for a client that draws views. Without `api` it has the built-in practice company. */
export async function startViewServer({ api, generation = "2025-11-25", env = {} } = {}) {
  const extensions = { "io.modelcontextprotocol/ui": { mimeTypes: [MEDIA_TYPE] } };
  const client = { capabilities: { extensions }, ...GENERATIONS[generation] };
  const settings = { SEVDESK_ALLOW: "all", SEVDESK_TOOLSETS: "all", SEVDESK_CONFIRM: "browser", ...env };
  const account = { SEVDESK_BASE_URL: api?.baseUrl, SEVDESK_API_TOKEN: TOKEN, SEVDESK_RATE_LIMIT: "1000" };
  const server = await (api ? startServer({ ...account, ...settings }, client) : startPracticeServer(settings, client));
  const { tools } = await server.client.listTools();
  return {
    ...server,
    tools,
    async viewPage(tool) {
      const { _meta } = tools.find(({ name }) => name === `sevdesk_${tool}`);
      const [{ mimeType, text }] = (await server.client.readResource({ uri: _meta.ui.resourceUri })).contents;
      assert.equal(mimeType, MEDIA_TYPE);
      return text;
    },
    /** A result as Claude Desktop hands it to a view: without `structuredContent` and `_meta`. */
    async textResult(name, args) {
      const { content, isError } = await server.client.callTool({ name, arguments: args });
      return { content, isError };
    },
    stop: () => server.stop().then(() => api?.stop()),
  };
}

export async function startEmptyBooks() {
  return startViewServer({ api: await startPracticeApi(["--trial"]) });
}

/** The practice company with 500 more debtors, odd names, a bill with Skonto, and a purchase of millions. */
export async function startAwkwardBooks(env = {}) {
  const api = await startPracticeApi();
  const reference = (objectName, id) => ({ id, objectName });
  const [[user], accounts] = await Promise.all([api.get("/SevUser"), api.get("/CheckAccount")]);

  async function bill(name, price, days) {
    const contact = await api.send("POST", "/Contact", { name, category: reference("Category", 3) });
    const { invoice } = await api.send("POST", "/Invoice/Factory/saveInvoice", {
      invoice: {
        ...{ objectName: "Invoice", mapAll: true, invoiceType: "RE", status: 100, currency: "EUR", showNet: true },
        ...{ invoiceDate: daysAgo(days), timeToPay: 14, taxRule: reference("TaxRule", 1) },
        contact: reference("Contact", contact.id),
        contactPerson: reference("SevUser", user.id),
        addressCountry: reference("StaticCountry", 1),
      },
      invoicePosSave: [
        { objectName: "InvoicePos", mapAll: true, name, unity: reference("Unity", 1), quantity: 1, price, taxRate: 19 },
      ],
    });
    await api.send("PUT", `/Invoice/${invoice.id}/sendBy`, { sendType: "VPDF" });
  }

  const unasked = { SEVDESK_CONFIRM: "off", SEVDESK_I_UNDERSTAND_NO_CONFIRM: "1" };
  const server = await startViewServer({ api, env: { ...unasked, ...env } });
  async function buy(supplierName, gross, fields) {
    const draft = { supplierName, number: `B-${gross}`, account: "6815", positions: [{ gross, taxRate: 19 }] };
    const { id } = (await server.call("sevdesk_voucher_create_draft", { ...draft, ...fields })).record;
    await server.call("sevdesk_voucher_finalize", { id });
    return id;
  }

  await bill(LONG_NAME, "98765.43", 40);
  await bill(MARKUP, "54321.00", 50);
  for (let index = 2; index < ADDED_DEBTORS; index += 1) await bill(`Kunde ${index}`, `${index}.50`, index % 150);
  await buy(LONG_NAME, "23456.78", { date: daysAgo(3), dueDate: daysAgo(-27), skontoPercent: 2.5, skontoDays: 10 });
  const date = `${LAST_MONTH}-15`;
  const checkAccount = reference("CheckAccount", accounts.find(({ type }) => type === "offline").id);
  const payment = { amount: "-12345678.90", date, type: "FULL_PAYMENT", checkAccount };
  await api.send("PUT", `/Voucher/${await buy(MARKUP, "12345678.90", { date })}/bookAmount`, payment);
  return { ...server, api };
}

/** The same books behind a proxy that spoils the amount of each invoice and voucher with `name` on it. */
export async function startDamagedBooks(api, name) {
  const proxy = createServer(async (request, response) => {
    const reply = await fetch(new URL(request.url, api.baseUrl), { headers: { Authorization: TOKEN } });
    const body = await reply.json();
    for (const row of [body.objects].flat()) {
      if (row?.sumGross && (row.supplierName ?? row.contact?.name ?? row.addressName) === name) row.sumGross = "viel";
    }
    response.writeHead(reply.status, { "Content-Type": "application/json" }).end(JSON.stringify(body));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  const baseUrl = `http://127.0.0.1:${proxy.address().port}${new URL(api.baseUrl).pathname}`;
  return startViewServer({ api: { baseUrl, stop: () => proxy.close().closeAllConnections() } });
}

/** What a report answers if large books take longer to read than a call may last. That would take a check a minute. */
export const RUNNING = JSON.stringify({ status: "running", complete: false, message: "The books are large." });
