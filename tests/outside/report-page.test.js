// `sevdesk_report_open` shows the same views in the browser, and saves them as files that need nothing else.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";

import { cents } from "./support/books.js";
import { startBrowser } from "./support/browser.js";
import { NARROW, startChat } from "./support/chat.js";
import { inspect, pressOpener } from "./support/in-browser/inspect.js";
import { scratchFolder } from "./support/scratch.js";
import { ADDED_DEBTORS, MARKUP, startAwkwardBooks, startViewServer, VIEWS } from "./support/view-books.js";
import {
  amountIn,
  amountsIn,
  assertFiguresFrom,
  assertLaidOut,
  assertViewAccessible,
  readToTheEnd,
} from "./support/view-checks.js";

const LAPTOP = { width: 1100, height: 800 };
/** A4 less the margins of the style sheet. */
const PAPER = { width: 688, height: 1000 };

const env = { SEVDESK_OUTPUT_DIR: scratchFolder("reports"), SEVDESK_LANGUAGE: "de" };
const [requests, errors] = [[], []];
let browser, page, practice;

before(async () => {
  [browser, practice] = await Promise.all([startBrowser(), startViewServer({ env })]);
  page = await browser.newPage();
  page.on("request", (request) => requests.push(request.url()));
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
});

after(() => Promise.all([browser.close(), practice.stop()]));

/** Loads the report from the program's own page or from a saved file, and returns what is seen. */
async function open(server, [tool, args], { save }) {
  const { status, path } = await server.call("sevdesk_report_open", { tool, arguments: args, save });
  assert.equal(status, save ? "saved" : "opened");
  const address = save ? pathToFileURL(path).href : await server.opened.next();
  requests.length = 0;
  await page.emulateMedia({ media: "screen", colorScheme: "light" });
  await page.setViewportSize(LAPTOP);
  await page.goto(address);
  const seen = await page.evaluate(inspect);
  assert.deepEqual([requests, errors], [[address], []]);
  assertLaidOut(seen, tool);
  return seen;
}

test("each view has the same figures in the chat, in the browser, in a file and on paper", async () => {
  const chat = await startChat(browser);
  for (const [name, call] of Object.entries(VIEWS)) {
    const view = await chat.show(practice, ...call, { width: LAPTOP.width, context: { displayMode: "fullscreen" } });
    const figures = amountsIn(await readToTheEnd(view.frame, "de"));
    assert.ok(figures.length > 10, name);
    assert.deepEqual(amountsIn(await open(practice, call, { save: false })), figures, name);
    assert.match(await page.locator("header .subtitle").innerText(), /Musterwerk/, name);

    const file = await open(practice, call, { save: true });
    assert.deepEqual(amountsIn(file), figures, name);
    assertFiguresFrom(file, view.texts);
    assert.deepEqual([file.layout, file.colors.background], ["page", "rgb(255, 255, 255)"]);
    assert.ok(file.text.includes("Übungsfirma"));
    assert.match(await page.locator("header .subtitle").innerText(), /Musterwerk/, name);
    assert.deepEqual(
      file.controls.filter((label) => !label.endsWith("(auf Englisch)")),
      ["Drucken"],
    );

    await page.emulateMedia({ colorScheme: "dark" });
    await page.setViewportSize({ width: NARROW, height: 800 });
    await page.waitForFunction(() => globalThis.document.documentElement.dataset.theme === "dark");
    assertLaidOut(await page.evaluate(inspect), `${name}, narrow`);
    if (["overview", "month"].includes(name)) await assertViewAccessible(page, "dark");

    await page.emulateMedia({ media: "print" });
    await page.setViewportSize(PAPER);
    const paper = await page.evaluate(inspect);
    assert.deepEqual([amountsIn(paper), paper.overflow, paper.colors.text], [figures, 0, "rgb(30, 36, 40)"], name);
    assert.ok(!paper.controls.includes("Drucken"));
  }
  assert.match(
    (await page.pdf({ preferCSSPageSize: true })).toString("latin1"),
    /\/MediaBox \[0 0 59[45]\.\d+ 84[12]\./,
  );
});

test("in the browser the records behind a figure come from the page's own server", async () => {
  await open(practice, VIEWS.profit, { save: false });
  const pressed = await page.evaluate(pressOpener, 0);
  const { rows } = await readToTheEnd(page, "de");
  const sum = rows.Buchungen.reduce((total, text) => total + cents(amountIn(text, "de")), 0);
  assert.equal(sum, cents(amountIn(pressed.main, "de")));
  assert.ok(requests.length > 1);
  assert.deepEqual(
    [[...new Set(requests.map((url) => new URL(url).origin))], errors],
    [[new URL(page.url()).origin], []],
  );
  await assertViewAccessible(page, "light");
});

test("a file holds all of 500 debtors, with markup as text, and a page whose server has ended says so", async (t) => {
  const awkward = await startAwkwardBooks(env);
  t.after(awkward.stop);
  const { count, total } = await awkward.call("sevdesk_receivables_aging");
  const { rows, text, tags } = await open(awkward, VIEWS.receivables, { save: true });
  const amounts = rows["Offene Posten"].map((amount) => cents(amountIn(amount, "de")));
  assert.ok(count > ADDED_DEBTORS);
  assert.deepEqual([amounts.length, amounts.reduce((sum, amount) => sum + amount)], [count, cents(total)]);
  assert.ok(text.includes(MARKUP) && !tags.includes("img") && !tags.includes("b"));

  await open(awkward, VIEWS.vat, { save: false });
  await awkward.client.close();
  await page.evaluate(pressOpener, 0);
  assert.match((await readToTheEnd(page, "de")).text, /Es kam keine Antwort/);
});
