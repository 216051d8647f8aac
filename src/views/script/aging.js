// The views of what the company is owed and what it owes.

/** @type {Wording} */
const BUCKETS = {
  not_due: ["Not due yet", "Noch nicht fällig"],
  "1-30": ["1–30 days late", "1–30 Tage überfällig"],
  "31-60": ["31–60 days", "31–60 Tage"],
  "61-90": ["61–90 days", "61–90 Tage"],
  over_90: ["Over 90 days", "Über 90 Tage"],
};

/** @type {Record<string, string>} */
const BUCKET_TONES = { "1-30": "late", "31-60": "later", "61-90": "later", over_90: "loss" };

const receivablesView = agingView("sevdesk_receivables_aging", {
  title: ["Receivables", "Forderungen"],
  total: ["Customers owe you", "Kunden schulden Ihnen"],
  largest: ["Who owes the most", "Wer am meisten schuldet"],
  party: ["Customer", "Kunde"],
  none: ["No invoice is waiting to be paid.", "Keine Rechnung wartet auf Zahlung."],
  totalOfOne: ["This customer owes you", "Dieser Kunde schuldet Ihnen"],
  noneOfOne: ["This customer has no unpaid invoice.", "Dieser Kunde hat keine unbezahlte Rechnung."],
});

const payablesView = agingView("sevdesk_payables_aging", {
  title: ["Payables", "Verbindlichkeiten"],
  total: ["You owe", "Sie schulden"],
  largest: ["Whom you owe the most", "Wem Sie am meisten schulden"],
  party: ["Supplier", "Lieferant"],
  none: ["You have no unpaid bills.", "Sie haben keine unbezahlten Rechnungen."],
  totalOfOne: ["You owe this supplier", "Diesem Lieferanten schulden Sie"],
  noneOfOne: ["No bill from this supplier is unpaid.", "Von diesem Lieferanten ist keine Rechnung offen."],
});

/**
 * @param {string} tool
 * @param {Wording} words
 * @returns {View<Aging>}
 */
function agingView(tool, words) {
  /** @type {View<Aging>} */
  const view = {
    tool,
    title: () => worded(words, "title"),
    subtitle({ result, args, origin }) {
      if (!argument(args, "contactId")) return asOfText(result.asOf);
      const contact = fromBooks(result.items[0]?.contact) ?? say("one contact only", "nur ein Kontakt");
      return `${asOfText(result.asOf)} · ${origin ? worded(words, "title") : contact}`;
    },
    total: ({ result }) => result.total,
    summary: ({ result, args }) => agingSummary(result, words, Boolean(argument(args, "contactId"))),
    sections({ result, pages, args }) {
      const items = pages.flatMap((page) => page.items);
      const parties = result.largestDebtors ?? result.largestCreditors ?? [];
      return [
        result.skonto && skontoSection(result.skonto),
        sideBySide(
          parties.length > 1 && section(worded(words, "largest"), partyTable(view, parties, words)),
          besideTheTotal(result),
        ),
        result.count > 0 &&
          section(
            say("Open items", "Offene Posten"),
            openItemTable(result, items, words, Boolean(argument(args, "contactId"))),
            pager(items.length, result.count),
          ),
      ];
    },
  };
  return view;
}

/**
 * @param {Aging} aging
 * @param {Wording} words
 * @param {boolean} isOneContact
 * @returns {Summary}
 */
function agingSummary({ total, overdue, buckets, count, skonto }, words, isOneContact) {
  const label = worded(words, isOneContact ? "totalOfOne" : "total");
  if (count === 0) return { lead: lead(label, money(total), worded(words, isOneContact ? "noneOfOne" : "none")) };
  const rows = buckets.map(({ bucket, total: amount }) => ({
    label: worded(BUCKETS, bucket),
    amount,
    tone: BUCKET_TONES[bucket],
  }));
  return {
    lead: lead(label, money(total), counted(count, ["open item", "open items"], ["offener Posten", "offene Posten"])),
    chart: barChart(rows),
    facts: [
      fact(say("Overdue", "Davon überfällig"), money(overdue), { isBad: !isZero(overdue) }),
      skonto && skontoFact(skonto),
    ],
  };
}

/** @param {SkontoOffers} offers */
function skontoFact({ count, saving, items: [next] }) {
  const [until, bills] = [dayWithoutYear(next.until), withThousands(String(count))];
  const detail =
    count === 1
      ? dotted(say("until ", "bis ") + until, fromBooks(next.contact))
      : say(`on ${bills} bills, the first until ${until}`, `bei ${bills} Rechnungen, die erste bis ${until}`);
  return fact(say("Skonto to save", "Skonto möglich"), money(saving), { detail });
}

/** @param {SkontoOffers} offers */
function skontoSection({ count, saving, items }) {
  /** @type {Row[]} */
  const rows = items.map((offer) => ({
    name: nameOrNone(offer.contact),
    detail: dotted(fromBooks(offer.number), `${percent(offer.percent)} Skonto`),
    cells: [dayText(offer.until), money(offer.pay), money(offer.saving)],
  }));
  if (count > 1) {
    const name = say(`All ${count} bills`, `Alle ${count} Rechnungen`);
    rows.push({ kind: "total", name, cells: [false, false, money(saving)] });
  }
  const extent = say(
    `The list shows the ${items.length} whose Skonto ends first.`,
    `Die Liste zeigt die ${items.length}, deren Skontofrist zuerst endet.`,
  );
  const columns = [
    textColumn("Pay by", "Zahlen bis"),
    figureColumn("To pay", "Zu zahlen"),
    mainColumn("You save", "Sie sparen"),
  ];
  return section(
    say("Skonto: pay early, pay less", "Skonto: früher zahlen, weniger zahlen"),
    table(say("Supplier", "Lieferant"), columns, rows),
    items.length < count && remark(extent),
  );
}

/**
 * @param {View<Aging>} view
 * @param {PartyBalance[]} parties
 * @param {Wording} words
 */
function partyTable(view, parties, words) {
  const scale = scaleOf(parties.map((party) => party.open));
  const rows = parties.map(({ contactId, contact, open }) => ({
    name: nameOrNone(contact),
    cells: [bar(scale, open), money(open)],
    drill: contactId ? { view, args: { contactId }, title: nameOrNone(contact), figures: [open] } : undefined,
  }));
  return table(worded(words, "party"), [BAR_COLUMN, mainColumn("Open", "Offen")], rows);
}

/** @param {Aging} aging */
function besideTheTotal(aging) {
  const { count, total } = aging.openCreditNotes;
  const rows = unassignedRows(aging);
  if (count > 0) {
    const name = say("Open credit notes to customers", "Offene Gutschriften an Kunden");
    rows.push({ name, detail: documentCount(count), cells: [money(total)] });
  }
  if (rows.length === 0) return undefined;
  const explanation = say(
    "Payments that are not booked yet may have settled some open items.",
    "Noch nicht gebuchte Zahlungen können offene Posten schon ausgeglichen haben.",
  );
  return section(
    say("Not in the total", "Nicht in der Summe"),
    figureList(rows),
    unassignedRows(aging).length > 0 && remark(explanation),
  );
}

/**
 * @param {Aging} aging
 * @param {AgingItem[]} items They come by due date, so those of one bucket follow each other.
 * @param {Wording} words
 * @param {boolean} isOneContact
 */
function openItemTable({ buckets }, items, words, isOneContact) {
  /** @type {Row[]} */
  const rows = [...buckets].reverse().flatMap(({ bucket, count, total }) => {
    const own = items.filter((item) => item.bucket === bucket);
    if (own.length === 0) return [];
    const detail = own.length < count && say(`${own.length} of ${count} shown`, `${own.length} von ${count} gezeigt`);
    /** @type {Row} */
    const heading = { kind: "heading", name: worded(BUCKETS, bucket), detail, cells: [false, false, money(total)] };
    return [heading, ...own.map((item) => openItemRow(item, isOneContact))];
  });
  const columns = [
    textColumn("Due", "Fällig"),
    figureColumn("Days late", "Tage überfällig"),
    mainColumn("Open", "Offen"),
  ];
  return table(isOneContact ? say("Document", "Dokument") : worded(words, "party"), columns, rows);
}

/**
 * @param {AgingItem} item
 * @param {boolean} isOneContact
 * @returns {Row}
 */
function openItemRow(item, isOneContact) {
  const { reminderLevel, lastReminderOn, foreign, skonto } = item;
  const reminded = reminderLevel
    ? say(`reminder ${reminderLevel}`, `Mahnstufe ${reminderLevel}`) +
      (lastReminderOn ? say(" on ", " am ") + dayText(lastReminderOn) : "")
    : reminderLevel === 0 && say("not reminded yet", "noch nicht gemahnt");
  return {
    name: isOneContact ? documentName(item) : nameOrNone(item.contact),
    detail: dotted(
      !isOneContact && documentName(item),
      foreign && [say("billed as ", "berechnet mit "), money(foreign.gross, foreign.currency)],
      reminded,
      skonto && skontoText(skonto),
      item.probablyPaidBy && badge("good", say("probably paid", "wohl schon bezahlt")),
    ),
    cells: [item.due && dayText(item.due), item.daysOverdue > 0 && String(item.daysOverdue), money(item.open)],
  };
}
