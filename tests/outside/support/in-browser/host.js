// A chat that hosts one view at a time with the official `AppBridge`. It runs in the browser, bundled by esbuild.

import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

/** Invented, but with the names and the `light-dark()` form of a real host's variables. */
const VARIABLES = {
  "--color-background-primary": "light-dark(#ffffff, #30302e)",
  "--color-background-secondary": "light-dark(#f5f4ed, #262624)",
  "--color-text-primary": "light-dark(#141413, #faf9f5)",
  "--color-text-secondary": "light-dark(#3d3d3a, #c2c0b6)",
  "--color-border-secondary": "light-dark(rgb(31 30 29 / 0.3), rgb(222 220 209 / 0.3))",
  "--color-border-tertiary": "light-dark(rgb(31 30 29 / 0.15), rgb(222 220 209 / 0.15))",
};

let bridge, frame, context, reportedHeight;

function arrange() {
  document.documentElement.style.colorScheme = context.theme;
  document.body.style.background = VARIABLES["--color-background-primary"];
  frame.style.height = context.displayMode === "fullscreen" ? "100vh" : `${reportedHeight}px`;
}

/** A view answers in order, so once it has answered this, it has dealt with all that was sent before. */
async function settled() {
  await bridge.request({ method: "ping" });
}

window.chat = {
  /** Loads a view's page and waits for its greeting. `font` is absent for a host that sets no variables. */
  async open({ html, hostContext, capabilities, font, refusesFullscreen }) {
    await bridge?.close();
    frame = document.createElement("iframe");
    frame.title = "View";
    frame.sandbox = "allow-scripts";
    frame.style.cssText = "display: block; width: 100%; border: 0";
    document.body.style.margin = "0";
    document.body.replaceChildren(frame);
    context = { ...hostContext, ...(font && { styles: { variables: { ...VARIABLES, "--font-sans": font } } }) };
    reportedHeight = 0;
    arrange();

    bridge = new AppBridge(null, { name: "chat", version: "1" }, capabilities, { hostContext: context });
    bridge.oncalltool = (params) => window.forwardCall(params);
    bridge.onopenlink = ({ url }) => window.noteLink(url).then(() => ({}));
    bridge.onsizechange = ({ height }) => {
      reportedHeight = height;
      arrange();
    };
    bridge.onrequestdisplaymode = async ({ mode }) => {
      if (!refusesFullscreen) await this.change({ displayMode: mode });
      return { mode: context.displayMode };
    };
    const greeted = new Promise((resolve) => (bridge.oninitialized = resolve));
    await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
    frame.srcdoc = html;
    await greeted;
  },

  /** Calls a method of the bridge, such as `sendToolResult`. */
  async send(method, params) {
    const reply = await bridge[method](params);
    await settled();
    return reply;
  },

  async change(changes) {
    context = { ...context, ...changes };
    arrange();
    bridge.setHostContext(context);
    await settled();
  },

  /** Another frame of the same chat posts a message to the view. */
  async postFromNeighbour(message) {
    const neighbour = document.createElement("iframe");
    neighbour.sandbox = "allow-scripts";
    neighbour.srcdoc = `<script>onmessage = ({ data }) => {
      parent.frames[0].postMessage(data, "*");
      parent.postMessage("posted", "*");
    }</script>`;
    await new Promise((resolve) => document.body.appendChild(neighbour).addEventListener("load", resolve));
    await new Promise((resolve) => {
      window.addEventListener("message", ({ data }) => data === "posted" && resolve());
      neighbour.contentWindow.postMessage(message, "*");
    });
    await settled();
    neighbour.remove();
  },

  reportedHeight: () => reportedHeight,
};
