// The view of revenue, expenses or bank transactions, over time or in other groups.

/** @type {Wording} */
const SUBJECTS = {
  revenue: ["Revenue", "Umsatz"],
  expenses: ["Expenses", "Ausgaben"],
  transactions: ["Bank transactions", "Bankumsätze"],
};

/** @type {Wording} */
const PERIODS = { month: ["months", "Monate"], quarter: ["quarters", "Quartale"], year: ["years", "Jahre"] };

const GROUPS_IN_SUMMARY = 4;

/** @type {View<Totals>} */
const totalsView = {
  tool: "sevdesk_records_summarize",
  title(args) {
    const subject = subjectOf(args);
    return subject ? worded(SUBJECTS, subject) : say("Totals", "Summen");
  },
  subtitle: (answer) => `${scopeText(answer)} · ${byGrouping(groupingOf(answer.args))}`,
  total: ({ result }) => result.net,
  summary: totalsSummary,
  sections: (answer) => [answer.result.groups.length > 0 && groupSection(answer), besideTheTotals(answer.result)],
};

/** @param {Arguments | undefined} args */
function subjectOf(args) {
  return chosen(args, "of", Object.keys(SUBJECTS));
}

/** @param {Arguments | undefined} args */
function groupingOf(args) {
  return args && (chosen(args, "groupBy", Object.keys(GROUPINGS)) ?? "month");
}

/** @param {Arguments | undefined} args */
function toneOf(args) {
  return subjectOf(args) === "expenses" ? "spent" : undefined;
}

/**
 * @param {Answer<Totals>} answer
 * @returns {Summary}
 */
function totalsSummary({ result, args }) {
  const { net, gross, received, paid, count, groups } = result;
  const [grouping, subject] = [groupingOf(args), totalsView.title(args)];
  const label = received ? say("In less out", "Eingänge minus Ausgänge") : subject + say(", net", " netto");
  const none = say("There is nothing in this period.", "In diesem Zeitraum gibt es nichts.");
  const extent = received ? paymentCount(count) : documentCount(count);
  const figure = lead(label, money(net), count === 0 ? none : extent, isNegative(net));
  if (groups.length === 0) return { lead: figure };
  const sums = [
    gross && fact(say("With VAT", "Mit Umsatzsteuer"), money(gross)),
    received && fact(say("Money in", "Eingänge"), money(received)),
    paid && fact(say("Money out", "Ausgänge"), money(paid)),
  ];
  if (!grouping || !isByTime(grouping)) {
    const rows = groups.map((group) => ({ label: groupName(grouping, group), amount: group.net, tone: toneOf(args) }));
    return { lead: figure, chart: largestGroups(rows, GROUPS_IN_SUMMARY), facts: sums };
  }

  const periods = groups.filter(({ key }) => daysOf(key));
  const ranked = [...periods].sort((one, other) => (inCents(one.net) < inCents(other.net) ? 1 : -1));
  const extreme = (/** @type {string} */ name, /** @type {Group & Sums} */ group) =>
    periods.length > 1 && fact(name, money(group.net), { detail: periodDetail(group.key, result) });
  const [unit, merged] = [worded(PERIODS, grouping), groups.map(mergedCount).find(Boolean)];
  const mergedText = say(
    `The newest ${merged} ${unit} are merged. They count in the total, but not for the chart, highest or lowest.`,
    `Die neuesten ${merged} ${unit} sind zusammengefasst. Sie zählen in der Summe, aber nicht im Diagramm und im ` +
      "höchsten oder niedrigsten Wert.",
  );
  const hasGaps = periods.length > 1 && hasEmptyPeriods(periods, { ...result, to: merged ? undefined : result.to });
  const lowest = hasGaps
    ? say(`Lowest, empty ${unit} aside`, `Am niedrigsten, ohne leere ${unit}`)
    : say("Lowest", "Am niedrigsten");
  return {
    lead: figure,
    alert: merged && notice("warning", mergedText),
    chart: periods.length > 1 && columnChart(periods, `${subject} ${byGrouping(grouping)}`, toneOf(args)),
    facts: [
      extreme(say("Highest", "Am höchsten"), ranked[0]),
      extreme(lowest, ranked[ranked.length - 1]),
      ...sums,
    ],
  };
}

/**
 * A period without records has no group, so it cannot be named as the lowest.
 * @param {Group[]} periods
 * @param {Covering} covering
 */
function hasEmptyPeriods(periods, { from, to }) {
  const [first, last] = [periods[0].key, periods[periods.length - 1].key];
  const isOutside = (/** @type {Day | undefined} */ day, /** @type {string} */ period) =>
    day !== undefined && !periodsAround(day).includes(period);
  return isOutside(from, first) || isOutside(to, last) || periodsBetween(first, last).length > periods.length;
}

/**
 * A month that has only just begun is easily the lowest, so it is marked, as is one that the report cuts off.
 * @param {string} period
 * @param {Totals} totals
 */
function periodDetail(period, { from, to, dataAsOf }) {
  const days = daysOf(period);
  const isRunning = days && dataAsOf && days.to >= dataAsOf.slice(0, 10);
  const isCut = days && ((from && from > days.from) || (to && to < days.to));
  const caveat = isRunning ? say("not over yet", "noch nicht vorbei") : isCut && say("only in part", "nur zum Teil");
  return dotted(periodName(period), caveat);
}

/**
 * @param {BarRow[]} rows The largest come first.
 * @param {number} count
 * @returns {Content}
 */
function largestGroups(rows, count) {
  const more = rows.length > count && say(`The ${count} largest groups`, `Die ${count} größten Gruppen`);
  return [barChart(rows.slice(0, count)), more && remark(more)];
}

/** @param {Answer<Totals>} answer */
function groupSection(answer) {
  const { result, args } = answer;
  const [grouping, scale] = [groupingOf(args), scaleOf(result.groups.map(({ net }) => net))];
  const isBank = result.received !== undefined;
  const figures = (/** @type {Sums} */ sums) => [
    withThousands(String(sums.count)),
    ...(isBank ? [sums.received, sums.paid, sums.net] : [sums.net, sums.tax, sums.gross]).map(moneyIfAny),
  ];
  const columns = isBank
    ? [figureColumn("In", "Eingang"), figureColumn("Out", "Ausgang"), mainColumn("Balance", "Saldo")]
    : [mainColumn("Net", "Netto"), figureColumn("VAT", "USt"), figureColumn("Gross", "Brutto")];
  const isDerived = (/** @type {Group} */ group) => grouping === "account" && group.name?.endsWith(" (derived)");
  /** @type {Row[]} */
  const rows = result.groups.map((group) => ({
    name: groupName(grouping, group),
    detail: grouping === "account" && hasId(group) && accountDetail(group.key, isDerived(group)),
    cells: [bar(scale, group.net, isNegative(group.net) ? "loss" : toneOf(args)), ...figures(group)],
    drill: groupDrill(answer, group),
  }));
  rows.push({ kind: "total", name: say("Total", "Summe"), cells: [false, ...figures(result)] });
  return section(
    `${totalsView.title(args)} ${byGrouping(grouping)}`,
    table(groupingName(grouping), [BAR_COLUMN, figureColumn("Count", "Anzahl"), ...columns], rows),
    result.overlap && remark(overlapText(result.overlap.count, result.overlap.net)),
    remark(countingText(isBank), result.groups.some(isDerived) && ` ${derivedAccountsText()}`),
  );
}

/** @param {boolean} isBank */
function countingText(isBank) {
  if (!isBank) {
    return say(
      "Finished documents count on their date, paid or not. Drafts do not count.",
      "Fertige Dokumente zählen an ihrem Datum, ob bezahlt oder nicht. Entwürfe zählen nicht.",
    );
  }
  return say(
    "This is money that moved on your euro accounts, transfers between them included. It is no revenue or profit.",
    "Das sind Bewegungen auf Ihren Euro-Konten, samt Umbuchungen. Es ist weder Umsatz noch Gewinn.",
  );
}

/**
 * A group without a name has only a text from the books as its key, even if that is all digits.
 * @param {Group} group
 */
function hasId({ key, name }) {
  return name !== undefined && /^\d+$/.test(key);
}

/**
 * Only calls that take all of the report's filters are offered, since no other would add up to the group. Postings
 * cannot be narrowed to a contact, a product or a tax rule, and need both a first and a last day.
 * @param {Answer<Totals>} answer
 * @param {Group & Sums} group
 * @returns {Drill | undefined}
 */
function groupDrill(answer, group) {
  const { result, args } = answer;
  const [subject, grouping, contactId] = [subjectOf(args), groupingOf(args), argument(args, "contactId")];
  if (!subject) return undefined;
  const days = isByTime(grouping) ? daysOf(group.key) : undefined;
  const scope = { ...sameScope(answer), ...(days && overlappingDays(days, result)) };
  const drill = { title: `${worded(SUBJECTS, subject)}: ${groupName(grouping, group)}`, figures: [group.net] };
  const totals = (/** @type {Arguments} */ narrower) => ({
    ...drill,
    view: totalsView,
    args: { of: subject, contactId, ...scope, ...narrower },
  });
  if (subject === "transactions") {
    return days && { ...drill, view: transactionsView, args: { from: scope.from, to: scope.to, limit: PAGE_LENGTH } };
  }
  if (grouping === "contact") return hasId(group) ? totals({ contactId: group.key }) : undefined;
  const label = labelFilter(args, grouping, group);
  if (label) return totals(label);
  // Expenses lie on cost and asset accounts, and one list of postings cannot hold both.
  if (days && (subject === "expenses" || contactId)) return totals({ groupBy: "account" });
  if (!scope.from || !scope.to) return undefined;
  if (contactId || !(days || (grouping === "account" && hasId(group)))) return undefined;
  return {
    ...drill,
    view: postingsView,
    args: { of: "documents", account: days ? "revenue" : group.key, ...scope, limit: PAGE_LENGTH },
    // A business that deducts no VAT posts its costs gross.
    figures: [group.net, group.gross ?? group.net],
    isCredit: subject === "revenue",
    isNet: true,
  };
}

/**
 * A report may begin or end in the middle of a month.
 * @param {{from: Day, to: Day}} days
 * @param {Covering} covering
 */
function overlappingDays(days, { from = days.from, to = days.to }) {
  return { from: from > days.from ? from : days.from, to: to < days.to ? to : days.to };
}

/** @param {Totals} totals */
function besideTheTotals({ leftOut = [], private: own, foreign = [] }) {
  /** @type {Row[]} */
  const rows = leftOut.map((left) => ({ name: worded(ACCOUNT_CLASSES, left.class), cells: [money(left.gross)] }));
  if (own?.count) {
    rows.push({ name: worded(ACCOUNT_CLASSES, "private"), detail: paymentCount(own.count), cells: [money(own.total)] });
  }
  const currencies = foreign.map(({ currency, gross, grossInEuros }) => ({
    name: money(gross, currency),
    detail: say("gross", "brutto"),
    cells: [money(grossInEuros)],
  }));
  return sideBySide(
    rows.length > 0 && section(say("Not in the total", "Nicht in der Summe"), figureList(rows)),
    currencies.length > 0 && section(say("In other currencies", "Davon in Fremdwährung"), figureList(currencies)),
  );
}
