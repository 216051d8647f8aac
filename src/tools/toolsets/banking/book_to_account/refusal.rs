//! Why a transaction cannot be booked onto these accounts, worded for the model.

use rust_decimal::Decimal;

use crate::books::voucher::booking::BookingRefusal;
use crate::books::voucher::from_transaction::{AmountRefusal, PartRefusal};
use crate::books::{Company, Document, Money, text};
use crate::error::Error;
use crate::tools::toolsets::documents::naming;
use crate::tools::toolsets::documents::voucher_checks::account_refusal;

fn in_part(index: usize, problem: &str) -> Error {
    Error::validation(format!("`parts[{index}]`: {problem}"))
}

pub fn of_amount((index, refusal): (usize, AmountRefusal)) -> Error {
    let problem = match refusal {
        AmountRefusal::NotPositive => "`amount` must be above zero. The transaction gives the direction.".to_owned(),
        AmountRefusal::SecondWithoutAmount => "Only one part can leave out its `amount`.".to_owned(),
        AmountRefusal::MoreThanLeft(left) => format!("Only {left} EUR of the transaction is left for it."),
    };
    in_part(index, &problem)
}

pub fn of_part((index, refusal): (usize, PartRefusal), company: &Company) -> Error {
    let problem = match refusal {
        PartRefusal::Booking(BookingRefusal::NotOffered { typed, id_of: None }) => format!(
            "sevDesk's API does not offer the booking account {}, and none of the recent vouchers has it. \
             sevdesk_reference_lookup lists the accounts. If an older voucher has it, give its id as `like`; otherwise \
             the user books this transaction in sevDesk.",
            text::one_line(&typed, 60)
        ),
        PartRefusal::Booking(refusal) => account_refusal::explanation(&refusal, company),
        PartRefusal::VatWithoutReceipt => {
            "Without a receipt in `file`, no input VAT can be claimed. Give the file, or leave out `taxRate` and \
             `taxRule`."
                .to_owned()
        }
        PartRefusal::RefundWithoutDocument => {
            "Money that is paid back on a revenue account needs its document: give `file`, or make a credit note."
                .to_owned()
        }
        PartRefusal::RateNeeded => "Give `taxRate`, as the receipt states it. It may be 0.".to_owned(),
        PartRefusal::RuleNotUsed(rule) => format!(
            "sevDesk's API does not offer this account, so it takes the tax rule of the voucher that has it, which is \
             {}.",
            rule.0
        ),
    };
    in_part(index, &problem)
}

/// `total` is negative if the invoice's money flows the other way than the transaction's.
pub fn einvoice_differs(total: Money, paid: Money) -> Error {
    let problem = if total > Money::ZERO {
        format!("This e-invoice is over {}, and the parts come to {paid} EUR.", total.with_code())
    } else {
        "This e-invoice's money flows the other way than the transaction's.".to_owned()
    };
    Error::validation(format!(
        "{problem} For Skonto or a partial payment, use sevdesk_voucher_import_einvoice and then \
         sevdesk_transaction_book."
    ))
}

pub fn rates_differ(billed: impl Iterator<Item = (Decimal, Money)>) -> Error {
    let billed: Vec<String> = billed.take(10).map(|(rate, amount)| format!("{amount} EUR at {rate} %")).collect();
    Error::validation(format!(
        "The parts must come to what the e-invoice bills: {}. A single part without `taxRate` takes that from it.",
        billed.join(", ")
    ))
}

pub fn other_leftover(voucher: &Document) -> Error {
    Error::validation(format!(
        "The {} (id {}) was made for this transaction, is unpaid, and differs from these parts. Change it with \
         sevdesk_voucher_correct and book it with sevdesk_transaction_book, or reset and delete it.",
        naming::for_model(voucher),
        voucher.id
    ))
}
