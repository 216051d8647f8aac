// The words for the codes of a forecast.

/** @type {Wording} */
const FORECAST_SOURCES = {
  open_receivable: ["Open invoices", "Offene Forderungen"],
  open_payable: ["Unpaid bills", "Offene Verbindlichkeiten"],
  recurring_invoice: ["Recurring invoices", "Wiederkehrende Rechnungen"],
  recurring_cost: ["Regular payments", "Regelmäßige Zahlungen"],
  vat: ["VAT", "Umsatzsteuer"],
  upcoming_transaction: ["Transactions dated ahead", "Vordatierte Bankumsätze"],
};

/** @type {Wording} */
const RHYTHMS = {
  week: ["weekly", "wöchentlich"],
  month: ["monthly", "monatlich"],
  quarter: ["quarterly", "vierteljährlich"],
  half_year: ["twice a year", "halbjährlich"],
  year: ["yearly", "jährlich"],
};

/** @type {Wording} */
const LEFT_OUT_REASONS = {
  long_overdue: ["More than 90 days overdue", "Über 90 Tage überfällig"],
  probably_paid: ["Probably paid already", "Wohl schon bezahlt"],
  after_forecast: ["Expected after these weeks", "Erst nach diesen Wochen erwartet"],
};

/** @type {Wording} */
const DUE_RANGES = {
  overdue: ["Overdue", "Überfällig"],
  "0-30": ["Within 30 days", "In den nächsten 30 Tagen"],
  "31-60": ["In 31–60 days", "In 31–60 Tagen"],
  "61-90": ["In 61–90 days", "In 61–90 Tagen"],
  later: ["Later", "Später"],
};

/** @type {Wording} The assumptions that put the figures in doubt, short enough for a card. */
const BANK_DOUBTS = {
  stale_bank: ["The bank balance may be out of date.", "Der Kontostand kann veraltet sein."],
  short_history: [
    "The bank history is short, so regular payments may be missing.",
    "Die Bankumsätze reichen nicht weit zurück, regelmäßige Zahlungen können fehlen.",
  ],
};

/** @type {Wording} */
const ASSUMPTIONS = {
  no_new_sales: [
    "“Without new sales” holds only sales that are invoiced or scheduled, and no one-off cost without a bill.",
    "„Ohne neue Umsätze“ enthält nur Umsätze, die schon berechnet oder geplant sind, und keine einmaligen Kosten " +
      "ohne Rechnung.",
  ],
  pay_habits: [
    "Each customer pays as promptly as in the past year. One with little history pays like the others.",
    "Jeder Kunde zahlt so pünktlich wie im letzten Jahr. Wer erst wenige Rechnungen hatte, zahlt wie die übrigen.",
  ],
  long_overdue: [
    "Invoices that are more than 90 days overdue are left out.",
    "Rechnungen, die über 90 Tage überfällig sind, zählen nicht mit.",
  ],
  bills_when_due: [
    "You pay bills on their due date, and overdue ones today, without Skonto.",
    "Sie zahlen Rechnungen bei Fälligkeit und überfällige heute, jeweils ohne Skonto.",
  ],
  recurring_costs: [
    "Regular payments go on at their recent amount, private withdrawals and tax prepayments too.",
    "Regelmäßige Zahlungen laufen in der letzten Höhe weiter, auch Privatentnahmen und Steuervorauszahlungen.",
  ],
  short_history: [
    "The bank history is shorter than four months, so regular payments may be missing.",
    "Die Bankumsätze reichen keine vier Monate zurück, daher können regelmäßige Zahlungen fehlen.",
  ],
  stale_bank: [
    "An account has shown no transaction for over 14 days, so the balance may be out of date.",
    "Ein Konto zeigt seit über 14 Tagen keinen Bankumsatz, der Kontostand kann also veraltet sein.",
  ],
  vat_monthly: ["You pay VAT monthly, on the 10th.", "Sie zahlen die Umsatzsteuer monatlich, jeweils am 10."],
  vat_quarterly: ["You pay VAT quarterly, on the 10th.", "Sie zahlen die Umsatzsteuer vierteljährlich, jeweils am 10."],
  vat_extension: [
    "VAT is due a month later, because you have an extension (Dauerfristverlängerung).",
    "Wegen der Dauerfristverlängerung ist die Umsatzsteuer einen Monat später fällig.",
  ],
  vat_not_filed_here: [
    "No VAT return was filed through sevDesk. The rhythm is guessed from your payments, and VAT counts on invoicing.",
    "Über sevDesk wurde keine Voranmeldung abgegeben. Der Rhythmus ist aus Ihren Zahlungen geschätzt, und es gilt " +
      "die Soll-Versteuerung.",
  ],
  vat_unbooked: [
    "Some bank transactions have no voucher yet. Booking them can change the VAT.",
    "Zu einigen Bankumsätzen fehlt noch der Beleg. Ihre Buchung kann die Umsatzsteuer ändern.",
  ],
  no_vat: [
    "As a small business (§\u00a019 UStG) you pay no VAT on your sales.",
    "Als Kleinunternehmer (§\u00a019 UStG) zahlen Sie keine Umsatzsteuer auf Ihre Umsätze.",
  ],
  usual_business: [
    "“With usual business” adds new sales, one-off costs and their VAT as in the past year.",
    "„Mit üblichem Geschäft“ rechnet neue Umsätze, einmalige Kosten und deren Umsatzsteuer wie im letzten Jahr hinzu.",
  ],
};
