// The view of the bank balances and of the weeks ahead.

/** @type {View<CashPosition>} */
const forecastView = {
  tool: "sevdesk_cash_position",
  title: () => say("Cash forecast", "Liquiditätsvorschau"),
  subtitle: ({ result: { asOf, forecast } }) =>
    forecast ? coverageText({ from: asOf, to: forecast.to }) : asOfText(asOf),
  total: ({ result }) => result.forecast?.lowest.balance,
  summary({ result }) {
    if (result.forecast) return forecastSummary(result, result.forecast);
    const missing = say("The forecast could not be made yet.", "Die Vorschau ließ sich noch nicht erstellen.");
    return { lead: lead(balanceLabel(), money(result.balance), missing, isNegative(result.balance)) };
  },
  sections({ result }) {
    const { forecast } = result;
    if (!forecast) return [accountSection(result), dueSection(result)];
    const assumptions = forecast.assumptions.map(({ code, text }) =>
      Object.hasOwn(ASSUMPTIONS, code) ? worded(ASSUMPTIONS, code) : quotedInEnglish(text),
    );
    return [
      section(say("What the forecast assumes", "Was die Vorschau annimmt"), bullets(assumptions)),
      weekSection(forecast),
      sideBySide(sourceSection(forecast), accountSection(result)),
      leftOutSection(forecast),
      expectedPaymentSection(forecast),
    ];
  },
};

function balanceLabel() {
  return say("Bank and cash today", "Bank und Kasse heute");
}

/** @param {string[]} codes */
function bankDoubtsAmong(codes) {
  return Object.keys(BANK_DOUBTS).filter((code) => codes.includes(code));
}

/** @param {string[]} codes */
function bankDoubtNotice(codes) {
  const sentences = bankDoubtsAmong(codes).map((code) => worded(BANK_DOUBTS, code));
  return sentences.length > 0 && notice("warning", sentences.join(" "));
}

function usualBusinessLabel() {
  return say("With usual business", "Mit üblichem Geschäft");
}

/**
 * @param {CashPosition} position
 * @param {Forecast} forecast
 * @returns {Summary}
 */
function forecastSummary(position, forecast) {
  const { lowest, lowestWithUsualBusiness: usualLow, weeks, to } = forecast;
  const certain = weeks.map((week) => week.certain.balance);
  const usual = weeks.flatMap((week) => week.balanceWithUsualBusiness ?? []);
  const label = [swatch("expected"), say("Lowest without new sales", "Tiefstand ohne neue Umsätze")];
  const when = say(`on ${dayText(lowest.day)}, the cautious case`, `am ${dayText(lowest.day)}, vorsichtig gerechnet`);
  const end = dayWithoutYear(to);
  const balanceFact = (/** @type {Content} */ name, /** @type {Amount} */ amount, detail = "") =>
    fact(name, money(amount), { detail, isBad: isNegative(amount) });
  return {
    lead: lead(label, money(lowest.balance), when, isNegative(lowest.balance)),
    alert: [belowZeroAlert(position), bankDoubtNotice(forecast.assumptions.map(({ code }) => code))],
    chart: balanceChart(position, forecast, { certain, ...(usual.length > 0 && { usual }) }),
    facts: [
      usualLow &&
        balanceFact(
          [swatch("usual"), usualBusinessLabel()],
          usualLow.balance,
          say("lowest, on ", "Tiefstand am ") + dayText(usualLow.day),
        ),
      balanceFact(
        [swatch("certain"), say("End balance, no estimates", "Endstand ohne Geschätztes")],
        certain[certain.length - 1],
        say(`on ${end}, before rent, wages and the like`, `am ${end}, Miete, Löhne usw. fehlen darin`),
      ),
      balanceFact(balanceLabel(), position.balance),
    ],
  };
}

/** @param {Forecast} forecast */
function weekSection({ weeks, lowest }) {
  const hasUsual = weeks.some((week) => week.balanceWithUsualBusiness);
  const lowestWeek = weeks.filter((week) => week.from <= lowest.day).at(-1);
  const balance = (/** @type {Amount} */ amount) => element("span", isNegative(amount) ? "bad" : "", money(amount));
  /** @type {Row[]} */
  const rows = weeks.map((week) => ({
    name: dayText(week.from),
    detail: week === lowestWeek && say("lowest point", "tiefster Stand"),
    kind: week === lowestWeek ? "marked" : undefined,
    cells: [
      ...[week.certain.incoming, week.estimated.incoming].map(moneyUnlessZero),
      ...[week.certain.outgoing, week.estimated.outgoing].map(moneyUnlessZero),
      balance(week.balance),
      week.balanceWithUsualBusiness && balance(week.balanceWithUsualBusiness),
    ],
  }));
  /** @type {Column[]} */
  const columns = [
    figureColumn("In, certain", "Eingang sicher"),
    figureColumn("In, estimated", "Eingang geschätzt"),
    figureColumn("Out, certain", "Ausgang sicher"),
    figureColumn("Out, estimated", "Ausgang geschätzt"),
    mainColumn("Without new sales", "Ohne neue Umsätze"),
  ];
  if (hasUsual) columns.push({ label: usualBusinessLabel(), kind: "figure" });
  const explanation = say(
    "Balances are those at the week's end, so the lowest day can lie below its week's figure. Certain means that a " +
      "finished document or a filed return fixes the amount. The day of payment can still differ. Rent, wages and " +
      "other regular payments are estimated, so the end balance without estimates leaves them out.",
    "Die Stände gelten am Ende der Woche, der tiefste Tag kann also darunter liegen. Sicher heißt: Ein fertiges " +
      "Dokument oder eine abgegebene Voranmeldung legt den Betrag fest. Der Zahltag kann trotzdem abweichen. Miete, " +
      "Löhne und andere regelmäßige Zahlungen sind geschätzt und fehlen daher im Endstand ohne Geschätztes.",
  );
  const weekTable = table(say("Week from", "Woche ab"), columns, rows);
  return section(say("Week by week", "Woche für Woche"), weekTable, remark(explanation));
}

/**
 * Gives each direction a row of its own, and nothing at all if no money moves.
 * @param {string} title
 * @param {(Flows & {name: string})[]} flows
 * @param {Content} [explanation]
 */
function flowSection(title, flows, explanation) {
  /** @type {(direction: keyof Flows, heading: string) => Row[]} */
  const rowsOf = (direction, heading) => {
    const moving = flows.filter((flow) => !isZero(flow[direction]));
    const rows = moving.map((flow) => ({ name: flow.name, cells: [money(flow[direction])] }));
    return rows.length > 0 ? [{ kind: "heading", name: heading, cells: [] }, ...rows] : [];
  };
  const all = [...rowsOf("incoming", say("Money in", "Eingänge")), ...rowsOf("outgoing", say("Money out", "Ausgänge"))];
  return all.length > 0 && section(title, figureList(all), explanation);
}

/** @param {Forecast} forecast */
function sourceSection({ totals }) {
  const flows = totals.map((total) => ({ ...total, name: worded(FORECAST_SOURCES, total.source) }));
  return flowSection(say("What comes and goes", "Was kommt und was geht"), flows);
}

/** @param {Forecast} forecast */
function leftOutSection({ leftOut }) {
  const flows = leftOut.map((left) => ({ ...left, name: worded(LEFT_OUT_REASONS, left.reason) }));
  return flowSection(say("Not in the forecast", "Nicht in der Vorschau"), flows);
}

/** @param {CashPosition} position */
function dueSection({ outlook }) {
  const flows = outlook.map((range) => ({ ...range, name: worded(DUE_RANGES, range.days) }));
  const explanation = say(
    "These are open documents only, without rent, wages, taxes or other future costs.",
    "Das sind nur offene Dokumente, ohne Miete, Löhne, Steuern und andere künftige Kosten.",
  );
  return flowSection(say("What falls due", "Was fällig wird"), flows, remark(explanation));
}

/** @param {CashPosition} position */
function accountSection({ accounts, balance }) {
  /** @type {Row[]} */
  const rows = accounts.map((account) => ({
    name: nameOrNone(account.name),
    detail: account.currency !== "EUR" && say("not in the total", "nicht in der Summe"),
    cells: [money(account.balance, account.currency)],
  }));
  rows.push({ kind: "total", name: say("Total", "Summe"), cells: [money(balance)] });
  const explanation = say(
    "These are the balances in sevDesk. Your bank's can differ.",
    "Das sind die Stände in sevDesk. Die Ihrer Bank können abweichen.",
  );
  return section(say("Accounts", "Konten"), figureList(rows), remark(explanation));
}

/** @param {Forecast} forecast */
function expectedPaymentSection({ items, smallerItems }) {
  if (items.length === 0) return undefined;
  const rows = items.map((item) => ({
    name: fromBooks(item.name) ?? worded(FORECAST_SOURCES, item.source),
    detail: dotted(
      fromBooks(item.number),
      item.period && periodName(item.period),
      item.every && worded(RHYTHMS, item.every),
      item.due && say("due ", "fällig ") + dayText(item.due),
      item.skonto && skontoText(item.skonto),
    ),
    cells: [
      dayText(item.day),
      item.certain ? badge("good", say("certain", "sicher")) : badge("", say("estimated", "geschätzt")),
      money(item.amount),
    ],
  }));
  const columns = [
    textColumn("Expected", "Erwartet"),
    textColumn("Amount is", "Betrag ist"),
    mainColumn("Amount", "Betrag"),
  ];
  return section(
    say("Expected payments", "Erwartete Zahlungen"),
    table(say("Who or what", "Wer oder was"), columns, rows),
    smallerItems && remark(smallerItemsText(smallerItems)),
  );
}

/**
 * @param {Flows & {count: number}} smaller
 * @returns {Content}
 */
function smallerItemsText({ count, incoming, outgoing }) {
  const payments = counted(count, ["smaller payment", "smaller payments"], ["kleinere Zahlung", "kleinere Zahlungen"]);
  return [
    say(`Counted but not listed: ${payments}, with `, `Eingerechnet, aber nicht aufgeführt: ${payments} mit `),
    [money(incoming), say(" in and ", " Eingang und "), money(outgoing), say(" out.", " Ausgang.")],
  ];
}
