// An owner's office: books behind a slow network, a server at the real rate limit, and typical work to approve.

import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";

import { repository } from "./binary.js";
import { startServer } from "./desktop.js";
import { startPracticeApi, TOKEN } from "./practice-api.js";
import { scratchFolder } from "./scratch.js";
import { startSlowNetwork } from "./slow-network.js";

/** Invented suppliers, each with a booking account. */
const SUPPLIERS = [
  ["Bürobedarf Musterklammer GmbH", "6815"],
  ["Beispiel Telekommunikationsgesellschaft mbH", "6805"],
  ["Fachbuchhandlung Musterseite", "6820"],
  ["Werbeagentur Platzhalter & Partner", "6600"],
];

export async function startOffice(settings = {}) {
  const api = await startPracticeApi();
  const network = await startSlowNetwork(api);
  const receipts = scratchFolder("receipts");
  const shared = { SEVDESK_API_TOKEN: TOKEN, SEVDESK_ALLOW: "all", SEVDESK_FILE_DIRS: receipts, SEVDESK_LANGUAGE: "en" };
  const env = { ...shared, SEVDESK_BASE_URL: network.baseUrl, SEVDESK_CONFIRM: "browser", SEVDESK_CONFIRM_OPEN: "0" };
  const server = await startServer({ ...env, ...settings });
  // The colleague prepares the records. They are asked nothing, and pass neither the proxy nor the rate limit.
  const colleague = await startServer({
    ...shared,
    SEVDESK_BASE_URL: api.baseUrl,
    SEVDESK_RATE_LIMIT: "1000",
    SEVDESK_CONFIRM: "off",
    SEVDESK_I_UNDERSTAND_NO_CONFIRM: "1",
  });
  return {
    api,
    network,
    server,
    colleague,
    receipts,
    env,
    /** Makes a call that must ask, and returns its reference and the link to its page. */
    async ask(tool, args) {
      const { status, reference } = await server.call(`sevdesk_${tool}`, args);
      assert.equal(status, "approval_pending");
      return { reference, link: await server.printed.next() };
    },
    async stop() {
      await Promise.all([server.stop(), colleague.stop()]);
      network.stop();
      await api.stop();
    },
  };
}

/** Prints an invented bill of two pages into the receipt folder, and returns its file name. */
export async function printReceipt({ receipts }, browser, { supplier, number, gross }) {
  const page = await browser.newPage();
  await page.setContent(`<body style="font: 20px sans-serif; margin: 3em"><h1>${supplier.replace("&", "&amp;")}</h1>
    <p>Musterweg 1, 12345 Musterstadt<h2>Rechnung ${number}</h2><p>Lieferung laut Auftrag
    <p><b>Gesamtbetrag ${gross.replace(".", ",")} €</b>, darin 19 % USt.
    <h2 style="break-before: page">Allgemeine Bedingungen</h2><p>Erfundener Beleg zum Üben.`);
  await page.pdf({ path: join(receipts, `${number}.pdf`), format: "A4" });
  await page.close();
  return `${number}.pdf`;
}

/** Returns steps that each book a bank transaction on a voucher draft with a receipt. The third is an e-invoice. */
export async function bookingSteps(office, browser, count) {
  const { api, colleague, receipts } = office;
  const bank = (await api.get("/CheckAccount")).find(({ type }) => type === "online");
  const today = (await colleague.call("sevdesk_account_info")).today;
  const steps = [];
  for (let index = 0; index < count; index += 1) {
    const [supplier, account] = SUPPLIERS[index % SUPPLIERS.length];
    const bill = { supplier, number: `ER-${7001 + index}`, gross: `${23 + index * 37}.${10 + index}` };
    let draft;
    if (index === 2) {
      copyFileSync(join(repository, "tests/it/support/einvoices/invoice.ubl.xml"), join(receipts, "e-rechnung.xml"));
      draft = await colleague.call("sevdesk_voucher_import_einvoice", { file: "e-rechnung.xml", account });
    } else {
      const file = await printReceipt(office, browser, bill);
      const positions = [{ gross: bill.gross, taxRate: 19, name: "Lieferung laut Auftrag" }];
      const fields = { supplierName: supplier, number: bill.number, date: today, account, positions, file };
      draft = await colleague.call("sevdesk_voucher_create_draft", fields);
    }
    const { id, gross, number } = draft.record;
    const transaction = await api.send("POST", "/CheckAccountTransaction", {
      valueDate: today,
      amount: `-${gross}`,
      payeePayerName: supplier,
      paymtPurpose: `Rechnung ${number}`,
      status: 100,
      checkAccount: { id: bank.id, objectName: "CheckAccount" },
    });
    steps.push({ tool: "sevdesk_voucher_book_payment", arguments: { id, transactionId: transaction.id } });
  }
  return steps;
}

/** Returns steps that each e-mail a finished invoice to an address of its own. */
export async function emailSteps({ colleague }, count) {
  const { items } = await colleague.call("sevdesk_invoices_list", { status: "paid", limit: count });
  assert.equal(items.length, count);
  const email = { subject: "Ihre Rechnung", text: "Guten Tag,\n\nanbei die Rechnung." };
  return items.map(({ id }, index) => ({
    tool: "sevdesk_invoice_send_email",
    arguments: { id, to: `buchhaltung${index + 1}@kunde.example`, ...email },
  }));
}
