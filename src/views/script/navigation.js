// What the controls do: show the details, open the records behind a figure, read on, and go back.

const PAGE_LENGTH = 100;

/** @param {"inline" | "fullscreen"} mode */
async function requestDisplayMode(mode) {
  if (!state.host.availableDisplayModes?.includes(mode)) return;
  const reply = await askHost("ui/request-display-mode", { mode }).catch(() => undefined);
  if (reply?.mode) state.host.displayMode = reply.mode;
}

async function showDetails() {
  await requestDisplayMode("fullscreen");
  state.isUnfolded = layout() !== "fullscreen";
  renderFromTop();
}

function hideDetails() {
  state.isUnfolded = false;
  renderFromTop();
}

/**
 * @param {Sheet} sheet
 * @param {Result | undefined} result
 */
function receive(sheet, result) {
  sheet.progress = result ? "answered" : "unreadable";
  sheet.pages = result ? [result] : [];
}

/** @param {Sheet} sheet */
async function load(sheet) {
  sheet.progress = "loading";
  renderFromTop();
  try {
    receive(sheet, await callTool(sheet.view.tool, sheet.args ?? {}));
  } catch {
    sheet.progress = "unreachable";
  }
  if (sheet === currentSheet()) renderFromTop();
}

/** @param {Drill} drill */
function openRecords(drill) {
  currentSheet().left = { scrollY: window.scrollY, control: focusedControl() };
  /** @type {Sheet} */
  const sheet = { view: drill.view, args: drill.args, origin: drill, progress: "loading", pages: [] };
  state.sheets.push(sheet);
  return load(sheet);
}

function goBack() {
  state.sheets.pop();
  render(currentSheet().left);
}

/** @param {Sheet} sheet */
async function loadNextPage(sheet) {
  if (sheet.nextPage === "loading") return;
  sheet.nextPage = "loading";
  render();
  // The plan of a month chooses the length of its pages itself.
  const limit = sheet.view === monthView ? undefined : PAGE_LENGTH;
  const args = { ...sheet.args, refresh: undefined, limit, offset: sheet.pages.at(-1)?.nextOffset };
  const page = await callTool(sheet.view.tool, args).catch(() => undefined);
  const hasArrived = page !== undefined && hasFigures(page);
  if (hasArrived) sheet.pages.push(page);
  sheet.nextPage = hasArrived ? undefined : "failed";
  if (sheet === currentSheet()) render();
}

/** @param {Result} result */
function hasFigures(result) {
  return result.error === undefined && result.status !== "running";
}
