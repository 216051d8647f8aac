//! What the firm set up once in the web app. Nothing here changes, so each row is written as it is sent.

use serde_json::Value;

use super::Record;
use crate::practice::books::{Books, ID_FLOOR, Id};
use crate::practice::reference::SUPPLIER;

// These ids lie below the ones that the books hand out.
const TEXT_TEMPLATE: Id = ID_FLOOR + 10;
const FIELD_SETTING: Id = ID_FLOOR + 11;
const FIELD_VALUE: Id = ID_FLOOR + 12;
const PRIVATE_RULE: Id = ID_FLOOR + 13;
const TAX_SET: Id = ID_FLOOR + 14;
const ACCOUNTING_CONTACT: Id = ID_FLOOR + 15;

/// The one row of each such list, or `None` for any other model.
pub fn rows(books: &Books, model: &str) -> Option<Vec<Value>> {
    let record = |id| Record::owned(model, id, books.opened, books.opened);
    let oldest_customer = || books.contacts.iter().find(|(_, contact)| contact.category != SUPPLIER).map(|(id, _)| *id);
    let row = match model {
        "TextTemplate" => record(TEXT_TEMPLATE)
            .set("name", "Dank")
            .set("text", "Vielen Dank für Ihren Auftrag.")
            .set("main", true)
            .set("category", "DOCUMENT")
            .set("objectType", "RE")
            .set("textType", "HEAD"),
        "ContactCustomFieldSetting" => {
            record(FIELD_SETTING).set("name", "Branche").set("identifier", "Branche").nulls("description")
        }
        "ContactCustomField" => record(FIELD_VALUE)
            .link("contact", "Contact", oldest_customer())
            .link("contactCustomFieldSetting", "ContactCustomFieldSetting", FIELD_SETTING)
            .set("value", "Handwerk"),
        "AccountingContact" => record(ACCOUNTING_CONTACT)
            .link("contact", "Contact", oldest_customer())
            .set("debitorNumber", "10001")
            .nulls("creditorNumber"),
        "PrivateTransactionRule" => {
            record(PRIVATE_RULE).set("paymentPurpose", "Privatentnahme").nulls("counterpartName")
        }
        // Left over from bookkeeping system 1.0. No document here uses it.
        "TaxSet" => record(TAX_SET)
            .set("displayText", "Steuerfreie Ausfuhrlieferung")
            .set("taxRate", "0")
            .set("vatReportFieldNet", "43")
            .nulls("vatReportFieldTax"),
        _ => return None,
    };
    Some(vec![row.done()])
}
