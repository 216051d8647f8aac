//! Somebody who changes the books in sevDesk itself, in every way that the practice company allows.

use fastrand::Rng;
use jiff::ToSpan;
use rust_decimal::Decimal;
use serde_json::{Value, json};

use crate::support::Sevdesk;
use crate::support::dates::today;
use crate::support::json::{amount, reference, text};
use crate::support::records::{create_invoice, create_invoice_draft, create_voucher};

const TRANSACTION: &str = "CheckAccountTransaction";

pub struct Colleague<'a> {
    pub sevdesk: &'a Sevdesk,
    pub random: Rng,
}

/// It returns `None` if sevDesk refuses the record that it picked.
pub type Change = fn(&mut Colleague) -> Option<Value>;

pub const CHANGES: &[(&str, Change)] = &[
    ("enter an invoice", |c| Some(create_invoice(c.sevdesk, &c.head(), &[(c.random.i32(50..900), 19), (30, 7)]))),
    ("draft an invoice", |c| Some(create_invoice_draft(c.sevdesk, &c.head(), &[(c.random.i32(50..900), 19)]))),
    ("enter a voucher", |c| c.enter_voucher(100)),
    ("draft a voucher", |c| c.enter_voucher(50)),
    ("finalize an invoice", |c| c.act("Invoice", "status=100", "sendBy", json!({"sendType": "VPDF"}))),
    ("move an open invoice to another day", |c| c.redate_invoice()),
    ("book a voucher to another account", |c| c.rebook_voucher()),
    ("delete an invoice draft", |c| c.delete("Invoice", "status=100")),
    ("delete a voucher draft", |c| c.delete("Voucher", "status=50")),
    ("delete an open voucher", |c| c.take_back_and_delete("status=100")),
    ("delete a paid voucher", |c| c.take_back_and_delete("status=1000")),
    ("pay an invoice", |c| c.pay_offline("Invoice", "status=200", 100)),
    ("pay a part of an invoice", |c| c.pay_offline("Invoice", "status=200", 30)),
    ("pay another part of an invoice", |c| c.pay_further(10)),
    ("pay the rest of an invoice", |c| c.pay_further(100)),
    ("pay a voucher", |c| c.pay_offline("Voucher", "status=100", 100)),
    ("refund a part of a credit note", |c| c.pay_offline("CreditNote", "status=200", 40)),
    ("import a transaction and book it", |c| c.import_and_book()),
    ("book a transaction", |c| c.book_transaction()),
    ("reset an invoice", |c| c.act("Invoice", "status=1000", "resetToOpen", Value::Null)),
    ("reset a voucher", |c| c.act("Voucher", "status=1000", "resetToOpen", Value::Null)),
    ("reset an invoice to a draft", |c| c.act("Invoice", "status=200", "resetToDraft", Value::Null)),
    ("enter a payment anew for another day", |c| c.pay_anew()),
    ("cancel an invoice", |c| c.cancel()),
    ("credit an invoice", |c| c.credit()),
    ("enshrine a voucher", |c| c.act("Voucher", "status=1000", "enshrine", Value::Null)),
    ("remind of an invoice", |c| c.make_from("Invoice", "status=200", "/Invoice/Factory/createInvoiceReminder")),
    ("bill an order", |c| c.make_from("Order", "", "/Invoice/Factory/createInvoiceFromOrder")),
    ("reject an offer", |c| c.edit("Order", "status=200", json!({"status": 300}))),
    ("import a transaction", |c| c.import(Decimal::from(-77), 100)),
    ("import a private transaction", |c| c.import(Decimal::from(-12), 300)),
    ("mark a transaction private", |c| c.edit(TRANSACTION, "status=100", json!({"status": 300}))),
    ("unmark a transaction", |c| c.edit(TRANSACTION, "status=300", json!({"status": 100}))),
    ("correct an unassigned transaction", |c| c.correct_transaction()),
    ("delete a transaction", |c| c.delete(TRANSACTION, "status=100")),
    ("rename a customer", |c| c.rename_customer()),
    ("add a contact", |c| {
        c.send("POST", "/Contact", json!({"name": "Müller Neu KG", "category": reference("Category", 3)}))
    }),
    ("delete a contact", |c| c.delete("Contact", "category[id]=28&category[objectName]=Category")),
    ("move a contact", |c| {
        c.edit("ContactAddress", "", json!({"city": "Neustadt", "country": reference("StaticCountry", 1)}))
    }),
    ("change an e-mail address", |c| c.edit("CommunicationWay", "type=EMAIL", json!({"value": "neu@wechsel.example"}))),
];

impl Colleague<'_> {
    fn send(&self, method: &str, path: &str, body: Value) -> Option<Value> {
        self.sevdesk.try_direct(method, path, &body).ok()
    }

    fn pick(&mut self, model: &str, filter: &str) -> Option<Value> {
        let count = self.sevdesk.rows(&format!("/{model}?limit=1000&{filter}")).len();
        let offset = self.random.usize(..count.max(1));
        self.sevdesk.rows(&format!("/{model}?limit=1&offset={offset}&{filter}")).pop()
    }

    /// Half of the days are recent, and the others up to 17 months back.
    fn day(&mut self) -> String {
        let days_back = if self.random.bool() { self.random.i32(0..5) } else { self.random.i32(5..520) };
        (today() - days_back.days()).strftime("%d.%m.%Y").to_string()
    }

    fn head(&mut self) -> Value {
        let day = self.day();
        let number = format!("K-{}", self.random.u32(..));
        json!({"invoiceDate": day, "voucherDate": day, "deliveryDate": day, "description": number})
    }

    fn enter_voucher(&mut self, status: u8) -> Option<Value> {
        let mut head = self.head();
        head["status"] = status.into();
        Some(create_voucher(self.sevdesk, &head, &self.random.u16(10..500).to_string(), 19))
    }

    fn act(&mut self, model: &str, filter: &str, action: &str, body: Value) -> Option<Value> {
        let row = self.pick(model, filter)?;
        self.send("PUT", &format!("/{model}/{}/{action}", text(&row["id"])), body).map(|_| row)
    }

    fn edit(&mut self, model: &str, filter: &str, body: Value) -> Option<Value> {
        self.act(model, filter, "", body)
    }

    fn delete(&mut self, model: &str, filter: &str) -> Option<Value> {
        let row = self.pick(model, filter)?;
        self.send("DELETE", &format!("/{model}/{}", text(&row["id"])), Value::Null).map(|_| row)
    }

    fn make_from(&mut self, model: &str, filter: &str, path: &str) -> Option<Value> {
        let source = reference(model, self.pick(model, filter)?["id"].take());
        self.send("POST", path, json!({model.to_lowercase(): source}))
    }

    fn redate_invoice(&mut self) -> Option<Value> {
        let (id, day) = (self.pick("Invoice", "status=200")?["id"].take(), self.day());
        let head = json!({"id": id, "objectName": "Invoice", "mapAll": true, "invoiceDate": day, "deliveryDate": day});
        self.send("POST", "/Invoice/Factory/saveInvoice", json!({"invoice": head}))
    }

    /// Its sums stay the same, so only its positions show the change.
    fn rebook_voucher(&mut self) -> Option<Value> {
        let id = self.act("Voucher", "status=100&creditDebit=C", "resetToDraft", Value::Null)?["id"].take();
        let positions =
            self.sevdesk.rows(&format!("/VoucherPos?voucher[id]={}&voucher[objectName]=Voucher", text(&id)));
        let moved = |position: &Value| {
            let account = reference("AccountDatev", 4266);
            json!({"id": position["id"], "objectName": "VoucherPos", "mapAll": true, "accountDatev": account})
        };
        let head = json!({"id": id, "objectName": "Voucher", "mapAll": true, "status": 100});
        let body = json!({"voucher": head, "voucherPosSave": positions.iter().map(moved).collect::<Value>()});
        self.send("POST", "/Voucher/Factory/saveVoucher", body)
    }

    fn take_back_and_delete(&mut self, filter: &str) -> Option<Value> {
        let path = format!("/Voucher/{}", text(&self.pick("Voucher", filter)?["id"]));
        self.send("PUT", &format!("{path}/resetToOpen"), Value::Null);
        self.send("PUT", &format!("{path}/resetToDraft"), Value::Null)?;
        self.send("DELETE", &path, Value::Null)
    }

    fn account(&self, r#type: &str) -> Value {
        let accounts = self.sevdesk.rows("/CheckAccount");
        reference("CheckAccount", accounts.iter().find(|row| row["type"] == r#type).expect("an account")["id"].clone())
    }

    /// It has the sign of the bank movement.
    fn open_amount(document: &Value) -> Decimal {
        let paid = if document["paidAmount"].is_null() { Decimal::ZERO } else { amount(&document["paidAmount"]) };
        let is_income = document["objectName"] == "Invoice" || document["creditDebit"] == "D";
        (amount(&document["sumGross"]) - paid) * if is_income { Decimal::ONE } else { Decimal::NEGATIVE_ONE }
    }

    fn book(&mut self, document: &Value, amount: Decimal, transaction: Option<&Value>) -> Option<Value> {
        let body = json!({
            "amount": amount.round_dp(2).to_string(), "date": self.day(), "type": "N",
            "checkAccount": transaction.map_or_else(|| self.account("offline"), |row| row["checkAccount"].clone()),
            "checkAccountTransaction": transaction.map(|row| reference(TRANSACTION, row["id"].clone())),
        });
        self.send("PUT", &format!("/{}/{}/bookAmount", text(&document["objectName"]), text(&document["id"])), body)
    }

    fn pay_offline(&mut self, model: &str, filter: &str, percent: u8) -> Option<Value> {
        let document = self.pick(model, filter)?;
        self.book(&document, Self::open_amount(&document) * Decimal::from(percent) / Decimal::ONE_HUNDRED, None)
    }

    /// Earlier changes may have left no invoice that is partly paid.
    fn pay_further(&mut self, percent: u8) -> Option<Value> {
        if self.sevdesk.rows("/Invoice?status=750").is_empty() {
            self.pay_offline("Invoice", "status=200", 30)?;
        }
        self.pay_offline("Invoice", "status=750", percent)
    }

    /// No count changes by this.
    fn pay_anew(&mut self) -> Option<Value> {
        let mut invoice = self.act("Invoice", "status=1000", "resetToOpen", Value::Null)?;
        invoice["paidAmount"] = Value::Null;
        self.book(&invoice, Self::open_amount(&invoice), None)
    }

    fn import(&mut self, amount: Decimal, status: u16) -> Option<Value> {
        let body = json!({
            "valueDate": self.day(), "amount": amount.to_string(), "payeePayerName": "Müller", "status": status,
            "checkAccount": self.account("online"),
        });
        self.send("POST", &format!("/{TRANSACTION}"), body)
    }

    fn import_and_book(&mut self) -> Option<Value> {
        let invoice = self.pick("Invoice", "status=200")?;
        let too_much = Decimal::from(self.random.u8(..2));
        let transaction = self.import(Self::open_amount(&invoice) + too_much, 100)?;
        self.book(&invoice, Self::open_amount(&invoice), Some(&transaction))
    }

    fn book_transaction(&mut self) -> Option<Value> {
        let transaction = self.pick(TRANSACTION, "status=100")?;
        let moved = amount(&transaction["amount"]);
        let document = if moved > Decimal::ZERO {
            self.pick("Invoice", "status=200")
        } else {
            self.pick("Voucher", "status=100")
        }?;
        let open = Self::open_amount(&document);
        self.book(&document, if open.abs() < moved.abs() { open } else { moved }, Some(&transaction))
    }

    fn correct_transaction(&mut self) -> Option<Value> {
        let body =
            json!({"amount": self.random.i16(1..900), "valueDate": self.day(), "paymtPurpose": "Müller, berichtigt"});
        self.edit(TRANSACTION, "status=100", body)
    }

    fn cancel(&mut self) -> Option<Value> {
        let invoice = self.pick("Invoice", "status=200")?;
        self.send("POST", &format!("/Invoice/{}/cancelInvoice", text(&invoice["id"])), Value::Null)
    }

    fn credit(&mut self) -> Option<Value> {
        let note = self.make_from("Invoice", "status=1000", "/CreditNote/Factory/createFromInvoice")?;
        self.send(
            "PUT",
            &format!("/CreditNote/{}/sendBy", text(&note["creditNote"]["id"])),
            json!({"sendType": "VPDF"}),
        )
    }

    fn rename_customer(&mut self) -> Option<Value> {
        let invoice = self.pick("Invoice", "status=200&embed=contact")?;
        let (contact, serial) = (&invoice["contact"], self.random.u16(..));
        let name = format!("{} Nachfolger {serial}", contact["name"].as_str()?);
        self.send("PUT", &format!("/Contact/{}", text(&contact["id"])), json!({"name": name}))
    }
}
