// The words for codes that several views show.

/** @type {Wording} */
const DOCUMENT_KINDS = {
  invoice: ["Invoice", "Rechnung"],
  credit_note: ["Credit note", "Gutschrift"],
  voucher: ["Voucher", "Beleg"],
};

/** @type {Wording} */
const ACCOUNT_CLASSES = {
  profit: ["Profit", "Gewinn"],
  revenue: ["Revenue", "Umsatz"],
  other_income: ["Interest and other income", "Zinsen und sonstige Erträge"],
  cost: ["Costs", "Kosten"],
  output_vat: ["VAT received from customers", "Umsatzsteuer von Kunden"],
  input_vat: ["VAT paid to suppliers", "Vorsteuer an Lieferanten"],
  vat_payments: ["VAT settled with the tax office", "Umsatzsteuer ans oder vom Finanzamt"],
  fixed_assets: ["Fixed assets", "Anschaffungen"],
  private: ["Private money", "Privatentnahmen und -einlagen"],
  income_taxes: ["Income and trade tax", "Einkommen- und Gewerbesteuer"],
  pass_through: ["Pass-through money", "Durchlaufende Posten"],
  loans: ["Loans", "Darlehen"],
  deposits_and_equity: ["Deposits and equity", "Kautionen und Kapital"],
  transfers: ["Transfers", "Umbuchungen"],
  unclassified: ["On accounts of unknown kind", "Auf Konten unbekannter Art"],
  unassigned: ["Not booked yet", "Noch nicht gebucht"],
  booked_on_another_day: ["Booked on another day", "An einem anderen Tag gebucht"],
  payment_differences: ["Payment differences", "Zahlungsdifferenzen"],
  counterpart: ["Offsets", "Verrechnungen"],
  unexplained: ["Unexplained", "Ungeklärt"],
};

/** @param {{kind: string, number?: string}} record */
function documentName({ kind, number }) {
  return [worded(DOCUMENT_KINDS, kind), fromBooks(number)].filter(Boolean).join(" ");
}

/** @param {number} count */
function documentCount(count) {
  return counted(count, ["document", "documents"], ["Dokument", "Dokumente"]);
}

/** @param {number} count */
function paymentCount(count) {
  return counted(count, ["payment", "payments"], ["Zahlung", "Zahlungen"]);
}

/**
 * @param {Skonto} skonto
 * @returns {Content}
 */
function skontoText({ until, percent: rate, saving }) {
  return say(
    [`${percent(rate)} Skonto until ${dayText(until)} saves `, money(saving)],
    [`${percent(rate)} Skonto bis ${dayText(until)} spart `, money(saving)],
  );
}

/**
 * The rows for money at the bank that belongs to no document yet.
 * @param {{unassignedIncoming?: Tally, unassignedOutgoing?: Tally}} tallies
 * @returns {Row[]}
 */
function unassignedRows({ unassignedIncoming, unassignedOutgoing }) {
  const row = (/** @type {string} */ name, /** @type {Tally | undefined} */ tally) =>
    tally?.count ? [{ name, detail: paymentCount(tally.count), cells: [money(tally.total)] }] : [];
  return [
    ...row(say("Money in, not booked yet", "Eingänge, noch nicht gebucht"), unassignedIncoming),
    ...row(say("Money out, not booked yet", "Ausgänge, noch nicht gebucht"), unassignedOutgoing),
  ];
}
