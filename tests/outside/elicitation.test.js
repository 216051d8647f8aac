// The official client approves and declines in its own dialog, in both generations of the protocol.

import assert from "node:assert/strict";
import { describe, test } from "node:test";

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

import { binary } from "./support/binary.js";
import { DRAFT_GROSS, draftInvoice } from "./support/books.js";
import { call } from "./support/desktop.js";
import { startPracticeApi, TOKEN } from "./support/practice-api.js";
import { scratchFolder } from "./support/scratch.js";

const YES = { action: "accept", content: { approve: true } };
const GENERATIONS = {
  "2025-11-25": {},
  "2026-07-28": { versionNegotiation: { mode: { pin: "2026-07-28" } } },
};

/** A server with no tiers typed, whose dialogs get `answers` in turn. */
async function start(t, options, answers) {
  const api = await startPracticeApi();
  t.after(() => api.stop());
  const client = new Client({ name: "dialogs", version: "1" }, { capabilities: { elicitation: { form: {} } }, ...options });
  const dialogs = [];
  client.setRequestHandler("elicitation/create", ({ params }) => answers[dialogs.push(params) - 1]);
  const env = { HOME: scratchFolder("home"), SEVDESK_BASE_URL: api.baseUrl, SEVDESK_API_TOKEN: TOKEN, SEVDESK_LANGUAGE: "en" };
  await client.connect(new StdioClientTransport({ command: binary, env }));
  t.after(() => client.close());
  const statusInSevdesk = async (id) => (await api.get(`/Invoice/${id}`))[0].status;
  return { client, dialogs, statusInSevdesk, call: (name, args = {}) => call(client, name, args) };
}

for (const [version, options] of Object.entries(GENERATIONS)) {
  describe(`elicitation on ${version}`, () => {
    for (const [name, answer, status, statusCode] of [
      ["approving finalizes the draft", YES, "done", "200"],
      ["declining leaves it a draft", { action: "decline" }, "declined", "100"],
      ["accepting with the switch off leaves it a draft", { action: "accept", content: { approve: false } }, "declined", "100"],
    ]) {
      test(name, async (t) => {
        const server = await start(t, options, [YES, answer]);
        assert.equal(server.client.getNegotiatedProtocolVersion(), version);
        const { id } = await draftInvoice(server);
        assert.equal((await server.call("sevdesk_invoice_finalize", { id })).status, status);
        assert.equal(await server.statusInSevdesk(id), statusCode);
        assert.equal(server.dialogs.length, 2, "the draft asks too");
        assert.ok(server.dialogs[1].message.includes(DRAFT_GROSS));
      });
    }
  });
}
