// Pictures of the views: those for the manual, and all that are worth a look after a change.

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { NARROW, startChat, WIDE } from "./chat.js";
import {
  MARKUP,
  RUNNING,
  startAwkwardBooks,
  startDamagedBooks,
  startEmptyBooks,
  startViewServer,
  VARIANTS,
  VIEWS,
} from "./view-books.js";

/** The checks use the system's font. Inter, where it is installed, is closer to what a host has. */
const FONT = "Inter, sans-serif";
const DETAILS = { de: "Details anzeigen", en: "Show details" };
const LAPTOP = 1100;
const MAX_HEIGHT = 3200;

async function photograph(view, path) {
  const { width } = view.page.viewportSize();
  const height = Math.min((await view.look()).height, MAX_HEIGHT);
  await view.page.mouse.move(0, 0);
  await view.page.setViewportSize({ width, height });
  await view.frame.waitForFunction((wanted) => globalThis.innerHeight === wanted, height);
  await view.frame.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))");
  // The frame is painted by a process of its own, which can lag behind, so this waits for two equal pictures.
  let [earlier, latest] = [undefined, await view.page.screenshot()];
  while (!earlier?.equals(latest)) {
    await sleep(100);
    [earlier, latest] = [latest, await view.page.screenshot({ path })];
  }
  console.log(path);
}

export async function manualPictures(browser, folder) {
  const [chat, server] = await Promise.all([startChat(browser), startViewServer()]);
  for (const name of ["overview", "forecast", "receivables", "totals", "profit", "vat", "month"]) {
    for (const language of ["de", "en"]) {
      const view = await chat.show(server, ...VIEWS[name], { language, font: FONT });
      await photograph(view, join(folder, `view-${name}-${language}.png`));
    }
  }
  await server.stop();
}

export async function viewPictures(browser, folder) {
  const chat = await startChat(browser, { reducedMotion: "reduce" });
  const file = (...parts) => join(folder, `${parts.join("-")}.png`);

  /** Each call is shown narrow in German and wide in English, as a card and in full screen. */
  async function series(books, server, calls, [narrowTheme, wideTheme] = ["light", "dark"]) {
    for (const [name, call] of Object.entries(calls)) {
      for (const [width, language, theme] of [
        [NARROW, "de", narrowTheme],
        [WIDE, "en", wideTheme],
      ]) {
        const view = await chat.show(server, ...call, { width, language, theme, font: FONT });
        await photograph(view, file(books, "card", width, theme, name));
        await view.press(DETAILS[language]);
        if (width === WIDE) await view.resize(LAPTOP);
        await photograph(view, file(books, "full", width === WIDE ? LAPTOP : width, theme, name));
      }
    }
  }

  const [practice, empty, awkward] = await Promise.all([startViewServer(), startEmptyBooks(), startAwkwardBooks()]);
  const damaged = await startDamagedBooks(awkward.api, MARKUP);
  const byName = ["revenue-by-contact", "transactions-by-month"].map((name) => [name, VARIANTS[name]]);
  await series("practice", practice, VIEWS);
  await series("practice", practice, VIEWS, ["dark", "light"]);
  await series("variant", practice, VARIANTS);
  await series("empty", empty, VIEWS);
  await series("awkward", awkward, { ...VIEWS, ...Object.fromEntries(byName) });
  await series("incomplete", damaged, { overview: VIEWS.overview, receivables: VIEWS.receivables });

  const options = { width: NARROW, language: "de", font: FONT };
  for (const [name, call, row] of [
    ["postings", VIEWS.profit, "Miete"],
    ["vat-line", VIEWS.vat, "Umsätze zu 7"],
    ["transactions", VARIANTS["transactions-by-month"], "März"],
    ["debtor", VIEWS.receivables, "Müller"],
  ]) {
    const view = await chat.show(practice, ...call, options);
    await view.press(DETAILS.de);
    await view.press(row);
    await photograph(view, file("records", NARROW, name));
    await view.resize(LAPTOP);
    await photograph(view, file("records", LAPTOP, name));
  }
  for (const [name, happen] of Object.entries({
    loading: () => {},
    running: (view) => view.sendText(RUNNING),
    cancelled: (view) => view.send("sendToolCancelled", {}),
    unreadable: (view) => view.sendText("The result was saved to a file."),
  })) {
    const view = await chat.open(practice, "overview", options);
    await view.send("sendToolInput", { arguments: {} });
    await happen(view);
    await photograph(view, file("state", name));
  }
  await photograph(await chat.show(practice, "profit_and_loss", {}, options), file("state", "error"));

  await reportPictures(browser, practice, file);
  await Promise.all([practice, empty, damaged].map((server) => server.stop()));
  await awkward.stop();
}

/** The pages that `report_open` shows in the browser, on the screen and on paper. */
async function reportPictures(browser, server, file) {
  const page = await browser.newPage({ viewport: { width: LAPTOP, height: 800 } });
  for (const [name, [tool, args]] of Object.entries(VIEWS)) {
    await server.call("sevdesk_report_open", { tool: `sevdesk_${tool}`, arguments: args });
    await page.goto(await server.opened.next());
    const path = file("browser", name);
    await page.screenshot({ path, fullPage: true });
    await page.pdf({ path: path.replace(/png$/, "pdf"), preferCSSPageSize: true });
    console.log(path);
  }
}
