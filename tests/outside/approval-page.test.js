// The approval page as a careful owner uses it: in a real browser, at the real rate limit, on a slow network.

/* global document */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { binary } from "./support/binary.js";
import { draftInvoice } from "./support/books.js";
import {
  assertAccessible,
  decide,
  openPage,
  PHONE,
  shows,
  SMALL_LAPTOP,
  startBrowser,
  startFirefox,
} from "./support/browser.js";
import { bookingSteps, emailSteps, printReceipt, startOffice } from "./support/office.js";
import { scratchFolder } from "./support/scratch.js";
import { waitFor } from "./support/wait.js";

const browser = await startBrowser();
after(() => browser.close());

async function office(t, settings) {
  const started = await startOffice(settings);
  t.after(() => started.stop());
  return started;
}

async function counts(page) {
  return (await page.locator(".counts li").allInnerTexts()).join(", ");
}

async function assertFitsItsWidth(page) {
  const [content, screen] = await page.evaluate(() => {
    return [document.documentElement.scrollWidth, document.documentElement.clientWidth];
  });
  assert.ok(content <= screen, `${content} px on a screen of ${screen} px`);
}

/** The words of names and accounts that do not stand on one line. */
function brokenWords(page) {
  return page.evaluate(() =>
    [...document.querySelectorAll("td > bdi")].flatMap(({ firstChild: text }) =>
      [...text.data.matchAll(/[\p{L}\d]+/gu)].flatMap(({ 0: word, index }) => {
        const range = document.createRange();
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        return range.getClientRects().length > 1 ? [word] : [];
      }),
    ),
  );
}

// The first test mostly waits, so the others run beside it, one after the other.
describe("the approval page", { concurrency: 2 }, () => {
  test("25 bookings fit three screens, and a click after two minutes carries out those that are ticked", async (t) => {
    const { server, network, ask, ...rest } = await office(t);
    const { link, reference } = await ask("batch", { steps: await bookingSteps(rest, browser, 25) });
    const twoMinutes = sleep(120_000);
    const page = await openPage(browser, link);
    const height = await page.evaluate(() => document.documentElement.scrollHeight);
    assert.ok(height <= 3 * SMALL_LAPTOP.height, `${height} px`);
    const approve = await page.locator("button[value=approve]").boundingBox();
    assert.ok(approve.y + approve.height <= SMALL_LAPTOP.height, "the decision is within reach");
    for (const width of [PHONE.width, 980, SMALL_LAPTOP.width]) {
      await page.setViewportSize({ width, height: SMALL_LAPTOP.height });
      await assertFitsItsWidth(page);
      assert.deepEqual(await brokenWords(page), []);
    }
    assert.match(await page.innerText("#step-2"), /Telekommunikationsgesellschaft[^]*6805[^]*60\.11/);
    assert.match(await page.innerText("#step-3"), /addressed to somebody else/);

    await page.click("#step-1 summary");
    const pictures = page.locator("#step-1 img");
    assert.equal(await pictures.count(), 2);
    for (const picture of await pictures.all()) {
      await picture.scrollIntoViewIfNeeded();
      await waitFor("a drawn page", () => picture.evaluate((image) => image.naturalHeight > 1000));
    }
    const [figures, receipt] = await Promise.all(["h2", ".receipt"].map((part) => page.locator(`#step-1 ${part}`).boundingBox()));
    assert.ok(receipt.x > figures.x && receipt.y === figures.y, "the receipt stands beside its figures");
    await page.click("#step-3 summary");
    assert.match(await page.innerText("#step-3 .sheet"), /Weiß & Söhne GmbH[^]*Beispiel KG[^]*Prüfung[^]*DE02/);
    await assertAccessible(page);

    await page.click(".warnings a[href='#step-3']");
    await page.uncheck("#step-3 input");
    await shows(page, "24 × Book a payment made");
    await twoMinutes;
    assert.deepEqual(network.writes, []);
    await decide(page, "approve");
    await shows(page, "Being carried out");
    await assertAccessible(page);
    await page.locator(".counts").waitFor({ timeout: 240_000 });
    assert.equal(await counts(page), "24 done, 0 failed, 1 not run, 0 unclear");
    const result = await page.locator(".counts").boundingBox();
    assert.ok(result.y > 0 && result.y < SMALL_LAPTOP.height, "the result is in view, in spite of the anchor");
    await assertAccessible(page);

    const { succeeded, items } = await server.call("sevdesk_resume", { reference });
    assert.deepEqual([succeeded, items[2].status], [24, "not_run"]);
    assert.equal(network.writes.filter((path) => path.endsWith("/bookAmount")).length, 24);
  });

  test("with scripts off and an anchor in the address, it follows the work, and Stop ends it", async (t) => {
    const { network, ask, ...rest } = await office(t);
    const { link } = await ask("batch", { steps: await emailSteps(rest, 10) });
    const page = await openPage(browser, `${link}#step-10`, { javaScriptEnabled: false });
    await page.uncheck("#step-1 input");
    assert.match(await page.innerText(".decision"), /totals above still include/);
    await decide(page, "approve");
    await shows(page, /Step [2-4] of 9/);
    await decide(page, "stop");
    await shows(page, "You stopped it.");
    await page.locator(".counts").waitFor();
    const sent = network.writes.length;
    assert.ok(sent > 0 && sent < 9, `${sent} e-mails`);
    assert.equal(await counts(page), `${sent} done, 0 failed, ${10 - sent} not run, 0 unclear`);
    assert.equal(new URL(page.url()).hash, "");
  });

  test("on a phone, the recipient and the amount come before the decision", async (t) => {
    const { ask, ...rest } = await office(t, { SEVDESK_LANGUAGE: "de" });
    const steps = await emailSteps(rest, 4);
    for (const [tool, args, last] of [
      ["invoice_send_email", steps[0].arguments, ".summary"],
      ["batch", { steps: steps.slice(1) }, "#step-3"],
    ]) {
      const page = await openPage(browser, (await ask(tool, args)).link, { viewport: PHONE });
      assert.match(await page.innerText(last), /@kunde\.example[^]*\d,\d\d\s€/);
      const [before, decision] = await Promise.all([last, ".decision"].map((part) => page.locator(part).boundingBox()));
      assert.ok(decision.y >= before.y + before.height);
      await assertFitsItsWidth(page);
      await assertAccessible(page);
      await decide(page, "approve");
      await shows(page, "Sie können diese Seite schließen");
    }
  });

  test("the keyboard does it all, Back and reload send nothing again, and a late no is told so", async (t) => {
    const { network, ask, ...rest } = await office(t);
    const { link } = await ask("batch", { steps: await emailSteps(rest, 2) });
    const [page, staleTab] = [await openPage(browser, link), await openPage(browser, link, { javaScriptEnabled: false })];
    const tabTo = async (selector) => {
      for (let presses = 0; (await page.locator(`${selector}:focus`).count()) === 0; presses += 1) {
        assert.ok(presses < 30, `${selector} can be reached`);
        await page.keyboard.press("Tab");
      }
    };
    await tabTo("#step-1 input");
    await page.keyboard.press("Space");
    await page.keyboard.press("Enter");
    await page.reload();
    await shows(page, "Only 1 of 2 steps.");
    await tabTo("#step-2 summary");
    await page.keyboard.press("Enter");
    assert.ok(await page.locator("#step-2 .document").isVisible());
    await tabTo("button[value=approve]");
    await page.keyboard.press("Enter");
    await page.locator(".counts").waitFor();

    await page.reload();
    assert.equal(await counts(page), "1 done, 0 failed, 1 not run, 0 unclear");
    await page.goto(new URL("/style.css", link).href);
    await page.goBack();
    await page.locator(".counts").waitFor();
    assert.equal(network.writes.length, 1);

    await decide(staleTab, "reject");
    assert.match(await staleTab.innerText("main"), /Too late: it was carried out/);
    assert.equal(await staleTab.locator(".notice.good").count(), 0);
  });

  test("after a replaced receipt, it moves on to the new question and says what changed", async (t) => {
    const { network, ask, ...rest } = await office(t);
    const [{ arguments: booking }] = await bookingSteps(rest, browser, 1);
    const page = await openPage(browser, (await ask("voucher_finalize", { id: booking.id })).link);
    const file = await printReceipt(rest, browser, { supplier: "Andere Firma", number: "X-1", gross: "1.00" });
    await rest.colleague.call("sevdesk_voucher_update_draft", { id: booking.id, file });
    await decide(page, "approve");
    await shows(page, "The file was replaced.");
    assert.deepEqual(network.writes, []);
    await assertAccessible(page);
    await decide(page, "approve");
    await shows(page, "You can close this page");
    assert.equal(network.writes.length, 1);
  });

  test("an open page says by itself that its request has expired, or that the server has gone", async (t) => {
    const { server, colleague, ask } = await office(t, { SEVDESK_CONFIRM_TIMEOUT_MS: "6000" });
    const { id } = await draftInvoice(colleague);
    const { link } = await ask("invoice_finalize", { id });
    const pages = await Promise.all([true, false].map((javaScriptEnabled) => openPage(browser, link, { javaScriptEnabled })));
    await Promise.all(pages.map((page) => shows(page, "The request has expired.")));

    const page = await openPage(browser, (await ask("invoice_delete_draft", { id })).link);
    await server.stop();
    await shows(page, /no longer (current|valid)/i);
    assert.equal(await page.locator("button:visible").count(), 0);
  });

  test("`call` stays up until the page has the result of a batch", async (t) => {
    const { env, ...rest } = await office(t);
    const steps = JSON.stringify({ steps: await emailSteps(rest, 3) });
    const command = spawn(binary, ["call", "batch", steps], { env: { ...env, HOME: scratchFolder("home") } });
    t.after(() => command.kill());
    const ended = once(command, "exit");
    const { value: line } = await createInterface(command.stderr)[Symbol.asyncIterator]().next();
    const page = await openPage(browser, line.match(/http\S+/)[0], { javaScriptEnabled: false });
    await decide(page, "approve");
    assert.deepEqual(await ended, [0, null]);
    assert.equal(await counts(page), "3 done, 0 failed, 0 not run, 0 unclear");
  });

  test("in Firefox, a batch is read, trimmed, approved and followed to a refused step", async (t) => {
    const { network, ask, ...rest } = await office(t);
    const steps = await emailSteps(rest, 4);
    network.refuse = (path) => (path.includes(steps[1].arguments.id) ? [422, { error: { message: "Gesperrt" } }] : undefined);
    const firefox = await startFirefox();
    t.after(() => firefox.close());
    const page = await firefox.newPage();
    // Reading fails while the page is being loaded anew.
    const textOf = (selector) => page.$eval(selector, (element) => element.innerText).catch(() => "");
    await page.goto(`${(await ask("batch", { steps })).link}#step-4`);
    await page.click("#step-4 input");
    await waitFor("the new count", async () => (await textOf("#left-out")) === "Only 3 of 4 steps.");
    await page.click("#step-4 summary");
    assert.match(await textOf("#step-4"), /buchhaltung4@kunde\.example[^]*Customer[^]*Total/);
    await assertFitsItsWidth(page);
    await page.click("button[value=approve]");
    const counted = await waitFor("the outcome", () => textOf(".counts"));
    assert.match(counted, /2 done\s+1 failed\s+1 not run\s+0 unclear/);
    assert.match(await textOf(".exceptions"), /2\. Send[^]*sevDesk refused it[^]*Gesperrt[^]*You left it out/);
    assert.equal(network.writes.length, 2);
  });
});
