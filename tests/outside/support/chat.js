// A chat in the browser that shows the views of a real server, as a host of MCP Apps does.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

import { atRest, inspect } from "./in-browser/inspect.js";

export const NARROW = 320;
export const WIDE = 720;
export const LOCALES = { de: "de-DE", en: "en-GB" };

/** What the specification gives a view that asks for nothing. A `srcdoc` frame inherits it from the chat. */
const DEFAULT_POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; " +
  "media-src 'self' data:; connect-src 'none'";

export async function startChat(browser, pageOptions = {}) {
  const entry = fileURLToPath(new URL("in-browser/host.js", import.meta.url));
  const { outputFiles } = await build({ entryPoints: [entry], bundle: true, format: "iife", write: false });
  const site = createServer((_, response) => {
    response.writeHead(200, { "Content-Type": "text/html", "Content-Security-Policy": DEFAULT_POLICY });
    response.end('<!doctype html><html lang="en"><title>Chat</title><body>');
  }).listen(0, "127.0.0.1");
  await once(site, "listening");
  const page = await browser.newPage(pageOptions);
  await page.goto(`http://127.0.0.1:${site.address().port}/`);
  site.close();
  await page.evaluate(outputFiles[0].text);

  // The policy would block a request before it is made, and says so on the console.
  const mishaps = [];
  page.on("request", (request) => mishaps.push(`a request for ${request.url()}`));
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
  let shown;
  await page.exposeFunction("forwardCall", (params) => shown.answer(params));
  await page.exposeFunction("noteLink", (url) => void shown.links.push(url));
  const send = (method, params) =>
    page.evaluate(([name, value]) => globalThis.chat.send(name, value), [method, params]);

  /** Loads a tool's view, which then waits for its result. */
  async function open(server, tool, options = {}) {
    const { width = WIDE, language = "en", theme = "light", font = "sans-serif", refusesFullscreen, context } = options;
    const { capabilities = { serverTools: {}, openLinks: {} } } = options;
    const hostContext = {
      theme,
      locale: LOCALES[language],
      displayMode: "inline",
      availableDisplayModes: ["inline", "fullscreen"],
      ...context,
    };
    const html = await server.viewPage(tool);
    await page.setViewportSize({ width, height: 800 });
    await page.evaluate((setup) => globalThis.chat.open(setup), {
      html,
      hostContext,
      capabilities,
      font,
      refusesFullscreen,
    });
    const frame = await (await page.$("iframe")).contentFrame();
    shown = {
      page,
      frame,
      send,
      /** The calls that the view has made, the links that it has asked to open, and every text that it was given. */
      calls: [],
      links: [],
      texts: [],
      async answer({ name, arguments: args }) {
        this.calls.push({ name, args });
        const result = await server.textResult(name, args);
        this.texts.push(result.content[0].text);
        return result;
      },
      sendText(text, isError = false) {
        this.texts.push(text);
        return send("sendToolResult", { content: [{ type: "text", text }], isError });
      },
      change: (changes) => page.evaluate((value) => globalThis.chat.change(value), changes),
      async resize(newWidth) {
        await page.setViewportSize({ width: newWidth, height: 800 });
        await frame.waitForFunction((wanted) => globalThis.innerWidth === wanted, newWidth, { polling: 5 });
        await this.change({ containerDimensions: { width: newWidth } });
      },
      /** Clicks as a user does, and waits for what that loads. */
      async press(name) {
        await frame.getByRole("button", { name }).first().click();
        await this.change({});
        await frame.evaluate(atRest);
      },
      reportedHeight: () => page.evaluate(() => globalThis.chat.reportedHeight()),
      async look() {
        const seen = await frame.evaluate(inspect);
        assert.deepEqual(mishaps.splice(0), []);
        return seen;
      },
    };
    return shown;
  }

  return {
    open,
    /** Returns and forgets what the console and the network have reported, for a check that expects something. */
    takeMishaps: () => mishaps.splice(0),
    /** Calls a tool, and shows its result in its view. */
    async show(server, tool, args, options) {
      const [view, { content, isError }] = await Promise.all([
        open(server, tool, options),
        server.textResult(`sevdesk_${tool}`, args),
      ]);
      await send("sendToolInput", { arguments: args });
      await view.sendText(content[0].text, isError);
      return Object.assign(view, { result: JSON.parse(content[0].text) });
    },
  };
}
