// An owner's first minutes, in a real browser and against a real Secret Service: no token, the
// connect page, a paste, and the question answered.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { openPage, startBrowser } from "./support/browser.js";
import { install, pack } from "./support/bundle.js";
import { startExtension } from "./support/desktop.js";
import { startPracticeApi, TOKEN } from "./support/practice-api.js";
import { startSecretService } from "./support/secret-service.js";

const browser = await startBrowser();
after(() => browser.close());

test("a wrong token is refused on the page, and the right one answers the question", async (t) => {
  const [api, keychain] = await Promise.all([startPracticeApi(), startSecretService()]);
  t.after(() => Promise.all([api.stop(), keychain.stop()]));
  const env = { SEVDESK_BASE_URL: api.baseUrl, DBUS_SESSION_BUS_ADDRESS: keychain.address };
  const server = await startExtension(await install(pack()), { env });
  t.after(() => server.stop());
  await assert.rejects(server.call("sevdesk_receivables_aging"), /sevdesk_connect/);

  await server.call("sevdesk_connect");
  const page = await openPage(browser, await server.opened.next(), { javaScriptEnabled: false });
  const paste = async (token) => {
    await page.fill("#token", token);
    await Promise.all([page.waitForNavigation(), page.keyboard.press("Enter")]);
    return page.innerText("body");
  };

  assert.match(await paste(TOKEN.slice(1)), /kein Token, deshalb wurde es nicht gesendet/);
  assert.equal(keychain.lookup(), "");
  assert.match(await paste(` ${TOKEN} `), /Verbunden mit Übungsfirma Musterwerk/);
  assert.equal(keychain.lookup(), TOKEN);
  assert.equal((await server.call("sevdesk_receivables_aging")).complete, true);
});
