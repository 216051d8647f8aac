// Headless Chromium, in the role of the person who approves.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

import { chromium } from "playwright-core";

const SMALL_LAPTOP = { width: 1280, height: 680 };

export function startBrowser() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => existsSync(file));
  assert.ok(executablePath, "install chromium, or set CHROMIUM to the browser's path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

export async function openPage(browser, link, options = {}) {
  const page = await browser.newPage({ viewport: SMALL_LAPTOP, ...options });
  const response = await page.goto(link);
  assert.equal(response.status(), 200);
  return page;
}

/** Presses "approve" or "reject" and waits for the page that answers. */
export async function decide(page, decision) {
  await Promise.all([page.waitForEvent("load"), page.click(`button[name=decision][value=${decision}]`)]);
}
