// Speaks MCP Apps with the host: JSON-RPC over `postMessage`, with the parent window and no other.

/** @type {Map<unknown, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
const awaitedReplies = new Map();
let lastRequestId = 0;

/**
 * A sandboxed frame cannot know its host's origin, so the target is named by its window alone.
 * @param {object} message
 */
function postToHost(message) {
  window.parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/**
 * @param {string} method
 * @param {object} params
 */
function tellHost(method, params) {
  postToHost({ method, params });
}

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<any>}
 */
function askHost(method, params) {
  const id = (lastRequestId += 1);
  postToHost({ id, method, params });
  return new Promise((resolve, reject) => awaitedReplies.set(id, { resolve, reject }));
}

/** @param {Record<string, (params: any) => void>} listeners What to do on each notification, by its method. */
function listenToHost(listeners) {
  window.addEventListener("message", ({ source, data }) => {
    if (source !== window.parent || data?.jsonrpc !== "2.0") return;
    const { id, method, params, result, error } = data;
    if (method === undefined) {
      const awaited = awaitedReplies.get(id);
      awaitedReplies.delete(id);
      if (error) awaited?.reject(new Error(error.message));
      else awaited?.resolve(result);
    } else if (id === undefined) {
      if (Object.hasOwn(listeners, method)) listeners[method](params ?? {});
    } else if (method === "ping" || method === "ui/resource-teardown") {
      postToHost({ id, result: {} });
    } else {
      postToHost({ id, error: { code: -32601, message: "Method not found" } });
    }
  });
}
