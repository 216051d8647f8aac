// The view of the VAT return, and that of the documents on one of its lines.

/** @type {Wording} */
const VAT_LINES = {
  81: ["Sales at 19 %", "Umsätze zu 19 %"],
  86: ["Sales at 7 %", "Umsätze zu 7 %"],
  87: ["Sales at 0 %", "Umsätze zu 0 %"],
  35: ["Sales at other rates", "Umsätze zu anderen Steuersätzen"],
  41: ["Goods to EU businesses", "Lieferungen an EU-Unternehmen"],
  43: ["Exports and other exempt sales", "Ausfuhren und weitere steuerfreie Umsätze"],
  48: ["Exempt sales without input VAT", "Steuerfreie Umsätze ohne Vorsteuerabzug"],
  60: ["Sales on which the buyer owes the VAT", "Umsätze, deren Steuer der Kunde schuldet"],
  21: ["Services to EU businesses", "Leistungen an EU-Unternehmen"],
  45: ["Other sales not taxable in Germany", "Übrige nicht steuerbare Umsätze"],
  89: ["Goods from the EU at 19 %", "Erwerbe aus der EU zu 19 %"],
  93: ["Goods from the EU at 7 %", "Erwerbe aus der EU zu 7 %"],
  46: ["Services from EU businesses (§\u00a013b)", "Leistungen von EU-Unternehmen (§\u00a013b)"],
  84: ["Other purchases under §\u00a013b", "Andere bezogene Leistungen (§\u00a013b)"],
  66: ["Input VAT from bills", "Vorsteuer aus Rechnungen"],
  61: ["Input VAT on goods from the EU", "Vorsteuer aus EU-Erwerben"],
  62: ["Import VAT", "Einfuhrumsatzsteuer"],
  67: ["Input VAT under §\u00a013b", "Vorsteuer aus Leistungen nach §\u00a013b"],
  oss: ["One Stop Shop", "One Stop Shop"],
  unplaced_sales: ["Sales that fit no line", "Umsätze ohne passende Kennzahl"],
  unplaced_purchases: ["Purchases that fit no line", "Einkäufe ohne passende Kennzahl"],
};

/** An object lists keys that are numbers by size, and the form has another order. */
const OWED_LINES = ["81", "86", "87", "35", "41", "43", "48", "89", "93", "46", "84", "60", "21", "45"];
const INPUT_LINES = ["66", "61", "62", "67", "unplaced_purchases"];

/** @type {View<VatReturn>} */
const vatView = {
  tool: "sevdesk_vat_summary",
  title: () => say("VAT return", "Umsatzsteuer"),
  subtitle: vatSubtitle,
  summary: ({ result }) => vatSummary(result),
  sections: (answer) => [
    answer.result.line !== undefined && lineDocumentSection(answer, vatLineName(answer.result.line)),
    differenceSection(answer.result),
    vatLineSection(answer.result),
    remark(
      say(
        "Payments that have no voucher or invoice yet are not in these figures.",
        "Zahlungen, zu denen es noch keinen Beleg und keine Rechnung gibt, sind in diesen Zahlen nicht enthalten.",
      ),
    ),
    sideBySide(euSalesSection(answer.result), oneStopShopSection(answer.result)),
  ],
};

/** @type {View<VatReturn>} */
const vatLineView = {
  ...vatView,
  total: ({ result }) => mainVatFigure(result.lines[result.line ?? ""] ?? {}),
  summary({ result }) {
    const { base, tax } = result.lines[result.line ?? ""] ?? {};
    const [taxLabel, baseLabel] = [say("Tax", "Steuer"), say("Net amount", "Nettobetrag")];
    return {
      lead: lead(tax ? taxLabel : baseLabel, moneyIfAny(tax ?? base), documentCount(result.total ?? 0)),
      facts: [tax && base && fact(baseLabel, money(base))],
    };
  },
  sections: (answer) => lineDocumentSection(answer, say("Documents", "Dokumente")),
};

/** @param {Answer<VatReturn>} answer */
function vatSubtitle({ result }) {
  return `${coverageText(result)} · ${basisName(result.basis)}`;
}

/** @param {string} basis */
function basisName(basis) {
  return basis === "cash" ? say("cash basis", "Ist-Versteuerung") : say("accrual basis", "Soll-Versteuerung");
}

/** @param {VatReturn} vat */
function differenceNotice({ basis, filed, differences = [] }) {
  const places = counted(differences.length, ["figure differs", "figures differ"], ["Wert weicht", "Werte weichen"]);
  const sentences = [
    differences.length > 0 && places + say(" from what was filed.", " von der Meldung ab."),
    filed && filed.basis !== basis &&
      say(
        `The return was filed on the ${basisName(filed.basis)}, but this is the ${basisName(basis)}.`,
        `Gemeldet wurde nach ${basisName(filed.basis)}, hier gilt die ${basisName(basis)}.`,
      ),
  ].filter(Boolean);
  return sentences.length > 0 && notice("warning", sentences.join(" "));
}

/** @param {VatFigures} figures */
function mainVatFigure({ base, tax }) {
  return tax ?? base ?? "0.00";
}

/** @param {string} line */
function vatLineNumber(line) {
  return /^\d+$/.test(line) && say("Line ", "Kennzahl ") + line;
}

/** @param {string} line */
function vatLineName(line) {
  return Object.hasOwn(VAT_LINES, line) ? worded(VAT_LINES, line) : vatLineNumber(line) || line;
}

/** @param {Amount} payable */
function payableLabel(payable) {
  return isNegative(payable)
    ? say("Refund from the tax office", "Erstattung vom Finanzamt")
    : say("VAT for the tax office", "Zahllast ans Finanzamt");
}

/**
 * @param {VatReturn} vat
 * @returns {Summary}
 */
function vatSummary(vat) {
  const { payable, taxOwed, inputTax, filed } = vat;
  const filedLabel = filed?.coversPeriod ? say("Filed", "Gemeldet") : say("Filed so far", "Bisher gemeldet");
  const period = say("for this period, paid or not", "für diesen Zeitraum, ob gezahlt oder nicht");
  const rest = isNegative(payable) ? say("Refund", "Erstattung") : say("Payable", "Zahllast");
  return {
    lead: lead(payableLabel(payable), money(payable), period),
    alert: differenceNotice(vat),
    chart: subtractionChart(
      { label: say("VAT owed", "Umsatzsteuer"), amount: taxOwed },
      { label: say("Less input VAT", "Abzüglich Vorsteuer"), amount: inputTax },
      { label: rest, amount: payable, tone: "" },
    ),
    facts: [filed && fact(filedLabel, moneyIfAny(filed.payable), { detail: filedPeriodsText(filed.periods) })],
  };
}

/** @param {string[]} periods */
function filedPeriodsText(periods) {
  if (periods.length <= 2) return periods.map(periodName).join(", ");
  return counted(periods.length, ["return", "returns"], ["Voranmeldung", "Voranmeldungen"]);
}

/** @param {VatReturn} vat */
function vatLineSection({ lines, from, to, basis, taxOwed, inputTax, payable }) {
  if (Object.keys(lines).length === 0) return undefined;
  const otherLines = Object.keys(lines).filter((line) => ![...OWED_LINES, ...INPUT_LINES].includes(line));
  /** @type {(names: string[]) => Row[]} */
  const lineRows = (names) =>
    names.filter((line) => line in lines).map((line) => ({
      name: vatLineName(line),
      detail: vatLineNumber(line),
      cells: [moneyIfAny(lines[line].base), moneyIfAny(lines[line].tax)],
      drill: {
        view: vatLineView,
        args: { from, to, basis, line, limit: PAGE_LENGTH },
        title: vatLineName(line),
        figures: [mainVatFigure(lines[line])],
      },
    }));
  /** @type {Row[]} */
  const rows = [
    { kind: "heading", name: say("VAT owed", "Umsatzsteuer"), cells: [false, money(taxOwed)] },
    ...lineRows([...OWED_LINES, ...otherLines]),
    { kind: "heading", name: say("Input VAT", "Vorsteuer"), cells: [false, money(inputTax)] },
    ...lineRows(INPUT_LINES),
    { kind: "total", name: payableLabel(payable), detail: vatLineNumber("83"), cells: [false, money(payable)] },
  ];
  const explanation = say(
    "The form cuts net amounts to whole euros, so it can differ a little. A special prepayment is not deducted.",
    "Das Formular kürzt Nettobeträge auf volle Euro und kann daher leicht abweichen. Eine Sondervorauszahlung ist " +
      "nicht abgezogen.",
  );
  const title = say("Lines of the return", "Kennzahlen der Voranmeldung");
  return section(title, table(say("Line", "Kennzahl"), vatColumns(), rows), remark(explanation));
}

function vatColumns() {
  return [figureColumn("Net", "Netto"), mainColumn("Tax", "Steuer")];
}

/** @param {VatReturn} vat */
function differenceSection({ differences = [] }) {
  const rows = differences.map(({ period, line, ours, filed, difference }) => ({
    name: vatLineName(line),
    detail: dotted(periodName(period), Object.hasOwn(VAT_LINES, line) && vatLineNumber(line)),
    cells: [ours, filed, difference].map(moneyIfAny),
  }));
  const columns = [
    figureColumn("In the books", "Gebucht"),
    figureColumn("Filed", "Gemeldet"),
    mainColumn("Difference", "Abweichung"),
  ];
  const title = say("Differences from what was filed", "Abweichungen von der Meldung");
  return rows.length > 0 && section(title, table(say("Line", "Kennzahl"), columns, rows));
}

/** @param {VatReturn} vat */
function euSalesSection({ euSales }) {
  const rows = euSales?.map(({ vatId, line, base }) => ({
    name: fromBooks(vatId) ?? say("No VAT id", "Ohne USt-IdNr."),
    detail: vatLineName(line),
    cells: [moneyIfAny(base)],
  }));
  return rows && section(say("For the EU sales list", "Für die Zusammenfassende Meldung"), figureList(rows));
}

/** @param {VatReturn} vat */
function oneStopShopSection({ oneStopShop }) {
  const rows = oneStopShop?.map(({ country, rate, base, tax }) => ({
    name: country ?? say("Unknown country", "Land unbekannt"),
    detail: rate && percent(rate),
    cells: [moneyIfAny(base), moneyIfAny(tax)],
  }));
  const title = say("For the One Stop Shop return", "Für die One-Stop-Shop-Meldung");
  return rows && section(title, table(say("Country", "Land"), vatColumns(), rows));
}

/**
 * @param {Answer<VatReturn>} answer
 * @param {string} title
 */
function lineDocumentSection({ result, pages }, title) {
  const items = pages.flatMap((page) => page.items ?? []);
  const fields = /** @type {const} */ (["base", "tax"]).filter((field) => items.some((item) => item[field]));
  const rows = items.map((item) => ({
    name: nameOrNone(item.contact),
    detail: documentName(item),
    cells: [dayText(item.countsOn), ...fields.map((field) => moneyIfAny(item[field]))],
  }));
  const figures = fields.includes("tax") ? vatColumns().slice(-fields.length) : [mainColumn("Net", "Netto")];
  const columns = [textColumn("Counts on", "Zählt am"), ...figures];
  return section(title, table(say("Document", "Dokument"), columns, rows), pager(items.length, result.total));
}
