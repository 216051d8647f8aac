//! The toolset `reports`, and the prompts.

mod accounts;
mod cases;
mod check;
mod euer;
mod exports;
mod filed;
mod keeping;
mod overviews;
mod postings;
mod prompts;
mod properties;
mod random_books;
mod settling;
mod vat;
mod worked;

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use crate::support::{Fault, Server, Setup, Sevdesk};

/// The usual company, and then the contrary one.
fn both(company: fn(&Options) -> Company) -> impl Iterator<Item = Sevdesk> {
    [false, true].into_iter().map(move |contrary| {
        // A failing test shows what it printed.
        eprintln!("contrary: {contrary}");
        Sevdesk::of(company(&Options { contrary, ..Options::today() }))
    })
}

fn empty_books() -> impl Iterator<Item = Sevdesk> {
    both(Company::empty)
}

fn reader(sevdesk: &Sevdesk) -> Server {
    Setup::new(sevdesk).start()
}

/// A report that read everything.
#[track_caller]
fn whole(server: &mut Server, tool: &str, arguments: Value) -> Value {
    let report = server.call(tool, &arguments).ok();
    assert_eq!(report["complete"], true, "{report}");
    report
}

#[track_caller]
fn vat(server: &mut Server, period: &str, basis: &str) -> Value {
    whole(server, "vat_summary", json!({"period": period, "basis": basis}))
}

fn on(date: &str) -> Value {
    json!({"invoiceDate": date, "voucherDate": date})
}

/// For rows that the practice company cannot be made to hold.
fn edit_rows(sevdesk: &Sevdesk, path: &'static str, edit: impl Fn(&mut Value) + Send + Sync + 'static) {
    let fault = Fault::rewrite(move |reply| reply["objects"].as_array_mut().into_iter().flatten().for_each(&edit));
    sevdesk.on(move |seen| (seen.path == path).then(|| fault.clone()));
}
