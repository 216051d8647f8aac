//! The steps of the journey. Each is read back and compared with literal figures.

use rust_decimal::Decimal;
use serde_json::{Value, json};

use super::admission::{AdmittedAccount, NAME_PREFIX};
use crate::support::json::amount;

pub const ROUNDS_EACH_POSITION: &str = "The tax of each position is rounded on its own";
pub const NUMBERS_ON_SAVING_AGAIN: &str = "Saving an invoice draft again gives it a number";
pub const LISTS_ALL_POSITIONS: &str = "Positions are listed without naming their document";

#[derive(Default)]
pub struct Findings {
    /// The claims that the product relies on and that did not hold.
    pub failed: Vec<String>,
    /// Guesses that turned out the other way, which the product copes with.
    pub refuted_guesses: Vec<&'static str>,
}

struct Journey {
    admitted: AdmittedAccount,
    /// The name of the customer and supplier. It differs for each run, so that no run looks like a duplicate of an
    /// earlier one.
    party: String,
    findings: Findings,
}

type StepResult<T = ()> = Result<T, String>;

pub fn run(admitted: AdmittedAccount) -> Findings {
    let party = format!("{NAME_PREFIX} {}", jiff::Timestamp::now().as_millisecond());
    let mut journey = Journey { admitted, party, findings: Findings::default() };
    if let Err(cause) = journey.all_steps() {
        journey.fail(format!("The journey stopped at {cause}"));
    }
    journey.findings
}

#[expect(clippy::print_stdout, reason = "the maintainer reads the findings as they come")]
fn print(verdict: &str, finding: &str) {
    println!("{verdict:<10} {finding}");
}

fn fields(record: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|key| record[key].clone()).collect()
}

impl Journey {
    fn all_steps(&mut self) -> StepResult {
        let before = self.figures()?;
        let contact = self.contact()?;
        self.try_guesses_on_a_draft(&contact)?;
        let invoice = self.invoice(&contact)?;
        self.credit(&contact, &invoice)?;
        self.voucher()?;
        self.reports(&before)
    }

    fn contact(&mut self) -> StepResult<Value> {
        let arguments = json!({"name": self.party, "street": "Beispielweg 1", "zip": "12345", "city": "Musterstadt"});
        let contact = self.write("contact", "create", arguments)?;
        let address = fields(&contact["addresses"][0], &["street", "zip", "city"]);
        self.expect("A contact keeps its address", address, json!(["Beispielweg 1", "12345", "Musterstadt"]));
        Ok(contact["id"].clone())
    }

    fn try_guesses_on_a_draft(&mut self, contact: &Value) -> StepResult {
        let positions = json!([{"name": "A", "price": "10.03"}, {"name": "B", "price": "10.03"}]);
        let draft = self.write("invoice", "create_draft", json!({"contactId": contact, "positions": positions}))?;
        if draft["tax"] == "3.81" {
            self.guess(ROUNDS_EACH_POSITION, false);
        } else {
            self.expect(ROUNDS_EACH_POSITION, draft["tax"].clone(), json!("3.82"));
        }
        let change = json!({
            "id": draft["id"], "prices": "gross", "positions": [{"name": "A", "price": 119}], "discountAmount": "11.90",
        });
        let changed = self.write("invoice", "update_draft", change)?;
        let totals = fields(&changed, &["net", "tax", "gross"]);
        self.expect("With gross prices, a fixed discount is gross", totals, json!(["90.00", "17.10", "107.10"]));
        self.guess(NUMBERS_ON_SAVING_AGAIN, changed["number"].is_string());
        let listed = self.call("api_get", json!({"path": "/InvoicePos"}));
        self.guess(LISTS_ALL_POSITIONS, listed.is_ok_and(|list| list["objects"][0].is_object()));

        self.call("invoice_delete_draft", json!({"id": draft["id"]}))?;
        let is_gone =
            self.call("invoice_get", json!({"id": draft["id"]})).is_err_and(|error| error.contains("not_found"));
        self.expect("An invoice draft can be deleted", json!(is_gone), json!(true));
        Ok(())
    }

    fn invoice(&mut self, contact: &Value) -> StepResult<Value> {
        let arguments = json!({
            "contactId": contact, "date": self.admitted.today, "discountPercent": 3,
            "positions": [{"name": "Buch", "price": "26.92", "taxRate": 7}, {"name": "Beratung", "price": "76.54"}],
        });
        let draft = self.write("invoice", "create_draft", arguments)?;
        let totals = fields(&draft, &["net", "tax", "gross"]);
        self.expect(
            "After a discount, tax follows each rate's remaining net",
            totals,
            json!(["100.36", "15.94", "116.30"]),
        );
        self.expect("A new invoice draft has no number", draft["number"].clone(), Value::Null);

        let invoice = self.write("invoice", "finalize", json!({"id": draft["id"]}))?;
        let state = json!([invoice["status"], invoice["open"], invoice["number"].is_string()]);
        self.expect("Finalizing opens an invoice and numbers it", state, json!(["open", "116.30", true]));
        self.guess("A trial account locks a document when it is finalized", invoice["enshrined"] == true);

        let state = self.pay("invoice", &invoice, "16.30")?;
        self.expect("A partial payment leaves the rest open", state, json!(["partly_paid", "100.00"]));
        let state = self.pay("invoice", &invoice, "100.00")?;
        self.expect("A partial payment of the rest settles an invoice", state, json!(["paid", "0.00"]));
        Ok(invoice["id"].clone())
    }

    fn credit(&mut self, contact: &Value, invoice: &Value) -> StepResult {
        let arguments = json!({
            "contactId": contact, "invoiceId": invoice, "date": self.admitted.today,
            "positions": [{"name": "Nachlass", "price": 10}],
        });
        let draft = self.write("credit_note", "create_draft", arguments)?;
        let link = json!([draft["gross"], draft["origin"]["id"]]);
        self.expect("A saved credit note names its invoice", link, json!(["11.90", invoice]));
        let credit = self.write("credit_note", "finalize", json!({"id": draft["id"]}))?;
        let state = fields(&credit, &["status", "number"]);
        self.expect("A credit note keeps its reserved number", state, json!(["open", draft["number"]]));

        let in_full = self.call("credit_note_create_from_invoice", json!({"invoiceId": invoice, "dryRun": true}));
        let is_limited = in_full.is_err_and(|error| error.contains("only 104.40 EUR"));
        self.expect("A credit note is found among those of its contact", json!(is_limited), json!(true));
        let state = self.pay("credit_note", &credit, "11.90")?;
        self.expect("A negative booking settles a credit note", state, json!(["paid", "0.00"]));
        Ok(())
    }

    fn voucher(&mut self) -> StepResult {
        let arguments = json!({
            "supplierName": self.party, "number": self.party.replace(NAME_PREFIX, "B").replace(' ', "-"),
            "date": self.admitted.today,
            "account": self.admitted.expense_account, "taxRule": 9, "allowDuplicate": true,
            "positions": [{"name": "Papier", "gross": "59.50", "taxRate": 19}],
        });
        let draft = self.write("voucher", "create_draft", arguments)?;
        let voucher = self.write("voucher", "finalize", json!({"id": draft["id"]}))?;
        let state = fields(&voucher, &["status", "net", "tax"]);
        self.expect("Finalizing a voucher keeps its sums", state, json!(["open", "50.00", "9.50"]));
        let state = self.pay("voucher", &voucher, "59.50")?;
        self.expect("A negative booking settles an expense", state, json!(["paid", "0.00"]));
        Ok(())
    }

    /// Earlier runs may have left documents on the same day, so it is the change of each figure that counts.
    fn reports(&mut self, before: &[Figure]) -> StepResult {
        for (before, after) in before.iter().zip(self.figures()?) {
            let claim = format!("{} changes by {}", after.name, after.expected_change);
            let change = json!([format!("{:.2}", after.amount - before.amount), after.is_complete]);
            self.expect(&claim, change, json!([after.expected_change, true]));
        }
        Ok(())
    }

    fn figures(&self) -> StepResult<Vec<Figure>> {
        let today = &self.admitted.today;
        let of_today = |tool, mut arguments: Value| {
            (arguments["from"], arguments["to"]) = (today.clone(), today.clone());
            self.call(tool, arguments)
        };
        let revenue = of_today("records_summarize", json!({"of": "revenue"}))?;
        let profit = of_today("profit_and_loss", json!({}))?;
        let accrual = of_today("vat_summary", json!({"basis": "accrual"}))?;
        let cash = of_today("vat_summary", json!({"basis": "cash"}))?;
        let receivables = self.call("receivables_aging", json!({}))?;
        let accounts = self.call("bank_accounts_list", json!({"date": today}))?;
        let mut all_accounts = accounts["items"].as_array().into_iter().flatten();
        let offline = all_accounts.find(|own| own["id"] == self.admitted.offline_account).unwrap_or(&Value::Null);
        let figures = [
            ("The net revenue", &revenue, &revenue["net"], "90.36"),
            ("The profit", &profit, &profit["profit"], "40.36"),
            ("The VAT payable on accrual", &accrual, &accrual["payable"], "4.54"),
            ("The VAT payable on cash", &cash, &cash["payable"], "4.54"),
            ("The total of the receivables", &receivables, &receivables["total"], "0.00"),
            ("The balance of the offline account", &accounts, &offline["balance"], "44.90"),
        ];
        let figure = |(name, report, value, expected_change): (&'static str, &Value, &Value, &'static str)| {
            if !value.is_string() {
                return Err(format!("{name}, which is missing from {report}"));
            }
            Ok(Figure { name, amount: amount(value), is_complete: report["complete"] == true, expected_change })
        };
        figures.into_iter().map(figure).collect()
    }

    fn call(&self, tool: &str, arguments: Value) -> StepResult<Value> {
        self.admitted.account.call(tool, arguments)
    }

    /// Makes a write, and returns the record as a separate read shows it afterwards.
    fn write(&self, kind: &str, verb: &str, arguments: Value) -> StepResult<Value> {
        let done = self.call(&format!("{kind}_{verb}"), arguments)?;
        self.call(&format!("{kind}_get"), json!({"id": done["record"]["id"]}))
    }

    /// Books a payment, and returns the status and the open amount afterwards.
    fn pay(&self, kind: &str, document: &Value, amount: &str) -> StepResult<Value> {
        let AdmittedAccount { today, offline_account, .. } = &self.admitted;
        let payment = json!({"id": document["id"], "amount": amount, "date": today, "checkAccountId": offline_account});
        Ok(fields(&self.write(kind, "book_payment", payment)?, &["status", "open"]))
    }

    fn expect(&mut self, claim: &str, found: Value, expected: Value) {
        if found == expected {
            print("held", claim);
        } else {
            self.fail(format!("{claim}: expected {expected}, found {found}"));
        }
    }

    fn guess(&mut self, claim: &'static str, holds: bool) {
        print(if holds { "held" } else { "other way" }, claim);
        if !holds {
            self.findings.refuted_guesses.push(claim);
        }
    }

    fn fail(&mut self, finding: String) {
        print("FAILED", &finding);
        self.findings.failed.push(finding);
    }
}

struct Figure {
    name: &'static str,
    amount: Decimal,
    is_complete: bool,
    expected_change: &'static str,
}
