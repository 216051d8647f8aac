"use strict";
// What the page was given, and what it shows at the moment.

/** @type {Setup} */
const setup = JSON.parse(document.getElementById("setup")?.textContent ?? "");

const state = {
  language: setup.language,
  /** @type {HostContext} */
  host: {},
  /** @type {{serverTools?: object, openLinks?: object}} */
  hostCapabilities: {},
  /** Where a host has no full screen, the details unfold in the chat. */
  isUnfolded: false,
  /** @type {Sheet[]} The report comes first, and the sheet on show last. */
  sheets: [],
};

/** A page in the browser and a saved file bring their report with them. */
const isInChat = setup.report === undefined;

function layout() {
  if (!isInChat) return "page";
  if (state.host.displayMode === "fullscreen") return "fullscreen";
  return state.isUnfolded ? "unfolded" : "card";
}

function currentSheet() {
  return state.sheets[state.sheets.length - 1];
}
