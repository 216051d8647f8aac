// Pictures of our pages and views in both languages, light and dark: node screenshots.js FOLDER [SET]
//
// The set `pages` has the approval and connect pages, `views` every view with easy and with awkward books, and `manual`
// the views that docs/images holds. Without a set, all are taken.

import { readFileSync } from "node:fs";
import { join } from "node:path";

import { repository } from "./support/binary.js";
import { draftInvoice } from "./support/books.js";
import { decide, openPage, PHONE, SMALL_LAPTOP, startBrowser } from "./support/browser.js";
import { install, pack } from "./support/bundle.js";
import { call, startExtension } from "./support/desktop.js";
import { connect as connectHosted, startHosted } from "./support/hosted.js";
import { bookingSteps, emailSteps, startOffice } from "./support/office.js";
import { startPracticeApi, TOKEN } from "./support/practice-api.js";
import { startSecretService } from "./support/secret-service.js";
import { startSlowNetwork } from "./support/slow-network.js";
import { manualPictures, viewPictures } from "./support/view-pictures.js";

const SETS = { pages: pagePictures, views: viewPictures, manual: manualPictures };

const [folder, set] = process.argv.slice(2);
if (!folder || (set && !Object.hasOwn(SETS, set))) {
  console.error("usage: node screenshots.js FOLDER [pages | views | manual]");
  process.exit(2);
}

async function photograph(page, name, fullPage = false) {
  for (const colorScheme of ["light", "dark"]) {
    const path = join(folder, `${name}-${colorScheme}.png`);
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path, fullPage });
    console.log(path);
  }
}

async function approval(server, language) {
  const { id } = await draftInvoice(server);
  await server.call("sevdesk_invoice_finalize", { id });
  const page = await openPage(browser, await server.printed.next());
  await photograph(page, `approval-${language}`);
  await decide(page, "approve");
  await photograph(page, `approved-${language}`);
}

async function batches(language) {
  const office = await startOffice({ SEVDESK_LANGUAGE: language, SEVDESK_RATE_LIMIT: "1000" });
  const bookings = await bookingSteps(office, browser, 25);
  const open = async (tool, args) => openPage(browser, (await office.ask(tool, args)).link);
  const page = await open("batch", { steps: bookings });
  await photograph(page, `batch-${language}`);
  await photograph(page, `batch-whole-${language}`, true);
  for (const step of [1, 3]) {
    await page.click(`#step-${step} summary`);
    await page.locator(`#step-${step}`).evaluate((row) => row.scrollIntoView());
    await page.waitForLoadState("networkidle");
    await page.locator(`#step-${step} img`).evaluateAll((images) => images[0]?.decode());
    await photograph(page, `batch-step-${step}-${language}`);
  }

  const emails = await emailSteps(office, 4);
  const single = await open("invoice_send_email", emails[3].arguments);
  await single.setViewportSize(PHONE);
  await photograph(single, `email-phone-${language}`);

  const mixed = await open("batch", { steps: [...emails.slice(0, 3), ...bookings.slice(3, 6)] });
  await photograph(mixed, `mixed-${language}`, true);
  await mixed.setViewportSize(PHONE);
  await photograph(mixed, `mixed-phone-${language}`, true);
  await mixed.setViewportSize(SMALL_LAPTOP);
  await mixed.uncheck("#step-3 input");
  const refusal = [422, { error: { message: "Ungültige Adresse" } }];
  office.network.refuse = (path) => (path.includes(emails[1].arguments.id) ? refusal : undefined);
  await office.colleague.call("sevdesk_voucher_update_draft", { id: bookings[4].arguments.id, account: "6300" });
  await decide(mixed, "approve");
  await photograph(mixed, `running-${language}`);
  await mixed.locator(".counts").waitFor();
  await photograph(mixed, `outcome-${language}`, true);
  await office.stop();
}

async function connect(server, language) {
  await server.call("sevdesk_connect");
  const page = await openPage(browser, await server.printed.next());
  await photograph(page, `connect-${language}`);
  await page.fill("#token", TOKEN);
  await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
  await photograph(page, `connected-${language}`);
}

async function hosted(api, language) {
  const network = await startSlowNetwork(api);
  const server = await startHosted(api, { SEVDESK_BASE_URL: network.baseUrl });
  const page = await browser.newPage({ locale: language });
  const look = async (name) => {
    for (const [size, viewport] of [["", SMALL_LAPTOP], ["-phone", PHONE]]) {
      await page.setViewportSize(viewport);
      await photograph(page, `hosted-${name}${size}-${language}`, true);
    }
  };
  const press = (selector) => Promise.all([page.waitForEvent("load"), page.click(selector)]);
  const { client } = await connectHosted(server, page, { tiers: ["write", "commit"], look: () => look("consent") });
  const connected = { call: (name, args = {}) => call(client, name, args) };

  const invoice = readFileSync(join(repository, "tests/it/support/einvoices/invoice.ubl.xml"));
  const { uploadLink } = await connected.call("sevdesk_receipts_list");
  const upload = async (files) => {
    await page.goto(uploadLink);
    await page.setInputFiles("#file", files.map(([name, content]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(content) })));
    await press("button.primary");
  };
  await upload([["Rechnung.xml", invoice]]);
  await connected.call("sevdesk_voucher_import_einvoice", { file: (await connected.call("sevdesk_receipts_list")).items[0].file });
  await upload([["Rechnung.xml", invoice.subarray(0, 900)], ["Scan.pdf", "%PDF-1.7"]]);
  await look("upload");
  await page.goto(`${uploadLink}0`);
  await look("unknown-link");

  await connected.call("sevdesk_invoice_finalize", { id: (await draftInvoice(connected)).id });
  await page.goto(new URL("/approvals", server.url).href);
  await look("inbox");
  await press("li a");
  await look("request");
  network.sevdesk = "hangs";
  await decide(page, "approve");
  await look("unconfirmed");
  await press("main a");
  network.sevdesk = "rejects";
  await decide(page, "approve");
  await look("signed-out");
  await client.close();
  network.stop();
  await server.stop();
}

async function pagePictures() {
  const extension = await install(pack());
  for (const language of ["de", "en"]) {
    const [api, keychain] = await Promise.all([startPracticeApi(), startSecretService()]);
    const env = { SEVDESK_CONFIRM_OPEN: "0", SEVDESK_BASE_URL: api.baseUrl, DBUS_SESSION_BUS_ADDRESS: keychain.address };
    const practice = await startExtension(extension, { panel: { practice: true, language }, env });
    const real = await startExtension(extension, { panel: { language }, env });
    await approval(practice, language);
    await batches(language);
    await connect(real, language);
    await hosted(api, language);
    await Promise.all([practice, real, api, keychain].map((running) => running.stop()));
  }
}

const browser = await startBrowser();
for (const take of set ? [SETS[set]] : Object.values(SETS)) await take(browser, folder);
await browser.close();
