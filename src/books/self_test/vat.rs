//! Compares our VAT lines with the newest return that was filed through sevDesk.

use std::collections::{BTreeSet, HashSet};

use super::check_result::CheckResult;
use super::{Evidence, PaymentLogExcerpt, ReadResult, UnreadReason, shares_of};
use crate::books::reports::journal::{BankActivity, Journal, JournalInputs, JournalView};
use crate::books::reports::vat::{self, Basis, FiledReturn};
use crate::books::reports::{DocumentKey, Parties, PaymentLog, Remarks, SharesByDocument};
use crate::books::{Day, Document, DocumentKind, DocumentType, Money, Period, Status, TaxRule};

/// A service can end a year after its document, and it counts only then.
const DAYS_BEFORE_THE_PERIOD: i32 = 396;
/// For a sale under rule 1, it may take the positions to show which of these lines it belongs on.
const LINES_BY_SALES_RATE: [&str; 6] = ["81", "86", "87", "35", "36", "83"];
const LINE_OF_SALES_WITHOUT_RATE: &str = "unplaced_sales";
/// Import VAT and the rate that a buyer owes show only in a voucher's account.
const LINES_BY_ACCOUNT: [&str; 8] = ["62", "89", "93", "61", "47", "85", "67", "83"];

pub fn first_day_to_read(returns: &[FiledReturn], today: Day) -> Day {
    let start = vat::newest_return(returns).and_then(|filed| filed.period.from);
    start.map_or(today, |start| start.min(today)).plus_days(-DAYS_BEFORE_THE_PERIOD)
}

/// The documents that are not among `documents`, but were paid, cancelled or credited in the period.
pub fn older_documents_needed(
    documents: &[Document],
    log: &PaymentLogExcerpt,
    period: Period,
) -> BTreeSet<DocumentKey> {
    let known: HashSet<DocumentKey> = documents.iter().map(Document::key).collect();
    let paid =
        log.payments.iter().filter(|payment| period.contains(payment.date)).filter_map(|payment| payment.document);
    let corrects =
        |document: &&Document| matches!(document.r#type, DocumentType::Cancellation | DocumentType::CreditNote);
    let corrected = documents
        .iter()
        .filter(corrects)
        .filter(|document| period.contains(document.day))
        .filter_map(|document| document.origin);
    paid.chain(corrected).filter(|key| !known.contains(key)).collect()
}

struct ReturnComparison {
    differing: BTreeSet<String>,
    lines_compared: usize,
    without_positions: Vec<DocumentKey>,
    sales_tax_agrees: bool,
}

impl Evidence {
    /// Only under rule 13 does a line depend on the other party's country.
    pub fn vat_needs_parties(&self) -> bool {
        self.finished_documents().any(|document| document.tax_rule == Some(TaxRule::REVERSE_CHARGE_NOT_DEDUCTED))
    }

    /// The documents whose positions the comparison still lacks. It is an error if the comparison cannot be made even
    /// with them.
    pub fn vat_lacks_positions(&self) -> ReadResult<Vec<DocumentKey>> {
        vat::newest_return(self.returns.complete_rows()?)
            .map_or(Ok(Vec::new()), |filed| Ok(self.compare(filed)?.without_positions))
    }

    fn compare(&self, filed: &FiledReturn) -> ReadResult<ReturnComparison> {
        for kind in DocumentKind::WITH_PAYMENTS {
            self.completeness_of(kind)?;
        }
        let is_unknown = |document: &Document| {
            let has_unknown_rule = document.tax_rule.is_some_and(|rule| rule.side().is_none());
            document.status == Status::Unknown || document.r#type == DocumentType::Unknown || has_unknown_rule
        };
        let values = filed.values.as_ref().ok_or(UnreadReason::Defective)?;
        let log = self.log.as_ref().map_err(|unread| *unread)?;
        if self.ledger.documents().iter().any(is_unknown) {
            return Err(UnreadReason::Defective);
        } else if log.since.is_some_and(|since| since > self.since) {
            return Err(UnreadReason::TooLong);
        }
        let no_parties = Parties::default();
        let inputs = JournalInputs {
            company: &self.company,
            ledger: &self.ledger,
            payments: &PaymentLog::new(
                log.payments.clone(),
                self.private_transactions.as_ref().map_err(|unread| *unread)?,
            ),
            parties: if self.vat_needs_parties() {
                self.parties.as_ref().map_err(|unread| *unread)?
            } else {
                &no_parties
            },
            bank: &BankActivity::default(),
            assets: &[],
            today: self.today,
        };
        // The remarks quote amounts, which the self-test's report must not hold, so they are dropped.
        let remarks = &mut Remarks::default();
        let selection = inputs.select(JournalView::Vat(filed.basis), filed.period, remarks);
        let shares = |key: DocumentKey| (key, self.positions.get(&key).map(|lines| shares_of(lines)));
        let positions: SharesByDocument = selection.wanted_positions().into_iter().map(shares).collect();
        let journal = selection.post(&positions, remarks);
        let comparison = vat::compare(&journal, filed.period, filed.basis, std::slice::from_ref(filed), remarks);
        let mut without_positions: Vec<DocumentKey> =
            positions.iter().filter(|(_, shares)| shares.is_none()).map(|(key, _)| *key).collect();
        without_positions.sort();
        Ok(ReturnComparison {
            differing: comparison
                .ok_or(UnreadReason::Defective)?
                .differences
                .into_iter()
                .map(|difference| difference.line)
                .collect(),
            lines_compared: values.values().filter(|value| !value.is_zero()).count(),
            without_positions,
            sales_tax_agrees: sales_tax_agrees(&journal, |line| values.get(line).copied().unwrap_or_default()),
        })
    }
}

/// The tax on all sales under rule 1 is known from their totals, whatever their rates.
fn sales_tax_agrees(journal: &Journal, filed: impl Fn(&str) -> Money) -> bool {
    let is_sale =
        |item: &vat::VatItem| LINES_BY_SALES_RATE.contains(&item.line) || item.line == LINE_OF_SALES_WITHOUT_RATE;
    let taxes: Vec<Money> = vat::items(journal).filter(is_sale).filter_map(|item| item.figures.tax).collect();
    let theirs = filed("81").percent(19.into()) + filed("86").percent(7.into()) + filed("36");
    // Bases cut to whole euros hide up to 26 cents, and each document rounds by up to a cent.
    let rounding = Money::cents(26 + i64::try_from(taxes.len()).unwrap_or_default());
    (taxes.into_iter().sum::<Money>() - theirs).abs() <= rounding
}

impl ReturnComparison {
    /// Whether a difference on this line may come from positions that were not read.
    fn is_undecided(&self, line: &str) -> bool {
        let lacks_accounts = self.without_positions.iter().any(|(kind, _)| *kind == DocumentKind::Voucher);
        let lacks_rates =
            !self.without_positions.is_empty() && self.sales_tax_agrees && LINES_BY_SALES_RATE.contains(&line);
        lacks_rates || (lacks_accounts && LINES_BY_ACCOUNT.contains(&line))
    }
}

pub fn vat_return(evidence: &Evidence) -> ReadResult<CheckResult> {
    let Some(filed) = vat::newest_return(evidence.returns.complete_rows()?) else {
        return Ok(CheckResult::not_checked("No VAT return was filed through sevDesk."));
    };
    let outcome = evidence.compare(filed)?;
    let basis = if filed.basis == Basis::Cash { "cash" } else { "accrual" };
    let name = format!("the return for {} ({basis} basis)", filed.period_name);
    let (undecided, differing): (Vec<&str>, Vec<&str>) =
        outcome.differing.iter().map(String::as_str).partition(|line| outcome.is_undecided(line));
    let log = evidence.log.as_ref().map_err(|unread| *unread)?;
    let older = older_documents_needed(evidence.ledger.documents(), log, filed.period).len();
    let is_unclear = |document: &&Document| {
        let is_of_system_one = document.tax_set.is_some() || document.accounting_type.is_some();
        is_of_system_one || evidence.lacks_its_invoice(document)
    };
    let not_counted = older + evidence.finished_documents().filter(is_unclear).count();
    Ok(if !differing.is_empty() && not_counted > 0 {
        CheckResult::not_checked(format!(
            "Lines {} differ from {name}, but {not_counted} documents that may count in it are unread, lack their \
             invoice, or are from the old bookkeeping system.",
            differing.join(", ")
        ))
    } else if !differing.is_empty() {
        CheckResult::failed(format!(
            "Our figures differ from {name} on these lines: {}. The books may have changed since it was filed.",
            differing.join(", ")
        ))
    } else if !undecided.is_empty() {
        CheckResult::not_checked(format!(
            "Lines {} of {name} need the positions of {} more documents, and {}. Its other lines agree with ours{}.",
            undecided.join(", "),
            outcome.without_positions.len(),
            evidence.positions_unread.unwrap_or(UnreadReason::NoRequestsLeft),
            if outcome.sales_tax_agrees { ", and so does the tax on all sales" } else { "" }
        ))
    } else if outcome.lines_compared == 0 {
        CheckResult::not_checked(format!("There is no figure in {name}, and none in the books for its period."))
    } else {
        CheckResult::passed(format!("Our figures agree with all {} filled lines of {name}.", outcome.lines_compared))
    })
}
