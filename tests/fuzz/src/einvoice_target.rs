//! Feeds the e-invoice reader any bytes. It may refuse them, but must not panic, hang or fill the memory.
#![no_main]

mod books;
#[path = "../../../src/einvoice/mod.rs"]
mod einvoice;
#[path = "../../../src/error.rs"]
mod error;
#[path = "../../../src/personal/mod.rs"]
mod personal;

libfuzzer_sys::fuzz_target!(|content: &[u8]| {
    let embedded =
        if content.starts_with(b"%PDF-") { einvoice::xml_in_pdf(content.to_vec()).unwrap_or(None) } else { None };
    let Ok(invoice) = einvoice::read_xml(embedded.as_deref().unwrap_or(content)) else { return };
    serde_json::to_string(&invoice).expect("an invoice can be written as a result");
    for warning in &invoice.warnings {
        assert!(warning.is_ascii() && warning.len() < 200, "text from the file is in a warning: {warning}");
    }
});
