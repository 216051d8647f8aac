//! Decides whether a payment reminder may be made for an invoice, and whether an existing one is still right.

use crate::books::doubt::OpenAmountDoubt;
use crate::books::matching::{
    self, Candidate, Confidence, MatchOutcome, MatchReason, OwnCompany, UnassignedTransaction,
};
use crate::books::paying::claim_total;
use crate::books::{Currency, Day, Document, DocumentId, Money, Status, Transaction, text};

/// A customer needs about this long to act on a reminder.
const MIN_DAYS_BETWEEN_REMINDERS: i32 = 7;
const USUAL_RATE_CHANGE_PERCENT: u8 = 5;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReminderRefusal {
    NothingOpen,
    OpenIsUncertain(OpenAmountDoubt),
    NotOverdue,
    DraftExists(DocumentId),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct OverdueInvoice {
    pub days: i32,
    /// The day of a reminder so recent that another is likely a mistake.
    pub just_reminded_on: Option<Day>,
}

pub fn check(invoice: &Document, reminders: &[Document], today: Day) -> Result<OverdueInvoice, ReminderRefusal> {
    if invoice.open_amount() <= Money::ZERO {
        return Err(ReminderRefusal::NothingOpen);
    }
    if let Some(doubt) = invoice.doubt {
        return Err(ReminderRefusal::OpenIsUncertain(doubt));
    }
    let days = invoice.days_overdue(today).ok_or(ReminderRefusal::NotOverdue)?;
    if let Some(draft) = reminders.iter().find(|reminder| reminder.status == Status::Draft) {
        return Err(ReminderRefusal::DraftExists(draft.id));
    }
    let latest = reminders.iter().filter_map(|reminder| reminder.day).max();
    Ok(OverdueInvoice {
        days,
        just_reminded_on: latest.filter(|day| today.days_since(*day) < MIN_DAYS_BETWEEN_REMINDERS),
    })
}

/// How far the reminding of an invoice has got. A draft has reached nobody, and does not count.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct ReminderHistory {
    /// It is 0 before the first reminder.
    pub level: i32,
    pub last: Option<Day>,
}

impl ReminderHistory {
    /// sevDesk has only been seen to write level 1, so the reminders are also counted.
    pub fn of<'a>(reminders: impl IntoIterator<Item = &'a Document>) -> Self {
        let sent: Vec<&Document> = reminders.into_iter().filter(|reminder| reminder.status != Status::Draft).collect();
        let count = i32::try_from(sent.len()).unwrap_or(i32::MAX);
        Self {
            level: sent.iter().filter_map(|reminder| reminder.reminder_level).fold(count, i32::max),
            last: sent.iter().filter_map(|reminder| reminder.day).max(),
        }
    }
}

/// Whether the reminder asks for what is open. Nobody knows in which currency sevDesk states that of a foreign invoice.
pub fn demands_what_is_open(reminder: &Document, invoice: &Document) -> bool {
    let open = [invoice.open_amount(), amount_to_demand(invoice).in_currency(Currency::EUR)];
    reminder.reminder_total.is_some_and(|total| open.contains(&total))
}

/// What is open, in the invoice's own currency. A foreign invoice that is paid in part is never reminded of.
pub fn amount_to_demand(invoice: &Document) -> Money {
    invoice.foreign.map_or_else(|| invoice.open_amount(), |foreign| foreign.sums.gross)
}

/// An older draft prints a deadline that may have passed.
pub fn is_fit_to_send(draft: &Document, invoice: &Document, today: Day) -> bool {
    demands_what_is_open(draft, invoice)
        && draft.day.is_some_and(|day| today.days_since(day) < MIN_DAYS_BETWEEN_REMINDERS)
}

/// Finds the transaction that has probably paid the invoice, in whole or in part. `candidates` holds all open invoices,
/// because another can fit a transaction better.
pub fn probable_payment<'a>(
    invoice: &Document,
    transactions: &'a [UnassignedTransaction],
    candidates: &[Candidate],
    own_company: &OwnCompany,
) -> Option<&'a Transaction> {
    let pays_it = |outcome: &MatchOutcome| {
        let is_probable = match outcome {
            // A payment in a foreign currency hardly ever fits to the cent, so the customer's name is enough.
            MatchOutcome::Matched { confidence, reasons, .. } => {
                *confidence >= Confidence::Medium || reasons.contains(&MatchReason::ExchangeRate)
            }
            MatchOutcome::Undecided { reason, .. } => *reason == MatchReason::FitsSeveralTransactions,
            _ => false,
        };
        is_probable
            && outcome.candidate_indexes().iter().any(|index| candidates[*index].document.key() == invoice.key())
    };
    let outcomes = matching::reconcile(transactions, &[], candidates, own_company);
    transactions.iter().zip(&outcomes).find(|(_, outcome)| pays_it(outcome)).map(|(found, _)| &found.transaction)
}

/// How far finished credit notes settle an invoice. sevDesk leaves a credited invoice open, and the credit note too.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CreditCoverage {
    Nothing,
    /// This much is credited and not refunded, and a reminder does not deduct it.
    Partial(Money),
    AllThatIsOpen,
}

pub fn credit_coverage(invoice: &Document, credits: &[Document]) -> CreditCoverage {
    let finished = || credits.iter().filter(|credit| credit.status != Status::Draft);
    let total: Money = finished().map(|credit| credit.sums.gross).sum();
    let unrefunded: Money = finished().map(Document::open_amount).sum();
    // A credit note that was offset by hand counts as paid, although no money went to the customer.
    if total >= claim_total(invoice) || unrefunded >= invoice.open_amount() {
        CreditCoverage::AllThatIsOpen
    } else if unrefunded.is_zero() {
        CreditCoverage::Nothing
    } else {
        CreditCoverage::Partial(unrefunded)
    }
}

/// Whether an existing reminder still fits what is open on its invoice now.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReminderValidity {
    Valid,
    TooHigh,
    Settled,
}

pub fn validity(reminder_total: Option<Money>, invoice_open: Money) -> ReminderValidity {
    if invoice_open <= Money::ZERO {
        ReminderValidity::Settled
    } else if reminder_total.is_some_and(|demanded| demanded > invoice_open) {
        ReminderValidity::TooHigh
    } else {
        ReminderValidity::Valid
    }
}

/// Whether this transaction, which is not booked yet, may be the customer's payment of the invoice.
pub fn may_be_paid_by(invoice: &Document, transaction: &Transaction) -> bool {
    let names_it = match (transaction.purpose_for_matching(), &invoice.number) {
        (Some(purpose), Some(number)) => {
            text::folded_alphanumerics(purpose).contains(&text::folded_alphanumerics(number))
        }
        _ => false,
    };
    let leeway =
        invoice.foreign.map_or(Money::ZERO, |_| invoice.open_amount().percent(USUAL_RATE_CHANGE_PERCENT.into()));
    transaction.amount > Money::ZERO
        && invoice.day.is_none_or(|day| transaction.date >= day)
        && ((transaction.amount - invoice.open_amount()).abs() <= leeway || names_it)
}

#[cfg(test)]
mod tests {
    use super::ReminderRefusal::*;
    use super::*;
    use crate::books::DocumentType::*;
    use crate::books::sales::examples::{changed, document, euros, june, with_id};
    use crate::books::{BankAccountId, TransactionId, TransactionStatus};

    #[test]
    fn only_a_certain_overdue_amount_is_reminded_of() {
        let invoice = |status| Document { due: Some(june(12)), ..document(Invoice, status, "119") };
        let uncertain = changed(invoice(Status::Open), |copy| copy.doubt = Some(OpenAmountDoubt::Advances));
        let reminder = |status| vec![with_id(2, document(Reminder, status, "0"))];
        let overdue = |days, just_reminded_on| Ok(OverdueInvoice { days, just_reminded_on });
        for (invoice, reminders, today, expected) in [
            (invoice(Status::Open), vec![], 13, overdue(1, None)),
            (invoice(Status::Open), vec![], 12, Err(NotOverdue)),
            (invoice(Status::Paid), vec![], 13, Err(NothingOpen)),
            (invoice(Status::Draft), vec![], 13, Err(NothingOpen)),
            (uncertain, vec![], 13, Err(OpenIsUncertain(OpenAmountDoubt::Advances))),
            (invoice(Status::Open), reminder(Status::Draft), 13, Err(DraftExists(DocumentId(2)))),
            (invoice(Status::Open), reminder(Status::Open), 16, overdue(4, Some(june(10)))),
            (invoice(Status::Open), reminder(Status::Open), 17, overdue(5, None)),
        ] {
            assert_eq!(check(&invoice, &reminders, june(today)), expected, "on {today} June");
        }
    }

    #[test]
    fn the_level_is_the_highest_that_was_sent_or_else_their_number() {
        let reminder = |status, level, day| Document {
            reminder_level: level,
            day: Some(june(day)),
            ..document(Reminder, status, "0")
        };
        let sent = |level, day| reminder(Status::Open, level, day);
        for (reminders, level, last) in [
            (vec![], 0, None),
            (vec![reminder(Status::Draft, Some(1), 9)], 0, None),
            (vec![sent(Some(1), 9), sent(Some(1), 2), reminder(Status::Draft, Some(3), 20)], 2, Some(june(9))),
            (vec![sent(Some(3), 9)], 3, Some(june(9))),
            (vec![sent(None, 9)], 1, Some(june(9))),
        ] {
            assert_eq!(ReminderHistory::of(&reminders), ReminderHistory { level, last });
        }
    }

    #[test]
    fn finished_credit_notes_settle_an_invoice() {
        for (paid, status, gross, expected) in [
            ("0", Status::Open, "119", CreditCoverage::AllThatIsOpen),
            ("0", Status::Paid, "119", CreditCoverage::AllThatIsOpen),
            ("0", Status::Draft, "119", CreditCoverage::Nothing),
            ("0", Status::Open, "118.99", CreditCoverage::Partial(euros("118.99"))),
            ("19", Status::Open, "100", CreditCoverage::AllThatIsOpen),
            ("19", Status::Paid, "19", CreditCoverage::Nothing),
        ] {
            let invoice = Document { paid: euros(paid), ..document(Invoice, Status::Open, "119") };
            assert_eq!(
                credit_coverage(&invoice, &[document(CreditNote, status, gross)]),
                expected,
                "{status:?} {gross}"
            );
        }
    }

    #[test]
    fn a_reminder_is_compared_with_what_is_open_now() {
        for (open, expected) in
            [("119", ReminderValidity::Valid), ("118.99", ReminderValidity::TooHigh), ("0", ReminderValidity::Settled)]
        {
            assert_eq!(validity(Some(euros("119")), euros(open)), expected);
        }
    }

    #[test]
    fn later_money_with_the_amount_or_the_number_may_be_the_payment() {
        let invoice = Document { number: Some("RE-1042".to_owned()), ..document(Invoice, Status::Open, "119") };
        for (amount, day, purpose, expected) in [
            ("119", 10, "Danke", true),
            ("50", 11, "re 1042", true),
            ("50", 11, "Danke", false),
            ("119", 9, "RE-1042", false),
            ("-119", 11, "RE-1042", false),
        ] {
            let transaction = Transaction {
                id: TransactionId(1),
                date: june(day),
                amount: euros(amount),
                status: TransactionStatus::Unassigned,
                name: None,
                purpose: Some(purpose.into()),
                iban: None,
                check_account_id: BankAccountId(1),
                enshrined: false,
                deleted: false,
            };
            assert_eq!(may_be_paid_by(&invoice, &transaction), expected, "{amount} {purpose}");
        }
    }
}
