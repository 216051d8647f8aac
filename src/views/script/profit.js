// The view of the profit, and of where the rest of the money went.

/** @type {Wording} */
const EUER_ADJUSTMENTS = {
  vat_received: ["VAT received", "Vereinnahmte Umsatzsteuer"],
  vat_refunded: ["VAT refunded by the tax office", "Vom Finanzamt erstattete Umsatzsteuer"],
  vat_paid: ["VAT paid to suppliers", "Gezahlte Vorsteuer"],
  vat_remitted: ["VAT paid to the tax office", "Ans Finanzamt gezahlte Umsatzsteuer"],
  depreciation: ["Depreciation", "Abschreibungen"],
  book_value_of_assets_sold: ["Book value of assets sold", "Restbuchwert verkaufter Anlagen"],
  entertainment: ["Share of meals that is not deductible", "Nicht abziehbarer Teil der Bewirtung"],
  not_deductible: ["Other costs that are not deductible", "Sonstige nicht abziehbare Kosten"],
  ten_day_rule: ["Ten-day rule at New Year", "Zehn-Tage-Regel zum Jahreswechsel"],
};

/** @type {View<Profit>} */
const profitView = {
  tool: "sevdesk_profit_and_loss",
  title: () => say("Profit and loss", "Gewinnübersicht"),
  subtitle: scopeText,
  total: ({ result }) => result.profit,
  summary: profitSummary,
  sections: (answer) => [
    profitGroupSection(answer),
    sideBySide(accountLineSection(answer, "income"), accountLineSection(answer, "expense")),
    answer.result.accounts.some((line) => line.derived) && remark(derivedAccountsText()),
    bridgeSection(answer),
    sideBySide(euerSection(answer.result), outsideProfitSection(answer)),
  ],
};

/** @param {string} side */
function sideName(side) {
  return side === "income" ? say("Income", "Einnahmen") : say("Expenses", "Ausgaben");
}

/** @param {Arguments | undefined} args */
function labelKindOf(args) {
  return chosen(args, "groupBy", ["tag", "cost_centre"]);
}

/**
 * @param {Answer<Profit>} answer
 * @returns {Summary}
 */
function profitSummary({ result, args }) {
  const { income, expenses, profit, euer, groups = [] } = result;
  const basis =
    result.amounts === "gross"
      ? say("by day of payment, with VAT", "nach Zahlungstag, brutto")
      : say("by day of payment, without VAT", "nach Zahlungstag, netto");
  const label = isNegative(profit) ? say("Loss", "Verlust") : say("Profit", "Gewinn");
  const sides = [
    { label: sideName("income"), amount: income },
    { label: sideName("expense"), amount: expenses },
  ];
  const shares = groups.map((group) => ({ label: groupName(labelKindOf(args), group), amount: group.profit }));
  const unbooked = (result.unassignedIncoming?.count ?? 0) + (result.unassignedOutgoing?.count ?? 0);
  return {
    lead: lead(label, money(profit), basis, isNegative(profit)),
    chart:
      shares.length > 0 ? largestGroups(shares, 3) : subtractionChart(sides[0], sides[1], { label, amount: profit }),
    facts: [
      ...(shares.length > 0
        ? sides.map((side) => fact(side.label, money(side.amount)))
        : [euer && fact(say("For tax (EÜR)", "Steuerlich (EÜR)"), money(euer.profit))]),
      unbooked > 0 &&
        fact(say("Not booked yet", "Noch nicht gebucht"), paymentCount(unbooked), {
          detail: say("can change the profit", "kann den Gewinn ändern"),
        }),
    ],
  };
}

/**
 * @param {Answer<Profit>} answer
 * @param {string} account A number or a class.
 * @param {Omit<Drill, "view" | "args">} drill
 * @returns {Drill | undefined}
 */
function paymentsDrill(answer, account, drill) {
  const args = { of: "payments", account, ...sameScope(answer), limit: PAGE_LENGTH };
  return answer.args && { ...drill, view: postingsView, args };
}

/**
 * An account that is on two lines has one list of postings for both, which would add up to neither.
 * @param {Answer<Profit>} answer
 * @param {AccountLine} line
 */
function accountDrill(answer, { number, name, amount, side }) {
  const { accounts, fixedAssets, amounts } = answer.result;
  if (!number || [...accounts, ...fixedAssets].filter((line) => line.number === number).length !== 1) return undefined;
  const drill = { title: nameOrNone(name), figures: [amount], isCredit: side === "income", isNet: amounts === "net" };
  return paymentsDrill(answer, number, drill);
}

/**
 * @param {Answer<Profit>} answer
 * @param {string} side
 */
function accountLineSection(answer, side) {
  const { accounts, income, expenses } = answer.result;
  const scale = scaleOf(accounts.map(({ amount }) => amount));
  /** @type {Row[]} */
  const rows = accounts
    .filter((line) => line.side === side)
    .map((line) => ({
      name: accountName(line.name),
      detail: accountDetail(line.number, line.derived),
      cells: [bar(scale, line.amount, side === "income" ? undefined : "spent"), money(line.amount)],
      drill: accountDrill(answer, line),
    }));
  if (rows.length === 0) return undefined;
  const total = side === "income" ? income : expenses;
  rows.push({ kind: "total", name: say("Total", "Summe"), cells: [false, money(total)] });
  return section(sideName(side), table(say("Account", "Konto"), [BAR_COLUMN, mainColumn("Amount", "Betrag")], rows));
}

/** @param {Answer<Profit>} answer */
function profitGroupSection(answer) {
  const { result, args } = answer;
  if (!result.groups?.length) return undefined;
  const [grouping, scale] = [labelKindOf(args), scaleOf(result.groups.map(({ profit }) => profit))];
  const figures = (/** @type {Earnings} */ share) => [share.income, share.expenses, share.profit].map(moneyIfAny);
  /** @type {Row[]} */
  const rows = result.groups.map((group) => {
    const [name, filter] = [groupName(grouping, group), labelFilter(args, grouping, group)];
    const title = say("Profit: ", "Gewinn: ") + name;
    return {
      name,
      detail: group.fixedAssets && [say("also assets for ", "dazu Anschaffungen für "), money(group.fixedAssets)],
      cells: [bar(scale, group.profit), ...figures(group)],
      drill: filter && { view: profitView, args: { ...sameScope(answer), ...filter }, title, figures: [group.profit] },
    };
  });
  rows.push({ kind: "total", name: say("Total", "Summe"), cells: [false, ...figures(result)] });
  const columns = [
    figureColumn("Income", "Einnahmen"),
    figureColumn("Expenses", "Ausgaben"),
    mainColumn("Profit", "Gewinn"),
  ];
  return section(
    say("Profit ", "Gewinn ") + byGrouping(grouping),
    table(groupingName(grouping), [BAR_COLUMN, ...columns], rows),
    result.overlap && remark(overlapText(result.overlap.count, result.overlap.profit)),
  );
}

/** @param {Answer<Profit>} answer */
function bridgeSection(answer) {
  const { bridge = [], balances } = answer.result;
  if (bridge.length < 2) return undefined;
  const scale = scaleOf(bridge.map(({ subtotal }) => subtotal));
  /** @type {Row[]} */
  const rows = bridge.map(({ step, amount, subtotal }, index) => {
    const title = worded(ACCOUNT_CLASSES, step);
    const isNet = answer.result.amounts === "net" && (step === "profit" || step === "fixed_assets");
    const drill = paymentsDrill(answer, step, { title, figures: [amount], isCredit: true, isNet });
    return {
      name: title,
      cells: [bar(scale, subtotal, isNegative(amount) ? "spent" : "", bridge[index - 1]?.subtotal), money(amount)],
      drill: step === "unexplained" ? undefined : drill,
    };
  });
  const change = bridge[bridge.length - 1].subtotal;
  rows.push({
    kind: "total",
    name: say("Change in bank and cash", "Veränderung von Bank und Kasse"),
    detail: balances && [say("from ", "von "), money(balances.opening), say(" to ", " auf "), money(balances.closing)],
    cells: [bar(scale, change), money(change)],
  });
  return section(
    say("From profit to money in the bank", "Vom Gewinn zum Kontostand"),
    table(say("Step", "Schritt"), [BAR_COLUMN, mainColumn("Amount", "Betrag")], rows),
  );
}

/** @param {Profit} profit */
function euerSection({ euer, income, expenses }) {
  if (!euer) return undefined;
  /** @type {(side: string, before: Amount, after: Amount) => Row[]} */
  const sideRows = (side, before, after) => [
    { kind: "heading", name: sideName(side), cells: [money(after)] },
    { name: say("As above", "Wie oben"), cells: [money(before)] },
    ...euer.adjustments
      .filter((adjustment) => adjustment.side === side)
      .map(({ reason, amount }) => ({ name: worded(EUER_ADJUSTMENTS, reason), cells: [money(amount)] })),
  ];
  const missing = say(
    "Private use, of a car for example, and a home office are missing, unless a paid voucher books them.",
    "Private Nutzung, etwa des Autos, und das Arbeitszimmer fehlen, sofern kein bezahlter Beleg sie bucht.",
  );
  return section(
    say("Profit for tax (EÜR)", "Steuerlicher Gewinn (EÜR)"),
    figureList([
      ...sideRows("income", income, euer.income),
      ...sideRows("expense", expenses, euer.expenses),
      { kind: "total", name: say("Profit for tax", "Steuerlicher Gewinn"), cells: [money(euer.profit)] },
    ]),
    remark(missing),
  );
}

/** @param {Answer<Profit>} answer */
function outsideProfitSection(answer) {
  const { fixedAssets, notTaxable } = answer.result;
  const row = (/** @type {AccountLine} */ line) => ({
    name: accountName(line.name),
    detail: dotted(
      line.side === "income" ? say("Received", "Erhalten") : say("Paid", "Gezahlt"),
      accountDetail(line.number, line.derived),
    ),
    cells: [money(line.amount)],
  });
  // Money without a document can be on the accounts of `notTaxable` too, so their postings would not add up.
  const rows = [
    ...fixedAssets.map((line) => ({ ...row(line), drill: accountDrill(answer, line) })),
    ...notTaxable.map(row),
    ...unassignedRows(answer.result),
  ];
  return rows.length > 0 && section(say("Not in the profit", "Nicht im Gewinn"), figureList(rows));
}
