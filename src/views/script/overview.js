// The view that answers "how are we doing?".

/** @type {Wording} */
const DEADLINES = {
  vat_return: ["VAT return", "Umsatzsteuer-Voranmeldung"],
  eu_sales_list: ["EU sales list", "Zusammenfassende Meldung"],
  one_stop_shop: ["One Stop Shop return", "One-Stop-Shop-Meldung"],
  income_tax: ["Income tax prepayment", "Einkommensteuer-Vorauszahlung"],
  trade_tax: ["Trade tax prepayment", "Gewerbesteuer-Vorauszahlung"],
  skonto: ["Skonto ends", "Skontofrist endet"],
  e_invoices: ["Duty to send e-invoices", "Pflicht zur E-Rechnung"],
};

/** @type {View<Overview>} */
const overviewView = {
  tool: "sevdesk_overview",
  title: () => say("Overview", "Überblick"),
  subtitle: ({ result }) => asOfText(result.asOf),
  summary({ result }) {
    const { balance, forecast, comparisons, receivables, vat } = result;
    const caption = say("The weeks ahead, without new sales", "Die nächsten Wochen, ohne neue Umsätze");
    const chart = forecast && balanceChart(result, forecast);
    return {
      lead: lead(balanceLabel(), money(balance), undefined, isNegative(balance)),
      alert: [belowZeroAlert(result), bankDoubtNotice(forecast?.warnings ?? [])],
      chart: chart && [element("p", "remark caption", caption), chart],
      facts: [
        forecast && lowestFact(forecast),
        comparisons?.[0] && profitFact(comparisons[0]),
        fact(say("Overdue from customers", "Überfällig bei Kunden"), money(receivables.overdue), {
          detail: probablyPaidText(receivables),
        }),
        vat && fact(say("VAT to set aside", "Rücklage Umsatzsteuer"), money(vat.setAside)),
      ],
    };
  },
  sections: ({ result }) => [
    sideBySide(deadlineSection(result), toBookSection(result)),
    sideBySide(...(result.comparisons ?? []).map(comparisonSection)),
    result.comparisons?.[0] && remark(comparisonText(result.comparisons)),
    sideBySide(
      openSection(say("Customers owe you", "Kunden schulden Ihnen"), result.receivables, receivablesView),
      openSection(say("You owe", "Sie schulden"), result.payables, payablesView),
    ),
    sideBySide(setAsideSection(result), outlookSection(result)),
  ],
};

/** @param {Course} course */
function lowestFact({ lowest, lowestWithUsualBusiness: usual }) {
  return fact(say("Lowest without new sales", "Tiefstand ohne neue Umsätze"), money(lowest.balance), {
    detail: usual
      ? [say("with usual business ", "mit üblichem Geschäft "), money(usual.balance)]
      : say("on ", "am ") + dayText(lowest.day),
    isBad: isNegative(lowest.balance),
  });
}

/** @param {Comparison} comparison */
function comparisonName(comparison) {
  const { period, from, to } = comparison;
  if (period === "year_so_far") return say(`${from.slice(0, 4)} so far`, `${from.slice(0, 4)} bisher`);
  if (period !== "same_months" || from.slice(0, 7) === to.slice(0, 7)) return coverageText(comparison);
  return `${monthName(from, "short")}–${monthName(to, "short")} ${to.slice(0, 4)}`;
}

/** @param {Comparison[]} comparisons */
function comparisonText(comparisons) {
  const shared = comparisons.find(({ period }) => period === "same_months");
  const name = shared && comparisonName(shared);
  return [
    name &&
      say(
        `The comparison covers only ${name}, because the books do not reach back far enough for the months before. `,
        `Verglichen wird nur ${name}, weil die Buchhaltung für die Monate davor kein volles Vorjahr enthält. `,
      ),
    say(
      "Revenue is net and counts on the invoice's date. Profit counts on the day of payment, before depreciation.",
      "Der Umsatz ist netto und zählt am Rechnungsdatum. Der Gewinn zählt am Zahlungstag, vor Abschreibungen.",
    ),
  ];
}

/**
 * @param {OpenItems} open
 * @returns {Content}
 */
function probablyPaidText({ overdueProbablyPaid: paid }) {
  if (!paid || isZero(paid)) return undefined;
  return say([money(paid), " of it probably paid"], ["davon ", money(paid), " wohl schon bezahlt"]);
}

function refundText() {
  return say("a refund, not deducted from what to set aside", "Erstattung, nicht von der Rücklage abgezogen");
}

/** @param {Comparison} comparison */
function profitFact(comparison) {
  const { profit, profitYearBefore } = comparison;
  return fact(say("Profit ", "Gewinn ") + comparisonName(comparison), money(profit), {
    detail: profitYearBefore && [say("year before ", "Vorjahr "), money(profitYearBefore)],
    isBad: isNegative(profit),
  });
}

/** @param {Comparison} comparison */
function comparisonSection(comparison) {
  const { from, to, revenue, profit, revenueYearBefore, profitYearBefore } = comparison;
  const scale = scaleOf([revenue, profit, revenueYearBefore ?? revenue, profitYearBefore ?? profit]);
  const name = comparisonName(comparison);
  /** @type {(label: string, view: View<any>, args: Arguments, amount: Amount, before?: Amount) => Row[]} */
  const rows = (label, view, args, amount, before) => {
    const drill = { view, args: { ...args, from, to }, title: view.title(args), figures: [amount] };
    const now = { name: label, cells: [bar(scale, amount), money(amount)], drill };
    if (!before) return [now];
    const earlier = element("span", "quiet", say("A year before", "Im Vorjahr"));
    return [now, { name: earlier, cells: [bar(scale, before, "muted"), element("span", "quiet", money(before))] }];
  };
  return section(
    say("Revenue and profit, ", "Umsatz und Gewinn ") + name,
    table(say("Figure", "Kennzahl"), [BAR_COLUMN, mainColumn("Amount", "Betrag")], [
      ...rows(say("Revenue", "Umsatz"), totalsView, { of: "revenue" }, revenue, revenueYearBefore),
      ...rows(say("Profit", "Gewinn"), profitView, {}, profit, profitYearBefore),
    ]),
  );
}

/**
 * @param {string} title
 * @param {OpenItems} open
 * @param {View<Aging>} view
 */
function openSection(title, open, view) {
  const { total, overdue, overdueCount, largestOverdue } = open;
  const drill = { view, args: {}, title: view.title({}), figures: [total] };
  /** @type {Row[]} */
  const rows = [
    { name: say("Total open", "Insgesamt offen"), cells: [money(total)], drill },
    {
      name: say("Overdue", "Davon überfällig"),
      detail: dotted(
        overdueCount > 0 && counted(overdueCount, ["item", "items"], ["Posten", "Posten"]),
        probablyPaidText(open),
      ),
      cells: [element("span", isZero(overdue) ? "" : "bad", money(overdue))],
    },
    ...largestOverdue.map(({ contact, open: amount }) => ({
      name: element("span", "quiet line indented", nameOrNone(contact)),
      cells: [element("span", "quiet", money(amount))],
    })),
  ];
  return section(title, figureList(rows));
}

/** @param {Overview} overview */
function deadlineSection({ asOf, deadlines }) {
  const rows = deadlines.map(({ day, what, period, amount, name }) => ({
    name: worded(DEADLINES, what),
    detail: dotted(
      period && periodName(period),
      fromBooks(name),
      amount && [what === "skonto" && say("saves ", "spart "), money(amount)],
      what === "vat_return" && amount && isNegative(amount) && refundText(),
      (what === "income_tax" || what === "trade_tax") && say("if assessed", "falls festgesetzt"),
      day < asOf && element("span", "bad", say("no payment seen yet", "noch keine Zahlung zu sehen")),
    ),
    cells: [dayText(day)],
  }));
  return section(
    say("Next deadlines", "Nächste Fristen"),
    rows.length > 0
      ? table(say("Deadline", "Frist"), [mainColumn("Day", "Tag")], rows)
      : remark(say("No deadline is coming up.", "Es steht keine Frist an.")),
  );
}

/** @param {Overview} overview */
function toBookSection({ toBook }) {
  const drafts = (/** @type {string} */ name, /** @type {number} */ count) =>
    count > 0 ? [{ name, cells: [withThousands(String(count))] }] : [];
  const rows = [
    ...unassignedRows(toBook),
    ...drafts(say("Invoice drafts", "Rechnungsentwürfe"), toBook.invoiceDrafts),
    ...drafts(say("Voucher drafts", "Belegentwürfe"), toBook.voucherDrafts),
  ];
  return section(
    say("Waiting to be booked", "Noch zu buchen"),
    rows.length > 0 ? figureList(rows) : remark(say("Nothing is waiting.", "Es wartet nichts.")),
  );
}

/** @param {Overview} overview */
function setAsideSection({ vat, forecast }) {
  if (!vat) return undefined;
  /** @type {Row[]} */
  const rows = vat.periods.map(({ period, amount, due, filed, inUnbookedReceipts, paidSoFar }) => ({
    name: periodName(period),
    detail: dotted(
      isNegative(amount) && refundText(),
      (isNegative(amount) ? say("return due ", "Voranmeldung fällig ") : say("due ", "fällig ")) + dayText(due),
      filed ? say("filed", "gemeldet") : say("not filed yet", "noch nicht gemeldet"),
      inUnbookedReceipts && [money(inUnbookedReceipts), say(" from unbooked receipts", " aus ungebuchten Eingängen")],
      paidSoFar && [money(paidSoFar), say(" already paid", " schon gezahlt")],
    ),
    cells: [money(amount)],
  }));
  rows.push({ kind: "total", name: say("To set aside", "Zurückzulegen"), cells: [money(vat.setAside)] });
  const guess = forecast?.warnings?.includes("vat_not_filed_here") && remark(worded(ASSUMPTIONS, "vat_not_filed_here"));
  return section(say("VAT", "Umsatzsteuer"), figureList(rows), guess);
}

/** @param {Overview} overview */
function outlookSection({ forecast }) {
  if (!forecast) return undefined;
  const { to, weeks, lowest, lowestWithUsualBusiness: usualLow, endWithUsualBusiness: usualEnd } = forecast;
  const [cautious, usual] = [say("Without new sales", "Ohne neue Umsätze"), usualBusinessLabel()];
  const drill = { view: forecastView, args: {}, title: forecastView.title({}), figures: [lowest.balance] };
  /** @type {Row[]} */
  const rows = [
    { kind: "heading", name: say("Lowest point", "Tiefstand"), cells: [] },
    { name: cautious, detail: dayText(lowest.day), cells: [money(lowest.balance)], drill },
    ...(usualLow ? [{ name: usual, detail: dayText(usualLow.day), cells: [money(usualLow.balance)] }] : []),
    { kind: "heading", name: say("Balance on ", "Stand am ") + dayText(to), cells: [] },
    { name: cautious, cells: [moneyIfAny(weeks.at(-1)?.balance)] },
    ...(usualEnd ? [{ name: usual, cells: [money(usualEnd)] }] : []),
  ];
  const doubts = bankDoubtsAmong(forecast.warnings ?? []).map((code) => remark(worded(ASSUMPTIONS, code)));
  return section(say("The weeks ahead", "Die nächsten Wochen"), figureList(rows), doubts);
}
