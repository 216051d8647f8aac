//! The helpers that the tests of all reports share.

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use crate::support::{Fault, Server, Setup, Sevdesk};

/// Starts the usual company, and then the contrary one.
fn both_companies(company: fn(&Options) -> Company) -> impl Iterator<Item = Sevdesk> {
    [false, true].into_iter().map(move |contrary| {
        // A failing test shows what it printed, so this names the company on which it failed.
        eprintln!("contrary: {contrary}");
        Sevdesk::serving(company(&Options { contrary, ..Options::today() }))
    })
}

pub fn both_empty_companies() -> impl Iterator<Item = Sevdesk> {
    both_companies(Company::empty)
}

pub fn read_only_server(sevdesk: &Sevdesk) -> Server {
    Setup::new(sevdesk).start()
}

/// Calls a report, and asserts that it is complete.
#[track_caller]
pub fn complete_report(server: &mut Server, tool: &str, arguments: Value) -> Value {
    let report = server.call(tool, &arguments).ok();
    assert_eq!(report["complete"], true, "{report}");
    report
}

#[track_caller]
pub fn vat_summary(server: &mut Server, period: &str, basis: &str) -> Value {
    complete_report(server, "vat_summary", json!({"period": period, "basis": basis}))
}

/// Returns the head of an invoice or a voucher with this date.
pub fn dated(date: &str) -> Value {
    json!({"invoiceDate": date, "voucherDate": date})
}

/// Edits every row in the replies from `path`. This serves for rows that the practice company cannot be made to hold.
pub fn edit_rows(sevdesk: &Sevdesk, path: &'static str, edit: impl Fn(&mut Value) + Send + Sync + 'static) {
    let fault = Fault::rewrite(move |reply| reply["objects"].as_array_mut().into_iter().flatten().for_each(&edit));
    sevdesk.on(move |request| (request.path == path).then(|| fault.clone()));
}
