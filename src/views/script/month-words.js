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
const CHECKS = {
  draft: ["It is still a draft, and counts in no report.", "Das ist noch ein Entwurf und zählt in keinem Bericht."],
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
