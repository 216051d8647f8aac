// Pictures of the approval page in both languages, light and dark: node screenshots.js FOLDER

import { join } from "node:path";

import { draftInvoice } from "./support/books.js";
import { decide, openPage, startBrowser } from "./support/browser.js";
import { install, pack } from "./support/bundle.js";
import { startExtension } from "./support/desktop.js";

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

const extension = await install(pack());
const browser = await startBrowser();
try {
  for (const language of ["de", "en"]) {
    const env = { SEVDESK_LANGUAGE: language, SEVDESK_CONFIRM_OPEN: "0" };
    const server = await startExtension(extension, { panel: { practice: true }, env });
    try {
      const { id } = await draftInvoice(server);
      await server.call("sevdesk_invoice_finalize", { id });
      const page = await openPage(browser, await server.printed.next());
      await photograph(page, `approval-${language}`);
      await decide(page, "approve");
      await photograph(page, `approved-${language}`);
    } finally {
      await server.stop();
    }
  }
} finally {
  await browser.close();
}
