// A proxy in front of the practice company that adds sevDesk's usual latency, and notes every write.

import { once } from "node:events";
import { createServer, request as forward } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";

const LATENCY_MS = 275;

export async function startSlowNetwork(api) {
  const target = new URL(api.baseUrl);
  const network = {
    /** The path of each write that was passed on. */
    writes: [],
    /** May return `[status, body]` for a write, which is then answered like that and not passed on. */
    refuse: () => undefined,
    /** Set it to "rejects" for a token that was replaced, and to "hangs" for no answers at all. */
    sevdesk: "answers",
  };
  const proxy = createServer(async (request, response) => {
    await sleep(LATENCY_MS);
    if (network.sevdesk === "hangs") return;
    if (network.sevdesk === "rejects") return response.writeHead(401).end();
    if (request.method !== "GET") {
      const [status, body] = network.refuse(request.url) ?? [];
      if (status) return response.writeHead(status).end(JSON.stringify(body));
      network.writes.push(request.url);
    }
    const { method, headers } = request;
    const passed = forward(new URL(request.url, target), { method, headers }, (reply) => {
      reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    });
    request.pipe(passed.on("error", () => response.destroy()));
  }).listen(0, "127.0.0.1");
  await once(proxy, "listening");
  return Object.assign(network, {
    baseUrl: `http://127.0.0.1:${proxy.address().port}${target.pathname}`,
    stop() {
      proxy.close();
      proxy.closeAllConnections();
    },
  });
}
