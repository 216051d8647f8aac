//! Why a payment cannot be booked, worded for the model.

use crate::books::paying::transaction::SourceProblem;
use crate::books::paying::{AllocationProblem, MAX_WRITE_OFF_PERCENT, PaymentRequest, UnpayableReason};
use crate::books::{BankAccount, Document, ShortfallReason, Transaction};
use crate::error::Error;
use crate::tools::toolsets::documents::{advice, naming, refusals};

pub fn source(account: &BankAccount, transaction: Option<&Transaction>, problem: SourceProblem) -> Error {
    let transaction = transaction.map(|transaction| format!("Transaction {}", transaction.id)).unwrap_or_default();
    Error::validation(match problem {
        SourceProblem::ArchivedOrForeign => format!(
            "Account {} is archived or not kept in euros. Choose another, or let the user book this in sevDesk.",
            account.id
        ),
        SourceProblem::NeedsTransaction => "This account gets its transactions from the bank, so `transactionId` is \
                                            needed. Find it with sevdesk_transactions_list and the status \
                                            `unassigned`."
            .to_owned(),
        SourceProblem::TakesNoTransaction => "On an offline account or cash register sevDesk creates the transaction \
                                              itself. Give only `checkAccountId`."
            .to_owned(),
        SourceProblem::NothingLeft => {
            format!("{transaction} is booked already or marked private, so nothing of it is left to assign.")
        }
        SourceProblem::Enshrined => format!("{transaction} is enshrined, so nothing more can be booked from it."),
        SourceProblem::InTheFuture(day) => format!("`date` ({day}) is in the future. Book a payment once it is made."),
    })
}

pub fn unpayable(document: &Document, reason: UnpayableReason) -> Error {
    let name = naming::for_model(document);
    Error::validation(match reason {
        UnpayableReason::Reminder => {
            let invoice = document.origin.map(|(_, id)| format!(" (id {id})")).unwrap_or_default();
            format!("A payment on the {name} would leave its invoice open. Book it on the invoice{invoice}.")
        }
        UnpayableReason::Template => format!("The {name} is only a pattern, and cannot be paid."),
        UnpayableReason::Draft => {
            return refusals::wrong_status(document, &advice::finalize_first(document.kind));
        }
        UnpayableReason::NothingOpen if document.foreign.is_some() && document.status.is_unpaid() => format!(
            "Taken as euros, the payments on the {name} cover it, although sevDesk shows it as {}. The user should \
             close it in sevDesk.",
            document.status.description()
        ),
        UnpayableReason::NothingOpen => return refusals::wrong_status(document, "Nothing is open on it."),
        UnpayableReason::Uncertain(doubt) => format!(
            "What is open on the {name} is uncertain. {} The user should book this one in sevDesk.",
            doubt.explanation()
        ),
    })
}

pub fn allocation(request: &PaymentRequest, problem: AllocationProblem) -> Error {
    let (document, open) = (&request.document, request.document.payable_amount());
    Error::validation(match problem {
        AllocationProblem::Unpayable(reason) => return unpayable(document, reason),
        AllocationProblem::NamedTwice => "This document is named twice, or is the fee voucher that a `difference` \
                                          books anyway. Give it once, with the whole amount."
            .to_owned(),
        AllocationProblem::WrongDirection if document.brings_money_in() => {
            "The transaction is money paid out, and this document needs money received.".to_owned()
        }
        AllocationProblem::WrongDirection => "The transaction is money received, and this document needs money paid \
                                              out. Only an expense voucher can be netted, and only beside the invoices \
                                              of a payout."
            .to_owned(),
        AllocationProblem::UsedUp => "The earlier allocations use up the transaction.".to_owned(),
        AllocationProblem::NotPositive => {
            "`amount` must be above zero. The direction of the money follows from the document.".to_owned()
        }
        AllocationProblem::MoreThanOpen { amount } if document.foreign.is_some() => format!(
            "{amount} EUR is more than the {open} EUR that is open. `amount` is the euros that moved, not {}. If the \
             rate has changed, add `difference: \"exchange_rate\"`.",
            document.currency()
        ),
        AllocationProblem::MoreThanOpen { amount } => {
            format!("{amount} EUR is more than the {open} EUR that is open. Book at most that.")
        }
        AllocationProblem::MoreThanLeft { amount, left } => {
            format!("{amount} EUR is more than the {left} EUR that is left of the transaction.")
        }
        AllocationProblem::NoExchangeRate => "The document is in euros, so it has no exchange rate.".to_owned(),
        AllocationProblem::RateTooFarOff { amount } => format!(
            "{amount} EUR differs from the {open} EUR that is open by more than {MAX_WRITE_OFF_PERCENT} % of the \
             document, which is too much for an exchange rate. Give as `amount` the euros that moved for this \
             document, and leave `difference` out for a partial payment."
        ),
        AllocationProblem::SurplusMayBeRate { surplus } => format!(
            "The transaction is {surplus} EUR more than the {open} EUR that is open. If the exchange rate explains \
             that, set `difference` to exchange_rate. To leave the rest unassigned, give `amount`."
        ),
        AllocationProblem::AmountIsForeignTotal => format!(
            "That comes to the document's total in {}, but `amount` is the euros that moved. If it really was that \
             many euros, the user should book this one in sevDesk.",
            document.currency()
        ),
        AllocationProblem::NothingMissing if request.difference == Some(ShortfallReason::ExchangeRate) => format!(
            "With `exchange_rate`, `amount` must be the euros that really moved. If those are the {open} EUR that is \
             open, leave `difference` out."
        ),
        AllocationProblem::NothingMissing => format!(
            "With `difference`, `amount` must be what was really paid, which is less than the {open} EUR that is open."
        ),
        AllocationProblem::TooMuchMissing { missing } => format!(
            "{missing} EUR is more than {MAX_WRITE_OFF_PERCENT} % of the document, which is too much for Skonto or \
             fees. Book a partial payment, and credit the rest."
        ),
        AllocationProblem::DifferenceOnNetted => {
            "A voucher that is netted against a payout takes no `difference`.".to_owned()
        }
        AllocationProblem::PayoutFallsShort { missing } => format!(
            "The payout and the netted vouchers leave {missing} EUR of this document open. Check the fees, or give \
             `amount` if a partial payment is meant."
        ),
        AllocationProblem::NetsTooMuch { left } => format!(
            "Netting this would leave {left} EUR of the transaction unassigned. Net only what was withheld from the \
             payout, and name the invoices that it was withheld from."
        ),
        AllocationProblem::EarlierFeeDiffers { fee } => {
            let earlier = request.earlier_fee.as_ref().map_or(document, |earlier| &earlier.voucher);
            format!(
                "This document has a fee voucher already (id {}, {} EUR, {}), which does not fit a fee of {fee} EUR on \
                 this payment. No second one is made. Reset that voucher with sevdesk_voucher_reset, and correct or \
                 delete it if its amount is wrong.",
                earlier.id,
                earlier.sums.gross,
                earlier.status.description()
            )
        }
    })
}
