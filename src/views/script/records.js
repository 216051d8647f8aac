// The views of the postings and the bank transactions behind a figure.

/** @type {View<Postings>} */
const postingsView = {
  tool: "sevdesk_postings_list",
  title: () => say("Postings", "Buchungen"),
  subtitle: scopeText,
  total: ({ result, origin }) => asInReport(result.balance, origin),
  summary({ result, origin }) {
    const total = asInReport(result.balance, origin);
    const extent = counted(result.total, ["posting", "postings"], ["Buchung", "Buchungen"]);
    return { lead: lead(postingTotalLabel(total, origin), money(total), extent) };
  },
  sections({ result, pages, origin }) {
    const items = pages.flatMap((page) => page.items);
    const hasSeveralAccounts = items.some((item) => item.accountName !== items[0].accountName);
    const rows = items.map((item) => ({
      name: nameOrNone(item.name),
      detail: dotted(fromBooks(item.number), hasSeveralAccounts && accountName(item.accountName)),
      cells: [dayText(item.date), money(asInReport(item.amount, origin))],
    }));
    return section(say("Postings", "Buchungen"), recordTable(rows), pager(items.length, result.total));
  },
};

/** @type {View<Transactions>} */
const transactionsView = {
  tool: "sevdesk_transactions_list",
  title: () => worded(SUBJECTS, "transactions"),
  subtitle: ({ args }) => coverageText({ from: argument(args, "from"), to: argument(args, "to") }),
  // The list has no total of its own. This sum is only held against the report's, once every page is there.
  total({ pages }) {
    if (pages.at(-1)?.nextOffset !== undefined) return undefined;
    const cents = countedTransactions(pages).reduce((sum, { amount }) => sum + inCents(amount), 0n);
    return String(cents).replace(/\d+/, (digits) => digits.padStart(3, "0").replace(/(\d\d)$/, ".$1"));
  },
  summary: ({ origin }) => ({
    lead: lead(
      say("In less out", "Eingänge minus Ausgänge"),
      moneyIfAny(origin?.figures[0]),
      say("without private money and other currencies", "ohne Privates und Fremdwährungen"),
    ),
  }),
  sections({ pages }) {
    const rows = countedTransactions(pages).map((item) => ({
      name: nameOrNone(item.name),
      detail: fromBooks(item.purpose),
      cells: [dayText(item.date), money(item.amount)],
    }));
    return section(say("Payments", "Zahlungen"), recordTable(rows), pager(rows.length, undefined));
  },
};

/**
 * @param {Amount} total
 * @param {Drill | undefined} origin
 */
function postingTotalLabel(total, origin) {
  const position = origin?.figures.indexOf(total) ?? -1;
  if (position > 0) return say("Total with VAT", "Summe mit Umsatzsteuer");
  return position === 0 && origin?.isNet ? say("Total, net", "Summe netto") : say("Total", "Summe");
}

/**
 * @param {Amount} amount
 * @param {Drill | undefined} origin
 */
function asInReport(amount, origin) {
  return origin?.isCredit ? withOtherSign(amount) : amount;
}

/**
 * The totals leave out private transactions and other currencies, and the list cannot be asked to.
 * @param {Transactions[]} pages
 */
function countedTransactions(pages) {
  const all = pages.flatMap((page) => page.items);
  return all.filter(({ status, currency = "EUR" }) => status !== "private" && currency === "EUR");
}

/** @param {Row[]} rows */
function recordTable(rows) {
  return table(say("Name", "Name"), [textColumn("Date", "Datum"), mainColumn("Amount", "Betrag")], rows);
}
