// What has to hold for any view, wherever it is shown.

import assert from "node:assert/strict";

import axe from "axe-core";

import { atRest, inspect, pressButton, runAxe } from "./in-browser/inspect.js";

export const LABELS = {
  de: { details: "Details anzeigen", back: "Zurück", more: "Weitere anzeigen", practice: "Übungsfirma" },
  en: { details: "Show details", back: "Back", more: "Show more", practice: "Practice company" },
};

const MAX_CARD_HEIGHT = 500;
const AMOUNTS = { de: /^−?\d{1,3}(\.\d{3})*,\d\d$/, en: /^−?\d{1,3}(,\d{3})*\.\d\d$/ };

/** Reads an amount back from the way a person of that language writes it, into the form that results have. */
export function amountIn(text, language) {
  const [digits] = text.split(/\s/);
  assert.match(digits, AMOUNTS[language]);
  return digits
    .replace("−", "-")
    .replace(/[.,](?=\d{3})/g, "")
    .replace(",", ".");
}

/** Every amount that a reader sees, whatever element it stands in. */
export function amountsIn({ text, language }) {
  return [...text.matchAll(/−?[\d.,]*\d (?:€|USD)/g)].map(([found]) => amountIn(found, language));
}

/** `texts` are the results that the view was given. Only the postings of income may have their sign turned. */
export function assertFiguresFrom(seen, texts, { maybeTurned = false } = {}) {
  const given = new Set(texts.flatMap((json) => json.match(/(?<=")-?\d+\.\d\d(?=")/g) ?? []));
  const isGiven = (amount) => given.has(amount) || (maybeTurned && given.has(`-${amount}`.replace("--", "")));
  // A payer may have written an amount into the purpose of their payment.
  const purposes = texts.flatMap((json) => json.match(/(?<="purpose":")[^"]*USD/g) ?? []);
  const text = purposes.reduce((rest, purpose) => rest.replaceAll(purpose, ""), seen.text);
  const invented = amountsIn({ ...seen, text }).filter((amount) => !isGiven(amount));
  assert.deepEqual(invented, [], `${seen.title} invents no figure`);
  assert.doesNotMatch(seen.text, /undefined|NaN|\[object /);
}

export function assertLaidOut(seen, where) {
  const { overflow, cutAmounts, smallControls, scrollers, layout, height, controls } = seen;
  const faults = { overflow, cutAmounts, smallControls, scrollers };
  assert.deepEqual(faults, { overflow: 0, cutAmounts: [], smallControls: [], scrollers: 0 }, where);
  if (layout !== "card") return;
  assert.ok(height > 0 && height <= MAX_CARD_HEIGHT, `${where}: ${height} px high`);
  assert.ok(controls.length <= 2, `${where}: ${controls}`);
}

/** Fails on any serious or critical finding of axe-core in a frame or a page, as it looks now. */
export async function assertViewAccessible(frame, theme) {
  if (!(await frame.evaluate("'axe' in window"))) await frame.evaluate(axe.source);
  const { checked, serious } = await frame.evaluate(runAxe, theme === "dark" ? "#30302e" : "#ffffff");
  assert.ok(checked > 0, "axe-core has checked something");
  assert.deepEqual(serious, []);
}

/** Presses "Show more" until the list is whole, and returns what is then seen. */
export async function readToTheEnd(frame, language) {
  do await frame.evaluate(atRest);
  while (await frame.evaluate(pressButton, LABELS[language].more));
  return frame.evaluate(inspect);
}
