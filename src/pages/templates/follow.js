/* Keeps the page current. It sends no decision, and sets only plain text that the server wrote. */
"use strict";

/** @typedef {{ version: string, texts: Record<string, string> }} PageState */

const { link = "", version = "", seconds = "1" } = document.currentScript?.dataset ?? {};
const interval = Number(seconds) * 1000;
const LONGEST_ANSWER_MS = 6000;
let latestCheck = 0;

function load() {
  history.scrollRestoration = "manual";
  location.replace(link);
}

/** @param {boolean} isUnreachable */
function showUnreachable(isUnreachable) {
  document.getElementById("unreachable")?.toggleAttribute("hidden", !isUnreachable);
}

/** @returns {Promise<PageState | null>} The state, or null if the page itself must say why there is none. */
async function fetchState() {
  const query = new URLSearchParams();
  for (const input of document.querySelectorAll("input")) {
    if (input.checked || input.type === "hidden") query.append(input.name, input.value);
  }
  const response = await fetch(`${location.pathname}/state?${query}`);
  if (response.status === 429 || response.status >= 500) throw new Error(response.statusText);
  return response.headers.get("Content-Type") === "application/json" ? response.json() : null;
}

async function check() {
  const thisCheck = ++latestCheck;
  const state = await fetchState().catch(() => undefined);
  if (thisCheck !== latestCheck) return;
  showUnreachable(state === undefined);
  if (state === null || (state && state.version !== version)) return load();
  for (const [id, text] of Object.entries(state?.texts ?? {})) {
    const element = document.getElementById(id);
    if (element && element.textContent !== text) element.textContent = text;
  }
  setTimeout(() => thisCheck === latestCheck && check(), interval);
}

/** A browser ticks every step again when the page is reloaded. */
function keepStepsLeftOut() {
  for (const box of document.querySelectorAll("input")) {
    const key = `${location.pathname} ${box.value}`;
    if (sessionStorage.getItem(key) === "left out") box.checked = false;
    box.addEventListener("change", () => sessionStorage.setItem(key, box.checked ? "" : "left out"));
  }
}

if (version) {
  for (const event of ["pageshow", "change", "visibilitychange"]) addEventListener(event, check);
  /* While a decision is on its way, loading the page anew would hide the answer to it. */
  addEventListener("submit", () => {
    latestCheck += 1;
    setTimeout(check, LONGEST_ANSWER_MS);
  });
  keepStepsLeftOut();
} else {
  setTimeout(load, interval);
}
