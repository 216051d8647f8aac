// The words for the codes in the plan of a month.

/** @type {Wording} */
const STEP_KINDS = {
  sevdesk_transaction_book: ["Assign a payment", "Zahlung zuordnen"],
  sevdesk_transaction_book_to_account: ["Book a payment", "Zahlung buchen"],
  sevdesk_transaction_mark_private: ["Mark a payment as private", "Zahlung als privat markieren"],
  sevdesk_transaction_reset: ["Take back a booking", "Buchung zurücknehmen"],
  sevdesk_voucher_import_einvoice: ["Enter an e-invoice", "E-Rechnung erfassen"],
};

/** @type {Wording} */
const PAYMENT_KINDS = {
  own_transfer: ["a transfer between your accounts", "einer Umbuchung zwischen Ihren Konten"],
  tax: ["a tax payment", "einer Steuerzahlung"],
  wages: ["wages", "Lohn oder Gehalt"],
  fees: ["bank charges", "Bankgebühren"],
  surplus: ["an overpayment or its refund", "einer Überzahlung oder ihrer Erstattung"],
  expense: ["an expense", "einer Ausgabe"],
  income: ["income", "einer Einnahme"],
  returned_debit: ["a returned debit", "einer Rücklastschrift"],
  payout: ["a payment service's payout", "der Auszahlung eines Zahlungsdienstes"],
  cash_withdrawal: ["a cash withdrawal", "einer Barabhebung"],
  private: ["private money", "einer privaten Zahlung"],
  loan: ["a loan", "einem Darlehen"],
  social_insurance: ["social insurance", "Sozialversicherung"],
};

/** @type {Wording} */
const RECORD_KINDS = {
  Invoice: ["Invoice", "Rechnung"],
  CreditNote: ["Credit note", "Gutschrift"],
  Voucher: ["Voucher", "Beleg"],
  CheckAccountTransaction: ["Bank transaction", "Bankumsatz"],
  CheckAccount: ["Account", "Konto"],
  Contact: ["Contact", "Kontakt"],
};

/** @type {Wording} */
const CHECKS = {
  draft: ["It is still a draft, and counts in no report.", "Das ist ein Entwurf und zählt in keiner Auswertung."],
  payment_without_document: ["This payment belongs to no document.", "Diese Zahlung gehört zu keinem Dokument."],
  duplicate: ["It may have been entered twice.", "Das wurde vielleicht doppelt erfasst."],
  missing_subscription: ["A regular bill seems to be missing.", "Eine regelmäßige Rechnung scheint zu fehlen."],
  number_gap: ["The numbers have a gap.", "In den Nummern ist eine Lücke."],
  tax_rule: ["The tax rule may be wrong.", "Die Steuerregel ist vielleicht falsch."],
  voucher_without_file: ["The voucher has no receipt file.", "Zum Beleg fehlt die Datei."],
  asset_as_cost: ["This cost may really be an asset.", "Diese Kosten sind vielleicht Anlagevermögen."],
  negative_cash: ["The cash register is below zero.", "Die Kasse ist im Minus."],
  meal_details: ["The meal lacks its occasion or guests.", "Zur Bewirtung fehlen Anlass oder Gäste."],
  invalid_vat_id: ["The VAT id is not valid.", "Die USt-IdNr. ist ungültig."],
  self_made_receipt: ["The receipt is self-made.", "Das ist ein Eigenbeleg."],
};

/** @type {Wording} */
const TOPICS = {
  what_for: ["What was it for?", "Wofür war das?"],
  match: ["Is that right?", "Stimmt das?"],
  receipt_missing: ["Where is the receipt?", "Wo ist der Beleg?"],
  file_may_fit: ["Is this its receipt?", "Ist das der Beleg dazu?"],
  as_before: [
    "No receipt was found. Book it as before, with a self-made one?",
    "Es gibt keinen Beleg. Wie bisher buchen, mit einem Eigenbeleg?",
  ],
  may_be_entered: ["Is its voucher in sevDesk already?", "Steht der Beleg dazu schon in sevDesk?"],
  unpaid_voucher: [
    "A similar voucher is unpaid. Is this for something else?",
    "Ein ähnlicher Beleg ist noch offen. War das für etwas anderes?",
  ],
  transfer_or_private: [
    "Did it go to a business account, or to your own?",
    "Ging das auf ein Geschäftskonto oder auf Ihr privates?",
  ],
  payout_statement: ["Is this the payout's statement?", "Ist das die Abrechnung der Auszahlung?"],
  returned_debit: [
    "This debit came back. Shall its booking be taken back?",
    "Diese Lastschrift kam zurück. Soll ihre Buchung rückgängig gemacht werden?",
  ],
  partly_booked: ["A part is booked. What is the rest for?", "Ein Teil ist gebucht. Wofür ist der Rest?"],
  interest: ["How much of it is interest?", "Wie viel davon sind Zinsen?"],
  bill_has_warnings: ["Enter it despite the warnings?", "Trotz der Warnungen erfassen?"],
  bill_account: ["What kind of cost is this?", "Was für eine Ausgabe ist das?"],
  may_be_asset: ["Is it a running cost, or a thing that lasts?", "Sind das laufende Kosten oder eine Anschaffung?"],
  meal: ["What was the occasion, and who were the guests?", "Was war der Anlass, und wer waren die Gäste?"],
  transfer: [
    "Under Bank, open the transaction, choose Geldbewegung and pick the other account.",
    "Öffnen Sie den Bankumsatz unter Bank, wählen Sie Geldbewegung und dann das andere Konto.",
  ],
  cash_withdrawal: [
    "Under Bank, open the transaction, choose Geldbewegung and pick the Kasse. If the cash was private, say so in " +
      "the chat.",
    "Öffnen Sie den Bankumsatz unter Bank, wählen Sie Geldbewegung und dann die Kasse. War das Geld privat, sagen " +
      "Sie es im Chat.",
  ],
  loan_principal: [
    "Under Bank, open the transaction and book what is not interest on the loan (0630 in SKR03, 3150 in SKR04).",
    "Öffnen Sie den Bankumsatz unter Bank und buchen Sie die Tilgung auf das Darlehen (0630 im SKR03, 3150 im SKR04).",
  ],
  asset: [
    "Under Ausgaben, upload the receipt, pick an asset account and give the useful life. Then assign the payment " +
      "under Bank.",
    "Laden Sie den Beleg unter Ausgaben hoch, wählen Sie ein Anlagekonto und die Nutzungsdauer. Ordnen Sie dann " +
      "unter Bank die Zahlung zu.",
  ],
  offset: [
    "It is short by an open credit note. Ask in the chat to have that offset, or assign both under Bank.",
    "Es fehlt der Betrag einer offenen Gutschrift. Bitten Sie im Chat um die Verrechnung, oder ordnen Sie beides " +
      "unter Bank zu.",
  ],
  unusable_account: [
    "Its account is archived or has no statements. Open the transaction under Bank.",
    "Das Konto ist archiviert oder hat keine Auszüge. Öffnen Sie den Bankumsatz unter Bank.",
  ],
  return_less_fee: [
    "Under Bank, book both transactions on Durchlaufende Posten, and the fee on Nebenkosten des Geldverkehrs.",
    "Buchen Sie unter Bank beide Bankumsätze auf Durchlaufende Posten und die Gebühr auf Nebenkosten des Geldverkehrs.",
  ],
};
