// Calls read tools: through the host in the chat, and through the page's own server in the browser.

const CALLABLE_TOOLS = [
  "sevdesk_overview",
  "sevdesk_receivables_aging",
  "sevdesk_payables_aging",
  "sevdesk_cash_position",
  "sevdesk_records_summarize",
  "sevdesk_profit_and_loss",
  "sevdesk_vat_summary",
  "sevdesk_month_plan",
  "sevdesk_postings_list",
  "sevdesk_transactions_list",
];

/** A saved file has nobody to ask. */
function canCallTools() {
  return isInChat ? state.hostCapabilities.serverTools !== undefined : setup.callUrl !== undefined;
}

/**
 * @param {string} text
 * @returns {Result | undefined}
 */
function parseResult(text) {
  try {
    const parsed = JSON.parse(text);
    return parsed instanceof Object ? parsed : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Some hosts pass on nothing but the text, so nothing else is read. An error of the host's own is no JSON.
 * @param {ToolResult} toolResult
 * @returns {Result | undefined}
 */
function resultOf({ content, isError }) {
  const text = content?.find(({ type }) => type === "text")?.text ?? "";
  return parseResult(text) ?? (isError ? { error: { kind: "unknown", message: text } } : undefined);
}

/**
 * Gives nothing for an answer that cannot be read, and throws if there is no answer.
 * @param {string} name
 * @param {Arguments} args
 */
async function callTool(name, args) {
  if (!CALLABLE_TOOLS.includes(name)) throw new Error(`A view may not call ${name}.`);
  // JSON drops the arguments that have no value, which `postMessage` would keep.
  const body = JSON.stringify({ name, arguments: args });
  if (setup.callUrl === undefined) return resultOf(await askHost("tools/call", JSON.parse(body)));
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(setup.callUrl, { method: "POST", headers, body });
  const result = parseResult(await response.text());
  if (!result && !response.ok) throw new Error(`The server answered with status ${response.status}.`);
  return result;
}
