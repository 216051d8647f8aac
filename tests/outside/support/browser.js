// A headless browser, in the role of the person who approves.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import axe from "axe-core";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";

export const SMALL_LAPTOP = { width: 1280, height: 680 };
export const PHONE = { width: 390, height: 750 };

function findBrowser(program, variable) {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, program));
  const executablePath = process.env[variable] ?? onPath.find((file) => existsSync(file));
  assert.ok(executablePath, `install ${program}, or set ${variable} to the browser's path`);
  return executablePath;
}

export function startBrowser() {
  return chromium.launch({ executablePath: findBrowser("chromium", "CHROMIUM"), args: ["--disable-gpu", "--disable-quic"] });
}

/** Playwright drives only its own build of Firefox, so this returns a browser of Puppeteer's. */
export function startFirefox() {
  return puppeteer.launch({ browser: "firefox", executablePath: findBrowser("firefox-esr", "FIREFOX"), defaultViewport: SMALL_LAPTOP });
}

export async function openPage(browser, link, options = {}) {
  const page = await browser.newPage({ viewport: SMALL_LAPTOP, ...options });
  const response = await page.goto(link);
  assert.equal(response.status(), 200);
  return page;
}

/** Presses "approve", "reject" or "stop", and waits for the page that answers. */
export async function decide(page, decision) {
  await Promise.all([page.waitForEvent("load"), page.click(`button[name=decision][value=${decision}]`)]);
}

/** Waits, across any reloading, until the page shows this text. */
export function shows(page, text) {
  return page.getByText(text).first().waitFor({ timeout: 90_000 });
}

/** Fails on any serious or critical finding of axe-core, in the light and in the dark theme. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  for (const colorScheme of ["dark", "light"]) {
    await page.emulateMedia({ colorScheme });
    const { violations, passes } = await page.evaluate("axe.run()");
    assert.ok(passes.length > 0, "axe-core has checked something");
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    assert.deepEqual(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);
  }
}
