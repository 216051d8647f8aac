//! Spreads one payment over documents: how much each gets, how that settles it, and in which order they are booked.

use super::foreign::adds_up_to_foreign_total;
use super::{MAX_WRITE_OFF_PERCENT, UnpayableReason, check_payable, claim_total};
use crate::books::{Document, DocumentType, Money, ShortfallReason, Status};

pub struct PaymentRequest {
    pub document: Document,
    /// The money that really moved for this document. By default it is what is open, as far as the transaction covers
    /// it.
    pub amount: Option<Money>,
    pub difference: Option<ShortfallReason>,
    pub earlier_fee: Option<EarlierFee>,
}

/// The fee voucher that an earlier attempt made for the same document.
pub struct EarlierFee {
    pub voucher: Document,
    pub is_assigned_to_transaction: bool,
}

/// The bank transaction that pays. An offline account or cash register has none.
#[derive(Debug, Clone, Copy)]
pub struct TransactionFunds {
    /// Positive for money received.
    pub amount: Money,
    /// What is not assigned yet, without a sign.
    pub left: Money,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum SettlementKind {
    /// The booking pays the document's whole total and uses up the transaction.
    Full,
    /// The booking is only a part of the document's total or of the transaction, or it is on a foreign document. It
    /// settles a document that it covers.
    Partial,
    /// The booking pays less than is open, and writes the rest off.
    Short(ShortfallReason),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum BookingRole {
    /// The requested document, whose money flows the way that the payment does.
    Paid,
    /// The requested document is an expense that the payer kept back from money received.
    Netted,
    /// The voucher for the fee that was withheld from the requested document.
    Fee,
}

/// One booking that is to be sent to sevDesk.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PlannedBooking {
    /// An index into the list of requests.
    pub request_index: usize,
    pub role: BookingRole,
    /// It is always positive.
    pub amount: Money,
    pub settlement: SettlementKind,
}

pub struct PaymentAllocation {
    /// They are in the order in which they must be booked.
    pub bookings: Vec<PlannedBooking>,
    /// What stays unassigned of the transaction.
    pub left: Money,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AllocationProblem {
    Unpayable(UnpayableReason),
    NamedTwice,
    WrongDirection,
    UsedUp,
    NotPositive,
    MoreThanOpen {
        amount: Money,
    },
    MoreThanLeft {
        amount: Money,
        left: Money,
    },
    /// A `difference` was given, although the payment covers all that is open.
    NothingMissing,
    TooMuchMissing {
        missing: Money,
    },
    DifferenceOnNetted,
    /// The exchange rate is given as the reason on a document in euros.
    NoExchangeRate,
    /// The euros differ from what is open by more than an exchange rate can explain.
    RateTooFarOff {
        amount: Money,
    },
    /// The transaction is a little more than is open on a foreign document, and nobody has said what that is.
    SurplusMayBeRate {
        surplus: Money,
    },
    /// The amount has the number of the foreign total, so it is probably not in euros.
    AmountIsForeignTotal,
    /// The payout and its fees leave a part of the document open, and nobody asked for a partial payment.
    PayoutFallsShort {
        missing: Money,
    },
    /// The netted vouchers leave this much of the transaction unassigned, so they were not all withheld from it.
    NetsTooMuch {
        left: Money,
    },
    /// The earlier fee voucher has another amount, or was paid from elsewhere.
    EarlierFeeDiffers {
        fee: Money,
    },
}

impl PaymentRequest {
    /// A fee that is withheld from money received lowers no sale. It is an expense with a voucher of its own.
    pub fn has_withheld_fee(&self) -> bool {
        self.difference == Some(ShortfallReason::Fees) && self.document.brings_money_in()
    }

    /// The amount of the earlier fee voucher if it is assigned to the transaction, whose unassigned amount has then
    /// grown by it. Otherwise zero.
    fn assigned_fee(&self) -> Money {
        match &self.earlier_fee {
            Some(earlier) if earlier.is_assigned_to_transaction => earlier.voucher.paid,
            _ => Money::ZERO,
        }
    }
}

/// An error comes with the index of the request that caused it.
pub fn allocate(
    funds: Option<TransactionFunds>,
    requests: &[PaymentRequest],
) -> Result<PaymentAllocation, (usize, AllocationProblem)> {
    let mut roles = Vec::new();
    for request_index in 0..requests.len() {
        roles.push((
            request_index,
            role_of(funds, requests, request_index).map_err(|problem| (request_index, problem))?,
        ));
    }
    // Netted expenses go first, since they add to what the other documents can get.
    roles.sort_by_key(|(_, role)| *role != BookingRole::Netted);
    let nets_expenses = roles.first().is_some_and(|(_, role)| *role == BookingRole::Netted);

    let mut allocator = Allocator { funds, nets_expenses, bookings: Vec::new() };
    for (request_index, role) in roles {
        let request = &requests[request_index];
        let added = if role == BookingRole::Netted {
            allocator.net_expense(request_index, request)
        } else {
            allocator.pay(request_index, request)
        };
        added.map_err(|problem| (request_index, problem))?;
    }
    let Allocator { funds, mut bookings, .. } = allocator;
    let left = funds.map_or(Money::ZERO, |funds| funds.left);
    check_netted(&bookings, left)?;
    bookings.sort_by_key(|booking| booking_rank(booking, funds.is_some()));
    Ok(PaymentAllocation { bookings, left })
}

/// Netting pays a voucher with money that never moved, which is right only if the payout lacks it. A payout may be
/// assigned in several calls, so a rest is allowed where the vouchers are of the size of a fee.
fn check_netted(bookings: &[PlannedBooking], left: Money) -> Result<(), (usize, AllocationProblem)> {
    let total =
        |role| bookings.iter().filter(|booking| booking.role == role).map(|booking| booking.amount).sum::<Money>();
    let Some(first) = bookings.iter().find(|booking| booking.role == BookingRole::Netted) else { return Ok(()) };
    let (netted, paid) = (total(BookingRole::Netted), total(BookingRole::Paid));
    if left == netted || (!left.is_zero() && netted > paid.percent(MAX_WRITE_OFF_PERCENT.into())) {
        return Err((first.request_index, AllocationProblem::NetsTooMuch { left }));
    }
    Ok(())
}

fn role_of(
    funds: Option<TransactionFunds>,
    requests: &[PaymentRequest],
    request_index: usize,
) -> Result<BookingRole, AllocationProblem> {
    let document = &requests[request_index].document;
    let earlier_fees = requests.iter().filter_map(|request| request.earlier_fee.as_ref()).map(|fee| &fee.voucher);
    let mut others = requests[..request_index].iter().map(|request| &request.document).chain(earlier_fees);
    if others.any(|other| other.key() == document.key()) {
        return Err(AllocationProblem::NamedTwice);
    }
    check_payable(document).map_err(AllocationProblem::Unpayable)?;
    let Some(is_received) = funds.map(|funds| funds.amount > Money::ZERO) else { return Ok(BookingRole::Paid) };
    let has_income = requests.iter().any(|request| request.document.brings_money_in());
    if is_received == document.brings_money_in() {
        Ok(BookingRole::Paid)
    } else if is_received && has_income && document.r#type == DocumentType::Expense {
        Ok(BookingRole::Netted)
    } else {
        Err(AllocationProblem::WrongDirection)
    }
}

/// sevDesk's help assigns fees to a payout first. A write-off comes next because sevDesk is the most likely to
/// refuse it. Without a transaction the fee goes last, so that a cash register never falls below zero.
fn booking_rank(booking: &PlannedBooking, has_transaction: bool) -> u8 {
    match (booking.role, booking.settlement) {
        (BookingRole::Netted | BookingRole::Fee, _) if has_transaction => 0,
        (BookingRole::Paid, SettlementKind::Short(_)) => 1,
        (BookingRole::Paid, _) => 2,
        (BookingRole::Netted | BookingRole::Fee, _) => 3,
    }
}

struct Allocator {
    /// Its `left` is what the bookings so far have not used.
    funds: Option<TransactionFunds>,
    nets_expenses: bool,
    bookings: Vec<PlannedBooking>,
}

impl Allocator {
    fn net_expense(&mut self, request_index: usize, request: &PaymentRequest) -> Result<(), AllocationProblem> {
        if request.difference.is_some() {
            return Err(AllocationProblem::DifferenceOnNetted);
        }
        let open = request.document.payable_amount();
        let amount = within_open(request.amount.unwrap_or(open), open)?;
        self.use_funds(-amount);
        self.bookings.push(PlannedBooking {
            request_index,
            role: BookingRole::Netted,
            amount,
            settlement: SettlementKind::Partial,
        });
        Ok(())
    }

    fn pay(&mut self, request_index: usize, request: &PaymentRequest) -> Result<(), AllocationProblem> {
        let document = &request.document;
        self.use_funds(request.assigned_fee());
        let moved = money_moved(request, self.funds.map(|funds| funds.left))?;
        let missing = document.payable_amount() - moved;
        let is_whole_transaction =
            !self.nets_expenses && self.funds.is_none_or(|funds| funds.amount.abs() == moved && funds.left == moved);
        self.use_funds(moved);

        let (amount, settlement) = match request.difference {
            Some(ShortfallReason::ExchangeRate) => (moved, settlement_at_another_rate(document, moved)?),
            None if self.nets_expenses && request.amount.is_none() && !missing.is_zero() => {
                return Err(AllocationProblem::PayoutFallsShort { missing });
            }
            None => (moved, full_or_partial(document, moved, is_whole_transaction)),
            Some(_) if missing.is_zero() => return Err(AllocationProblem::NothingMissing),
            Some(_) if missing > claim_total(document).percent(MAX_WRITE_OFF_PERCENT.into()) => {
                return Err(AllocationProblem::TooMuchMissing { missing });
            }
            Some(_) if request.has_withheld_fee() => {
                self.add_fee(request_index, request, missing)?;
                (document.payable_amount(), full_or_partial(document, document.payable_amount(), self.funds.is_none()))
            }
            Some(difference) => (moved, SettlementKind::Short(difference)),
        };
        self.bookings.push(PlannedBooking { request_index, role: BookingRole::Paid, amount, settlement });
        Ok(())
    }

    /// A fee that an earlier attempt has paid is not booked again.
    fn add_fee(&mut self, request_index: usize, request: &PaymentRequest, fee: Money) -> Result<(), AllocationProblem> {
        if let Some(EarlierFee { voucher, is_assigned_to_transaction }) = &request.earlier_fee {
            let is_paid = voucher.status == Status::Paid && (self.funds.is_none() || *is_assigned_to_transaction);
            if voucher.sums.gross != fee || !(is_paid || voucher.payable_amount() == fee) {
                return Err(AllocationProblem::EarlierFeeDiffers { fee });
            }
            if is_paid {
                return Ok(());
            }
        }
        let settlement = if self.funds.is_some() { SettlementKind::Partial } else { SettlementKind::Full };
        self.bookings.push(PlannedBooking { request_index, role: BookingRole::Fee, amount: fee, settlement });
        Ok(())
    }

    fn use_funds(&mut self, amount: Money) {
        if let Some(funds) = &mut self.funds {
            funds.left = funds.left - amount;
        }
    }
}

fn settlement_at_another_rate(document: &Document, amount: Money) -> Result<SettlementKind, AllocationProblem> {
    let missing = document.payable_amount() - amount;
    if document.foreign.is_none() {
        Err(AllocationProblem::NoExchangeRate)
    } else if missing.is_zero() {
        Err(AllocationProblem::NothingMissing)
    } else if adds_up_to_foreign_total(document, amount) {
        Err(AllocationProblem::AmountIsForeignTotal)
    } else if missing.abs() > claim_total(document).percent(MAX_WRITE_OFF_PERCENT.into()) {
        Err(AllocationProblem::RateTooFarOff { amount })
    } else if missing > Money::ZERO {
        Ok(SettlementKind::Short(ShortfallReason::ExchangeRate))
    } else {
        Ok(SettlementKind::Partial)
    }
}

/// sevDesk would refuse a full payment in euros if it compares them with a larger foreign total.
fn full_or_partial(document: &Document, amount: Money, is_whole_transaction: bool) -> SettlementKind {
    if is_whole_transaction && document.foreign.is_none() && amount == document.sums.gross.abs() {
        SettlementKind::Full
    } else {
        SettlementKind::Partial
    }
}

fn money_moved(request: &PaymentRequest, left: Option<Money>) -> Result<Money, AllocationProblem> {
    let (document, open) = (&request.document, request.document.payable_amount());
    if left.is_some_and(|left| left <= Money::ZERO) {
        return Err(AllocationProblem::UsedUp);
    }
    // A payment on a foreign document cannot be taken back, so an exchange gain must not be left over by default.
    let surplus = left.filter(|_| document.foreign.is_some() && (request.amount, request.difference) == (None, None));
    let is_small = |surplus: &Money| *surplus > Money::ZERO && *surplus <= open.percent(MAX_WRITE_OFF_PERCENT.into());
    if let Some(surplus) = surplus.map(|left| left - open).filter(is_small) {
        return Err(AllocationProblem::SurplusMayBeRate { surplus });
    }
    let default = match (left, request.difference, document.skonto) {
        (Some(left), Some(ShortfallReason::ExchangeRate), _) => left,
        (Some(left), ..) => left.min(open),
        (None, Some(ShortfallReason::Skonto), Some(skonto)) => open - claim_total(document).percent(skonto.percent),
        (None, ..) => open,
    };
    let amount = request.amount.unwrap_or(default);
    let may_exceed_open = request.difference == Some(ShortfallReason::ExchangeRate);
    let amount = within_open(amount, if may_exceed_open { amount } else { open })?;
    match left {
        Some(left) if amount > left => Err(AllocationProblem::MoreThanLeft { amount, left }),
        _ => Ok(amount),
    }
}

fn within_open(amount: Money, open: Money) -> Result<Money, AllocationProblem> {
    if amount <= Money::ZERO {
        Err(AllocationProblem::NotPositive)
    } else if amount > open {
        Err(AllocationProblem::MoreThanOpen { amount })
    } else {
        Ok(amount)
    }
}

#[cfg(test)]
mod tests;
