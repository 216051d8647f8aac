//! An owner's desk: a server that asks on the page, and an owner who says yes.

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use crate::guard::samples::{customer, offline_account};
use crate::support::{Reply, Server, Setup, Sevdesk};

pub struct Desk {
    pub sevdesk: Sevdesk,
    pub server: Server,
    pub setup: Setup,
    pub customer: Value,
}

impl Desk {
    pub fn new() -> Self {
        Self::with(&Options::today())
    }

    pub fn with(options: &Options) -> Self {
        Self::at(Sevdesk::of(Company::empty(options)))
    }

    pub fn at(sevdesk: Sevdesk) -> Self {
        let setup = Setup::with_page(&sevdesk).with_files_of(&sevdesk);
        Self { server: setup.start(), customer: customer(&sevdesk), setup, sevdesk }
    }

    pub fn attempt(&mut self, tool: &str, arguments: Value) -> Reply {
        let reply = self.server.call(tool, &arguments);
        if reply["status"] != "approval_pending" {
            return reply;
        }
        self.server.page_about(reply["reference"].as_str().expect("a reference")).approve();
        self.server.call("resume", &json!({"reference": reply["reference"]}))
    }

    /// The record after a write that went as its preview said.
    #[track_caller]
    pub fn done(&mut self, tool: &str, arguments: Value) -> Value {
        let mut done = self.attempt(tool, arguments).with_status("done");
        assert!(!done["warnings"].to_string().contains("Tell the user"), "{tool}: {done}");
        done["record"].take()
    }

    #[track_caller]
    pub fn refused(&mut self, tool: &str, arguments: Value, words: &str) {
        let before = self.sevdesk.company.fingerprint();
        self.server.call(tool, &arguments).error("validation", words);
        assert_eq!(self.sevdesk.company.fingerprint(), before);
    }

    #[track_caller]
    pub fn preview(&mut self, tool: &str, mut arguments: Value) -> Value {
        arguments["dryRun"] = json!(true);
        self.server.call(tool, &arguments).with_status("dry_run")["preview"].take()
    }

    #[track_caller]
    pub fn get(&mut self, kind: &str, record: &Value) -> Value {
        self.server.call(&format!("{kind}_get"), &json!({"id": record["id"]})).ok()
    }

    /// The arguments for a draft to the usual customer over `net` euros, with `more` added.
    pub fn order_of(&self, net: u32, more: Value) -> Value {
        let mut arguments = json!({"contactId": self.customer, "positions": [{"name": "Beratung", "price": net}]});
        arguments.as_object_mut().expect("an object").extend(more.as_object().expect("an object").clone());
        arguments
    }

    #[track_caller]
    pub fn draft(&mut self, kind: &str, net: u32, more: Value) -> Value {
        self.done(&format!("{kind}_create_draft"), self.order_of(net, more))
    }

    #[track_caller]
    pub fn finalize(&mut self, kind: &str, draft: &Value) -> Value {
        self.done(&format!("{kind}_finalize"), json!({"id": draft["id"]}))
    }

    #[track_caller]
    pub fn issue(&mut self, kind: &str, net: u32, more: Value) -> Value {
        let draft = self.draft(kind, net, more);
        self.finalize(kind, &draft)
    }

    /// A blank amount is all that is open.
    pub fn payment(&self, record: &Value, amount: &str) -> Value {
        json!({"id": record["id"], "amount": amount, "checkAccountId": offline_account(&self.sevdesk)})
    }

    #[track_caller]
    pub fn pay(&mut self, kind: &str, record: &Value, amount: &str) -> Value {
        self.done(&format!("{kind}_book_payment"), self.payment(record, amount))
    }

    pub fn receivables(&mut self) -> Value {
        let mut aging = self.server.call("receivables_aging", &json!({})).ok();
        assert_eq!(aging["complete"], true, "{aging}");
        aging["total"].take()
    }
}

pub fn days_ago(days: i64) -> String {
    (Options::today().today - jiff::Span::new().days(days)).to_string()
}

/// The value of the preview's fact with this label.
#[track_caller]
pub fn fact<'a>(preview: &'a Value, label: &str) -> &'a str {
    let found = preview["facts"].as_array().and_then(|facts| facts.iter().find(|fact| fact["label"] == label));
    found.and_then(|fact| fact["value"].as_str()).unwrap_or_else(|| panic!("no {label} in {preview}"))
}
