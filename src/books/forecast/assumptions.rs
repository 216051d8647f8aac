//! What a forecast takes for granted.

use serde::Serialize;

use super::ForecastInputs;
use super::usual_business::MIN_DAYS_OF_HISTORY;
use crate::books::matching::MatchOutcome;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Assumption {
    StaleBank,
    ShortHistory,
    NoNewSales,
    PayHabits,
    LongOverdue,
    BillsWhenDue,
    RecurringCosts,
    NoVat,
    VatMonthly,
    VatQuarterly,
    VatExtension,
    VatNotFiledHere,
    VatUnbooked,
    UsualBusiness,
}

pub(super) fn of(inputs: ForecastInputs) -> Vec<Assumption> {
    use Assumption::*;
    let (coverage, vat) = (&inputs.bank.coverage, inputs.vat_schedule);
    let has_history = coverage.days() >= MIN_DAYS_OF_HISTORY;
    let has_unbooked = inputs.matches.iter().any(|outcome| matches!(outcome, MatchOutcome::Undocumented(_)));
    let applying = [
        (StaleBank, coverage.is_stale()),
        (ShortHistory, !has_history),
        (NoNewSales, true),
        (PayHabits, true),
        (LongOverdue, true),
        (BillsWhenDue, true),
        (RecurringCosts, true),
        (NoVat, vat.is_none()),
        (VatMonthly, vat.is_some_and(|vat| !vat.is_quarterly)),
        (VatQuarterly, vat.is_some_and(|vat| vat.is_quarterly)),
        (VatExtension, vat.is_some_and(|vat| vat.has_extension)),
        (VatNotFiledHere, vat.is_some_and(|vat| !vat.is_filed_through_sevdesk)),
        (VatUnbooked, vat.is_some() && has_unbooked),
        (UsualBusiness, has_history),
    ];
    applying.into_iter().filter_map(|(assumption, applies)| applies.then_some(assumption)).collect()
}

impl Assumption {
    /// Whether it comes from something that the books lack, and so casts doubt on the figures.
    pub fn is_warning(self) -> bool {
        matches!(self, Self::StaleBank | Self::ShortHistory | Self::VatNotFiledHere)
    }

    pub fn explanation(self) -> &'static str {
        match self {
            Self::StaleBank => {
                "An account has shown no transaction for over 14 days, so the balance may be out of date."
            }
            Self::ShortHistory => "The bank history is under four months, so recurring costs may be missing.",
            Self::NoNewSales => {
                "The forecast holds no sale that is not invoiced or scheduled, and no one-off cost without a bill."
            }
            Self::PayHabits => {
                "A customer pays as late as they usually did in the past year, and a new one like all customers."
            }
            Self::LongOverdue => "Invoices that are more than 90 days overdue are left out.",
            Self::BillsWhenDue => "Bills are paid on their due date and overdue ones today, without Skonto.",
            Self::RecurringCosts => {
                "What left the bank regularly goes on at its recent amount, private withdrawals and taxes too."
            }
            Self::NoVat => "A small business (§19 UStG) pays no VAT on its sales.",
            Self::VatMonthly => "VAT is paid monthly, on the 10th.",
            Self::VatQuarterly => "VAT is paid quarterly, on the 10th.",
            Self::VatExtension => "VAT is paid a month later (Dauerfristverlängerung), as the last returns were.",
            Self::VatNotFiledHere => {
                "No recent VAT return was filed through sevDesk. The rhythm is guessed from the payments, and VAT \
                 counts on invoicing (Soll) unless an older return shows otherwise."
            }
            Self::VatUnbooked => "Some bank transactions have no voucher yet. Booking them can change the VAT.",
            Self::UsualBusiness => {
                "The balance with usual business adds new sales, one-off costs and their VAT as in the past year."
            }
        }
    }
}
