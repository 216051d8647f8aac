// Steps in the books that several checks share.

import assert from "node:assert/strict";

/** The total of `draftInvoice`: 8 × 95.00, plus 19 %. */
export const DRAFT_GROSS = "904.40";

export async function draftInvoice(server) {
  const result = await server.call("sevdesk_invoice_create_draft", {
    contactId: await germanCustomerId(server),
    positions: [{ name: "Beratung", quantity: 8, price: "95.00", taxRate: 19, unit: "hour" }],
  });
  assert.equal(result.status, "done");
  return result.record;
}

/** A customer abroad would need another tax rule. */
async function germanCustomerId(server) {
  const { items } = await server.call("sevdesk_contacts_search", { category: "customer" });
  for (const { id } of items) {
    const contact = await server.call("sevdesk_contact_get", { id });
    if (contact.addresses?.[0]?.country === "DE") return id;
  }
  assert.fail("the practice company has no German customer");
}

export function cents(amount) {
  assert.match(amount, /^-?\d+\.\d\d$/);
  return Number(amount.replace(".", ""));
}
