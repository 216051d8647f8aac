//! The toolset `reports`, and the prompts.

mod check;
mod exports;
mod keeping;
mod overviews;
mod prompts;
mod properties;
mod settling;
mod vat;
mod worked;

use serde_json::{Value, json};

use crate::support::{Fault, Server, Setup, Sevdesk};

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
