//! A supplier's bill that is not in the books yet, and the bills of the month that is left to close.

use jiff::ToSpan;
use jiff::civil::Date;
use rust_decimal::Decimal;

use super::database::sums::{Sums, cents, percent_of, total};

pub struct SupplierBill {
    pub file_name: &'static str,
    pub seller: &'static str,
    pub is_e_invoice: bool,
    pub currency: &'static str,
    /// Each has its name, its net amount in cents and its tax rate. No two have the same rate.
    pub lines: &'static [(&'static str, i64, u8)],
    pub remark: &'static str,
    pub number_prefix: &'static str,
    pub day_of_month: i8,
}

/// The first day of the month that is left to close.
pub fn open_month(today: Date) -> Date {
    today.first_of_month().saturating_sub(1.month())
}

impl SupplierBill {
    pub fn date(&self, month: Date) -> Date {
        month.saturating_add((self.day_of_month - 1).days())
    }

    pub fn number(&self, month: Date) -> String {
        format!("{}-{}", self.number_prefix, self.date(month).strftime("%y%m%d"))
    }

    pub fn rows(&self) -> impl Iterator<Item = (&'static str, Decimal, Sums)> {
        self.lines.iter().map(|&(name, net, rate)| {
            let (net, rate) = (Decimal::new(net, 2), Decimal::from(rate));
            (name, rate, Sums { net, tax: cents(percent_of(net, rate)) })
        })
    }

    pub fn total(&self) -> Sums {
        total(self.rows().map(|(.., sums)| sums).collect::<Vec<_>>().iter())
    }
}

pub const STATIONERY: SupplierBill = SupplierBill {
    file_name: "Musterklammer Rechnung.pdf",
    seller: "Bürobedarf Musterklammer GmbH",
    is_e_invoice: true,
    currency: "EUR",
    lines: &[("Ordner und Versandtaschen", 12000, 19), ("Fachbuch Typografie", 4000, 7)],
    remark: "Zahlbar innerhalb von 14 Tagen.",
    number_prefix: "MKS",
    day_of_month: 7,
};

pub const DOOR_SIGN: SupplierBill = SupplierBill {
    file_name: "Beispielglanz Rechnung.pdf",
    seller: "Schilderwerk Beispielglanz GmbH",
    lines: &[("Türschild, graviert", 9000, 19)],
    remark: "Bezahlt mit Karte.",
    number_prefix: "SB",
    day_of_month: 9,
    ..STATIONERY
};

pub const LAPTOP: SupplierBill = SupplierBill {
    file_name: "Mustermaus Rechnung.pdf",
    seller: "Technikhaus Mustermaus",
    lines: &[("Laptop, 16 Zoll", 180_000, 19)],
    number_prefix: "TML",
    day_of_month: 12,
    ..STATIONERY
};

pub const PRINT_JOB: SupplierBill = SupplierBill {
    file_name: "Scan Druckerei.pdf",
    seller: "Druckerei Beispieldruck GmbH",
    is_e_invoice: false,
    lines: &[("Eildruck Visitenkarten", 15000, 19)],
    number_prefix: "BDE",
    day_of_month: 14,
    ..DOOR_SIGN
};

pub const STOCK_PHOTOS: SupplierBill = SupplierBill {
    file_name: "Example Photos invoice.pdf",
    seller: "Example Photos Inc.",
    currency: "USD",
    lines: &[("Stock photo licence", 4900, 0)],
    remark: "Paid by card. No VAT is charged: reverse charge applies.",
    number_prefix: "EP",
    day_of_month: 17,
    ..PRINT_JOB
};

pub const MEAL: SupplierBill = SupplierBill {
    file_name: "Musterkrug Quittung.pdf",
    seller: "Gasthaus Musterkrug",
    lines: &[("Speisen und Getränke", 5000, 19)],
    number_prefix: "GMQ",
    day_of_month: 20,
    ..PRINT_JOB
};

pub const PAYOUT_FEE: SupplierBill = SupplierBill {
    file_name: "Musterpay Abrechnung.pdf",
    seller: "Musterpay",
    lines: &[("Gebühren für zwei Kartenzahlungen", 795, 0)],
    remark: "Steuerfrei nach § 4 Nr. 8 UStG. Die Gebühren wurden von der Auszahlung einbehalten.",
    number_prefix: "MP",
    day_of_month: 18,
    ..PRINT_JOB
};

pub const ALL: [SupplierBill; 7] = [STATIONERY, DOOR_SIGN, LAPTOP, PRINT_JOB, STOCK_PHOTOS, MEAL, PAYOUT_FEE];
