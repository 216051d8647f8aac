//! A user of the product who approves every write that is asked about on the approval page.

use serde_json::{Value, json};
use sevdesk_mcp::practice::{Company, Options};

use super::reply::Reply;
use super::rows::{customer_id, offline_account_id};
use super::server::Server;
use super::setup::Setup;
use super::sevdesk::Sevdesk;

pub struct ApprovingUser {
    pub sevdesk: Sevdesk,
    pub server: Server,
    pub setup: Setup,
    pub customer: Value,
}

impl ApprovingUser {
    /// Starts the usual practice company, without documents.
    pub fn new() -> Self {
        Self::with_options(&Options::today())
    }

    pub fn with_options(options: &Options) -> Self {
        Self::on(Sevdesk::serving(Company::empty(options)))
    }

    pub fn on(sevdesk: Sevdesk) -> Self {
        let setup = Setup::with_page(&sevdesk).with_files_of(&sevdesk);
        Self { server: setup.start(), customer: customer_id(&sevdesk), setup, sevdesk }
    }

    /// Starts the server anew, with every kind of personal data withheld.
    pub fn withholding_everything(self) -> Self {
        let setup = self.setup.set("WITHHOLD", 1);
        Self { server: setup.start(), setup, ..self }
    }

    /// Calls a tool. If it asks for approval, this approves on the page and resumes the call.
    pub fn call_and_approve(&mut self, tool: &str, arguments: Value) -> Reply {
        let reply = self.server.call(tool, &arguments);
        if reply["status"] != "approval_pending" {
            return reply;
        }
        self.server.page_about(reply["reference"].as_str().expect("a reference")).approve();
        self.server.call("resume", &json!({"reference": reply["reference"]}))
    }

    /// Makes a write that must go as its preview said, and returns the record as it is afterwards.
    #[track_caller]
    pub fn write(&mut self, tool: &str, arguments: Value) -> Value {
        let mut done = self.call_and_approve(tool, arguments).with_status("done");
        assert!(!done["warnings"].to_string().contains("Tell the user"), "{tool}: {done}");
        done["record"].take()
    }

    /// Asserts that the call fails validation with these words, and changes nothing in sevDesk.
    #[track_caller]
    pub fn assert_refused(&mut self, tool: &str, arguments: Value, words: &str) {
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

    /// Returns the arguments for a draft over `net` euros to the usual customer, with `more` added.
    pub fn draft_arguments(&self, net: u32, more: Value) -> Value {
        let mut arguments = json!({"contactId": self.customer, "positions": [{"name": "Beratung", "price": net}]});
        arguments.as_object_mut().expect("an object").extend(more.as_object().expect("an object").clone());
        arguments
    }

    #[track_caller]
    pub fn create_draft(&mut self, kind: &str, net: u32, more: Value) -> Value {
        self.write(&format!("{kind}_create_draft"), self.draft_arguments(net, more))
    }

    #[track_caller]
    pub fn finalize(&mut self, kind: &str, draft: &Value) -> Value {
        self.write(&format!("{kind}_finalize"), json!({"id": draft["id"]}))
    }

    /// Creates a draft and finalizes it.
    #[track_caller]
    pub fn issue(&mut self, kind: &str, net: u32, more: Value) -> Value {
        let draft = self.create_draft(kind, net, more);
        self.finalize(kind, &draft)
    }

    /// A blank amount pays all that is open.
    pub fn payment_arguments(&self, record: &Value, amount: &str) -> Value {
        json!({"id": record["id"], "amount": amount, "checkAccountId": offline_account_id(&self.sevdesk)})
    }

    #[track_caller]
    pub fn pay(&mut self, kind: &str, record: &Value, amount: &str) -> Value {
        self.write(&format!("{kind}_book_payment"), self.payment_arguments(record, amount))
    }

    pub fn receivables_total(&mut self) -> Value {
        let mut aging = self.server.call("receivables_aging", &json!({})).ok();
        assert_eq!(aging["complete"], true, "{aging}");
        aging["total"].take()
    }
}
