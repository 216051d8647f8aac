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
        MatchReason::SkontoNotAgreed => "amount fits, less a Skonto that was not agreed; the user must confirm it",
        MatchReason::SkontoTooLate => "Skonto was taken after its term, so the rest stays open",
        MatchReason::ResemblesSkonto => {
            "short by about a Skonto that was not agreed or is miscalculated, so the rest stays open; ask the user"
        }
        MatchReason::Fees => {
            "slightly short, taken as a withheld fee: the invoice is paid in full and the fee gets its own voucher; \
             drop `difference` to leave the rest open"
        }
        MatchReason::FeeVoucher => "short by exactly this fee voucher, which is netted",
        MatchReason::ExchangeRate => {
            "the document is in a foreign currency and the euros differ a little, taken as a change of the rate; drop \
             `difference` if it is a partial payment"
        }
        MatchReason::Partial => "partial payment",
        MatchReason::Overpaid => "more than is open, so the rest stays unassigned",
        MatchReason::EqualCandidates => "Several documents fit equally well. Ask the user.",
        MatchReason::DoesNotAddUp => "It cites these documents, and they do not add up to it. Ask the user.",
        MatchReason::AmountFitsOtherDocument => {
            "It cites one document and has the amount of another: a partial payment, or a mistyped number. Ask the \
             user."
        }
        MatchReason::Offset => {
            "What it lacks holds this party's open credit note, which is neither Skonto nor a fee. If it \
             credits this invoice, use sevdesk_credit_note_offset and look again. The user offsets any other in \
             sevDesk."
        }
        MatchReason::FitsSeveralTransactions => "Another transaction fits this document equally well. Ask the user.",
        MatchReason::AlreadyMatched => {
            "Another transaction is matched to this document. Book that one and look again: this is an instalment, or \
             a second payment."
        }
        MatchReason::MadeForIt => "the voucher was made for this transaction",
        MatchReason::Payout => "a payout of several customers' payments",
        MatchReason::MayBeReturned => "A returned debit may have taken this payment back. Ask the user.",
        MatchReason::MentionsAReturn => "it mentions a returned debit, so it may be no payment; ask the user",
    }
}

pub fn next_step(category: TransactionCategory) -> &'static str {
    match category {
        TransactionCategory::OwnTransfer => {
            "No voucher. In sevDesk, under Bank, the user opens the transaction, chooses Geldbewegung and picks the \
             other account; the API cannot."
        }
        TransactionCategory::CashWithdrawal => {
            "No voucher. In sevDesk, under Bank, the user opens the transaction, chooses Geldbewegung and picks the \
             Kasse; the API cannot. If the user says that the cash was for themselves, use \
             sevdesk_transaction_mark_private."
        }
        TransactionCategory::Tax => {
            "Ask which tax and period it is, and book it with sevdesk_transaction_book_to_account, on the account of \
             that tax's earlier vouchers. The first voucher for a tax is entered in sevDesk."
        }
        TransactionCategory::Wages => {
            "If it is an employee's pay, book it on the wages account with sevdesk_transaction_book_to_account."
        }
        TransactionCategory::SocialInsurance => {
            "Ask whose contributions these are. Those for employees are booked on Gesetzliche Sozialaufwendungen with \
             sevdesk_transaction_book_to_account; the owner's own are no business expense."
        }
        TransactionCategory::Fees => {
            "If it is the bank's own fee, book it on Nebenkosten des Geldverkehrs with \
             sevdesk_transaction_book_to_account."
        }
        TransactionCategory::Surplus => {
            "Likely paid twice or too much, or the return of such money, and then no revenue or cost. Look up the \
             document that it cites and ask the user, who pays it back or offsets it in sevDesk."
        }
        TransactionCategory::Expense => {
            "Unless its bill was paid already, ask for the receipt and book it with \
             sevdesk_transaction_book_to_account."
        }
        TransactionCategory::Income => "Ask the user what it is for: it needs an invoice or a revenue voucher.",
        TransactionCategory::ReturnedDebit => {
            "A returned debit pays nothing, so its bill stays open. Both transactions go to Durchlaufende Posten and a \
             fee to bank charges; sevdesk_month_plan has the steps once it has found both."
        }
        TransactionCategory::Payout => {
            "A payout is no new revenue: its sales may be booked already. Ask which invoices it covers, and book them \
             less the fee with sevdesk_transaction_book. If the service has its own account in sevDesk, it is a \
             Geldbewegung there."
        }
        TransactionCategory::Private => {
            "Its purpose calls it private. If the user confirms that, use sevdesk_transaction_mark_private."
        }
        TransactionCategory::Loan => {
            "Only a loan's interest is a cost: book that part with sevdesk_transaction_book_to_account. The API has no \
             loan accounts, so the user books the principal in sevDesk."
        }
    }
}
