//! Words why a transaction matches a document, and what to do about one that matches none.

use crate::books::matching::{MatchReason, TransactionCategory};

pub fn reason_text(reason: MatchReason) -> &'static str {
    match reason {
        MatchReason::Number => "number in the purpose",
        MatchReason::NoNumber => "no number in the purpose",
        MatchReason::OtherNumber => "the purpose cites another number, which is mistyped or settled already",
        MatchReason::Name => "name fits",
        MatchReason::Iban => "IBAN fits",
        MatchReason::OtherName => "name does not fit",
        MatchReason::Amount => "amount fits",
        MatchReason::Skonto => "amount fits, less Skonto",
        MatchReason::SkontoTooLate => "Skonto was taken after its term, so the rest stays open",
        MatchReason::ResemblesSkonto => {
            "short by about a Skonto that was not agreed or is miscalculated, so the rest stays open; ask the user"
        }
        MatchReason::Fees => {
            "slightly short, taken as a withheld fee: the invoice is paid in full and the fee gets its own voucher; \
             drop `difference` to leave the rest open"
        }
        MatchReason::FeeVoucher => "short by exactly this fee voucher, which is netted",
        MatchReason::Partial => "partial payment",
        MatchReason::Overpaid => "more than is open, so the rest stays unassigned",
        MatchReason::EqualCandidates => "Several documents fit equally well. Ask the user.",
        MatchReason::DoesNotAddUp => "It cites these documents, and they do not add up to it. Ask the user.",
        MatchReason::AmountFitsOtherDocument => {
            "It cites one document and has the amount of another: a partial payment, or a mistyped number. Ask the \
             user."
        }
        MatchReason::Offset => {
            "What it lacks holds this party's open credit note, which is neither Skonto nor a fee. The user must \
             offset them in sevDesk."
        }
        MatchReason::FitsSeveralTransactions => "Another transaction fits this document equally well. Ask the user.",
        MatchReason::AlreadyMatched => {
            "Another transaction is matched to this document. Book that one and look again: this is an instalment, or \
             a second payment."
        }
    }
}

pub fn next_step(category: TransactionCategory) -> &'static str {
    match category {
        TransactionCategory::OwnTransfer => {
            "No voucher. The user links both sides in sevDesk, under Bank, as a transfer (Umbuchung); the API cannot."
        }
        TransactionCategory::Tax => {
            "The API offers no accounts for tax payments, so the user enters the voucher in sevDesk. Then book this on \
             it."
        }
        TransactionCategory::Wages => {
            "Create a voucher from the payroll at 0 % on the wages or social security account, and book this on it."
        }
        TransactionCategory::Fees => {
            "If it is the bank's own fee, create a voucher at 0 % on the account Nebenkosten des Geldverkehrs, and \
             book this on it."
        }
        TransactionCategory::Surplus => {
            "Likely paid twice or too much, or the return of such money, and then no revenue or cost. Look up the \
             document that it cites and ask the user, who pays it back or offsets it in sevDesk."
        }
        TransactionCategory::Expense => {
            "Unless its bill was paid already, ask the user for the receipt and create a voucher from it."
        }
        TransactionCategory::Income => "Ask the user what it is for: it needs an invoice or a revenue voucher.",
    }
}
