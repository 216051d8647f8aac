//! Tables of cases for spreading a payment over documents.

use super::*;
use crate::books::ShortfallReason::{ExchangeRate, Fees, Skonto};
use crate::books::paying::examples::{document, euros, expense, foreign, invoice, with_skonto};

const OFFLINE: Option<TransactionFunds> = None;

fn bank(amount: &str) -> Option<TransactionFunds> {
    Some(TransactionFunds { amount: euros(amount), left: euros(amount).abs() })
}

fn partly_assigned(amount: &str, left: &str) -> Option<TransactionFunds> {
    Some(TransactionFunds { amount: euros(amount), left: euros(left) })
}

fn all_of(document: Document) -> PaymentRequest {
    PaymentRequest { document, amount: None, difference: None, earlier_fee: None }
}

fn part_of(document: Document, amount: &str) -> PaymentRequest {
    PaymentRequest { amount: Some(euros(amount)), ..all_of(document) }
}

fn less(difference: ShortfallReason, request: PaymentRequest) -> PaymentRequest {
    PaymentRequest { difference: Some(difference), ..request }
}

fn paid(voucher: Document) -> Document {
    Document { status: Status::Paid, paid: voucher.sums.gross, ..voucher }
}

fn again(voucher: Document, is_assigned_to_transaction: bool, request: PaymentRequest) -> PaymentRequest {
    PaymentRequest { earlier_fee: Some(EarlierFee { voucher, is_assigned_to_transaction }), ..less(Fees, request) }
}

/// Writes each booking as its request, role, amount and settlement, and then what is left.
fn summary(PaymentAllocation { bookings, left }: PaymentAllocation) -> String {
    let words = |booking: &PlannedBooking| {
        format!("{} {:?} {} {:?}", booking.request_index, booking.role, booking.amount, booking.settlement)
    };
    format!("{}; {left}", bookings.iter().map(words).collect::<Vec<_>>().join(", "))
}

#[track_caller]
fn check<const N: usize>(cases: [(Option<TransactionFunds>, Vec<PaymentRequest>, &str); N]) {
    for (funds, requests, expected) in cases {
        assert_eq!(allocate(funds, &requests).map(summary), Ok(expected.to_owned()));
    }
}

#[test]
fn a_payment_is_full_only_if_it_is_the_whole_document_and_the_whole_transaction() {
    let partly_paid = Document { status: Status::PartlyPaid, paid: euros("19"), ..invoice(1, "119") };
    check([
        (OFFLINE, vec![all_of(invoice(1, "119"))], "0 Paid 119.00 Full; 0.00"),
        (OFFLINE, vec![part_of(invoice(1, "119"), "19")], "0 Paid 19.00 Partial; 0.00"),
        (OFFLINE, vec![all_of(partly_paid)], "0 Paid 100.00 Partial; 0.00"),
        (bank("119"), vec![all_of(invoice(1, "119"))], "0 Paid 119.00 Full; 0.00"),
        (bank("-119"), vec![all_of(expense(1, "119"))], "0 Paid 119.00 Full; 0.00"),
        (bank("119"), vec![all_of(expense(1, "-119"))], "0 Paid 119.00 Full; 0.00"),
        (bank("200"), vec![all_of(invoice(1, "119"))], "0 Paid 119.00 Partial; 81.00"),
        (partly_assigned("200", "119"), vec![all_of(invoice(1, "119"))], "0 Paid 119.00 Partial; 0.00"),
        (partly_assigned("119", "159"), vec![all_of(invoice(1, "119"))], "0 Paid 119.00 Partial; 40.00"),
        (
            bank("300"),
            vec![all_of(invoice(1, "119")), all_of(invoice(2, "238"))],
            "0 Paid 119.00 Partial, 1 Paid 181.00 Partial; 0.00",
        ),
    ]);
}

#[test]
fn a_write_off_is_booked_before_the_plain_payments() {
    let agreed = || with_skonto(invoice(1, "1190"), "2");
    check([
        (OFFLINE, vec![less(Skonto, all_of(agreed()))], "0 Paid 1166.20 Short(Skonto); 0.00"),
        (OFFLINE, vec![less(Skonto, part_of(invoice(1, "100"), "80"))], "0 Paid 80.00 Short(Skonto); 0.00"),
        (bank("-115"), vec![less(Fees, all_of(expense(1, "119")))], "0 Paid 115.00 Short(Fees); 0.00"),
        (
            bank("1285.20"),
            vec![all_of(invoice(2, "119")), less(Skonto, all_of(agreed()))],
            "1 Paid 1166.20 Short(Skonto), 0 Paid 119.00 Partial; 0.00",
        ),
    ]);
}

#[test]
fn fees_are_netted_first_and_the_sale_is_paid_in_full() {
    let sale = || invoice(1, "1190");
    check([
        (bank("1150"), vec![less(Fees, all_of(sale()))], "0 Fee 40.00 Partial, 0 Paid 1190.00 Partial; 0.00"),
        (OFFLINE, vec![less(Fees, part_of(sale(), "1150"))], "0 Paid 1190.00 Full, 0 Fee 40.00 Full; 0.00"),
        (
            bank("1150"),
            vec![less(Fees, all_of(document(1, DocumentType::Revenue, "1190")))],
            "0 Fee 40.00 Partial, 0 Paid 1190.00 Partial; 0.00",
        ),
        (
            bank("1150"),
            vec![all_of(sale()), all_of(expense(2, "40"))],
            "1 Netted 40.00 Partial, 0 Paid 1190.00 Partial; 0.00",
        ),
        (
            bank("1190"),
            vec![all_of(sale()), all_of(invoice(2, "40")), part_of(expense(3, "100"), "40")],
            "2 Netted 40.00 Partial, 0 Paid 1190.00 Partial, 1 Paid 40.00 Partial; 0.00",
        ),
        (
            bank("5000"),
            vec![all_of(sale()), all_of(expense(2, "40"))],
            "1 Netted 40.00 Partial, 0 Paid 1190.00 Partial; 3850.00",
        ),
        (
            bank("1266"),
            vec![less(Fees, part_of(sale(), "1150")), less(Fees, all_of(invoice(2, "119")))],
            "0 Fee 40.00 Partial, 1 Fee 3.00 Partial, 0 Paid 1190.00 Partial, 1 Paid 119.00 Partial; 0.00",
        ),
    ]);
}

#[test]
fn a_second_attempt_goes_on_from_the_earlier_fee_voucher() {
    let (sale, fee) = (|| invoice(1, "1190"), || expense(2, "40"));
    check([
        (bank("1150"), vec![again(fee(), false, all_of(sale()))], "0 Fee 40.00 Partial, 0 Paid 1190.00 Partial; 0.00"),
        (
            partly_assigned("1150", "1190"),
            vec![again(paid(fee()), true, all_of(sale()))],
            "0 Paid 1190.00 Partial; 0.00",
        ),
        (OFFLINE, vec![again(paid(fee()), false, part_of(sale(), "1150"))], "0 Paid 1190.00 Full; 0.00"),
    ]);
}

#[test]
fn what_sevdesk_would_accept_and_is_wrong_is_refused() {
    use AllocationProblem::*;
    let (sale, fee) = (|| invoice(1, "1190"), || expense(2, "40"));
    let credit_note = document(3, DocumentType::CreditNote, "40");
    let differs = EarlierFeeDiffers { fee: euros("40") };
    for (funds, requests, expected) in [
        (OFFLINE, vec![part_of(sale(), "0")], (0, NotPositive)),
        (OFFLINE, vec![part_of(sale(), "1190.01")], (0, MoreThanOpen { amount: euros("1190.01") })),
        (OFFLINE, vec![all_of(paid(sale()))], (0, Unpayable(super::UnpayableReason::NothingOpen))),
        (OFFLINE, vec![less(Fees, all_of(sale()))], (0, NothingMissing)),
        (OFFLINE, vec![less(Fees, part_of(sale(), "951.99"))], (0, TooMuchMissing { missing: euros("238.01") })),
        (OFFLINE, vec![less(Skonto, part_of(sale(), "951.99"))], (0, TooMuchMissing { missing: euros("238.01") })),
        (bank("100"), vec![part_of(sale(), "101")], (0, MoreThanLeft { amount: euros("101"), left: euros("100") })),
        (bank("100"), vec![all_of(sale()), all_of(invoice(2, "5"))], (1, UsedUp)),
        (bank("100"), vec![part_of(sale(), "5"), part_of(sale(), "5")], (1, NamedTwice)),
        (bank("-1190"), vec![all_of(sale())], (0, WrongDirection)),
        (bank("40"), vec![all_of(fee())], (0, WrongDirection)),
        (bank("-5"), vec![all_of(fee()), all_of(invoice(1, "35"))], (1, WrongDirection)),
        (bank("1150"), vec![all_of(sale()), all_of(credit_note)], (1, WrongDirection)),
        (bank("1150"), vec![all_of(sale()), less(Skonto, all_of(fee()))], (1, DifferenceOnNetted)),
        (bank("1150"), vec![all_of(sale()), part_of(fee(), "41")], (1, MoreThanOpen { amount: euros("41") })),
        (bank("1140"), vec![all_of(sale()), all_of(fee())], (0, PayoutFallsShort { missing: euros("10") })),
        (bank("1190"), vec![all_of(sale()), all_of(fee())], (1, NetsTooMuch { left: euros("40") })),
        (bank("100"), vec![all_of(sale()), all_of(expense(2, "5000"))], (1, NetsTooMuch { left: euros("3910") })),
        (bank("1150"), vec![again(fee(), false, all_of(sale())), all_of(fee())], (1, NamedTwice)),
        (bank("1150"), vec![again(expense(2, "30"), false, all_of(sale()))], (0, differs)),
        (bank("1150"), vec![again(paid(fee()), false, all_of(sale()))], (0, differs)),
    ] {
        assert_eq!(allocate(funds, &requests).map(summary), Err(expected));
    }
}

#[test]
fn a_foreign_document_is_paid_with_the_euros_that_moved() {
    let dollars = || foreign(invoice(1, "920"), "1000");
    let at_rate = |amount| less(ExchangeRate, part_of(dollars(), amount));
    check([
        (OFFLINE, vec![all_of(dollars())], "0 Paid 920.00 Partial; 0.00"),
        (bank("940"), vec![part_of(dollars(), "920")], "0 Paid 920.00 Partial; 20.00"),
        (bank("1500"), vec![all_of(dollars())], "0 Paid 920.00 Partial; 580.00"),
        (bank("940"), vec![less(ExchangeRate, all_of(dollars()))], "0 Paid 940.00 Partial; 0.00"),
        (bank("900"), vec![less(ExchangeRate, all_of(dollars()))], "0 Paid 900.00 Short(ExchangeRate); 0.00"),
        (OFFLINE, vec![at_rate("736")], "0 Paid 736.00 Short(ExchangeRate); 0.00"),
        (OFFLINE, vec![at_rate("1104")], "0 Paid 1104.00 Partial; 0.00"),
    ]);
    for (funds, request, expected) in [
        (OFFLINE, at_rate("735.99"), AllocationProblem::RateTooFarOff { amount: euros("735.99") }),
        (OFFLINE, at_rate("1104.01"), AllocationProblem::RateTooFarOff { amount: euros("1104.01") }),
        (bank("940"), all_of(dollars()), AllocationProblem::SurplusMayBeRate { surplus: euros("20") }),
        (OFFLINE, at_rate("920"), AllocationProblem::NothingMissing),
        (OFFLINE, at_rate("1000"), AllocationProblem::AmountIsForeignTotal),
        (OFFLINE, at_rate("0"), AllocationProblem::NotPositive),
        (OFFLINE, less(ExchangeRate, part_of(invoice(1, "920"), "930")), AllocationProblem::NoExchangeRate),
        (bank("930"), at_rate("940"), AllocationProblem::MoreThanLeft { amount: euros("940"), left: euros("930") }),
    ] {
        assert_eq!(allocate(funds, &[request]).map(summary), Err((0, expected)));
    }
}
