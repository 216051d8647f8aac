//! One invented e-invoice in both XML syntaxes, and a way to vary it.

pub const UBL: &str = include_str!("einvoices/invoice.ubl.xml");

pub const CII: &str = include_str!("einvoices/invoice.cii.xml");

/// Replaces text, and fails if there is none to replace, because the test would then prove nothing.
#[track_caller]
pub fn edited(xml: &str, from: &str, to: &str) -> String {
    assert!(xml.contains(from), "no {from}");
    xml.replace(from, to)
}
