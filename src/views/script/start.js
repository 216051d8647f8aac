// Starts the page: with the report that it brings, or by greeting the host.

/** @type {View<any>[]} */
const VIEWS = [overviewView, receivablesView, payablesView, forecastView, totalsView, profitView, vatView, monthView];

/** @param {HostContext} changes */
function changeHostContext(changes) {
  const before = `${layout()} ${state.language}`;
  Object.assign(state.host, changes);
  if (changes.displayMode === "fullscreen") state.isUnfolded = false;
  applyAppearance();
  if (before === `${layout()} ${state.language}`) reportSize();
  else render();
}

/** @param {Sheet} sheet */
async function startInChat(sheet) {
  listenToHost({
    "ui/notifications/host-context-changed": changeHostContext,
    "ui/notifications/tool-input": (input) => {
      sheet.args = input.arguments ?? {};
      render();
    },
    "ui/notifications/tool-result": (toolResult) => {
      receive(sheet, resultOf(toolResult));
      render();
    },
    "ui/notifications/tool-cancelled": () => {
      if (sheet.progress === "loading") sheet.progress = "cancelled";
      render();
    },
  });
  const { hostContext, hostCapabilities } = await askHost("ui/initialize", {
    appInfo: { name: "sevdesk-mcp", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
    protocolVersion: "2026-01-26",
  });
  Object.assign(state, { host: hostContext ?? {}, hostCapabilities: hostCapabilities ?? {} });
  applyAppearance();
  tellHost("ui/notifications/initialized", {});
  render();
  window.addEventListener("resize", reportSize);
  // Fitting the card changes its size, which an observer must not do while it is being told of one.
  new ResizeObserver(() => setTimeout(reportSize)).observe(document.body);
}

function start() {
  const view = VIEWS.find(({ tool }) => tool === setup.tool);
  if (!view) throw new Error(`${setup.tool} has no view.`);
  /** @type {Sheet} */
  const sheet = { view, args: setup.report?.arguments, progress: "loading", pages: setup.report?.pages ?? [] };
  state.sheets.push(sheet);
  applyAppearance();
  prefersDark.addEventListener("change", applyAppearance);
  if (isInChat) {
    startInChat(sheet);
    return;
  }
  sheet.progress = "answered";
  render();
  // Paper cannot be unfolded.
  window.addEventListener("beforeprint", () => {
    for (const details of document.querySelectorAll("details")) details.open = true;
  });
}

start();
