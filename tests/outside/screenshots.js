// Pictures of our pages in both languages, light and dark: node screenshots.js FOLDER

import { join } from "node:path";

import { draftInvoice } from "./support/books.js";
import { decide, openPage, startBrowser } from "./support/browser.js";
import { install, pack } from "./support/bundle.js";
import { startExtension } from "./support/desktop.js";
import { startPracticeApi, TOKEN } from "./support/practice-api.js";
import { startSecretService } from "./support/secret-service.js";

const [folder] = process.argv.slice(2);
if (!folder) {
  console.error("usage: node screenshots.js FOLDER");
  process.exit(2);
}

async function photograph(page, name) {
  for (const colorScheme of ["light", "dark"]) {
    const path = join(folder, `${name}-${colorScheme}.png`);
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path });
    console.log(path);
  }
}

async function approval(server, language) {
  const { id } = await draftInvoice(server);
  const { reference } = await server.call("sevdesk_invoice_finalize", { id });
  const page = await openPage(browser, await server.printed.next());
  await photograph(page, `approval-${language}`);
  await decide(page, "approve");
  await photograph(page, `approved-${language}`);
  await server.call("sevdesk_resume", { reference });
}

async function batch(server, language) {
  const ids = async (status) => (await server.call("sevdesk_invoices_list", { status })).items.map(({ id }) => id);
  const [[draft], [first, second, third]] = [await ids("draft"), await ids("overdue")];
  const cash = (await server.call("sevdesk_bank_accounts_list")).items.find(({ type }) => type === "cash_register");
  const email = { to: "kasse@kunde.example", subject: "Ihre Rechnung", text: "Guten Tag,\n\nanbei die Rechnung." };
  const steps = [
    { tool: "sevdesk_invoice_send_email", arguments: { id: draft, ...email } },
    { tool: "sevdesk_invoice_send_email", arguments: { id: first, ...email } },
    ...[second, third].map((id) => ({
      tool: "sevdesk_invoice_book_payment",
      arguments: { id, amount: 50, checkAccountId: cash.id },
    })),
  ];
  await server.call("sevdesk_batch", { steps });
  const page = await openPage(browser, await server.printed.next());
  await photograph(page, `batch-${language}`);
  await page.setViewportSize({ width: 390, height: 1600 });
  await photograph(page, `batch-narrow-${language}`);
}

async function connect(server, language) {
  await server.call("sevdesk_connect");
  const page = await openPage(browser, await server.printed.next());
  await photograph(page, `connect-${language}`);
  await page.fill("#token", TOKEN);
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  await photograph(page, `connected-${language}`);
}

const extension = await install(pack());
const browser = await startBrowser();
for (const language of ["de", "en"]) {
  const [api, keychain] = await Promise.all([startPracticeApi(), startSecretService()]);
  const env = { SEVDESK_CONFIRM_OPEN: "0", SEVDESK_BASE_URL: api.baseUrl, DBUS_SESSION_BUS_ADDRESS: keychain.address };
  const practice = await startExtension(extension, { panel: { practice: true, language }, env });
  const real = await startExtension(extension, { panel: { language }, env });
  await approval(practice, language);
  await batch(practice, language);
  await connect(real, language);
  await Promise.all([practice, real, api, keychain].map((running) => running.stop()));
}
await browser.close();
