//! What the firm set up once in the web app. Nothing here changes, so each row is written as it is sent.

use serde_json::Value;

use super::record::Record;
use crate::practice::database::Database;
use crate::practice::id::{ID_FLOOR, Id};
use crate::practice::reference::SUPPLIER;

// These ids lie below the ones that the database hands out.
const TEXT_TEMPLATE: Id = ID_FLOOR + 10;
const FIELD_SETTING: Id = ID_FLOOR + 11;
const FIELD_VALUE: Id = ID_FLOOR + 12;
const PRIVATE_RULE: Id = ID_FLOOR + 13;
const TAX_SET: Id = ID_FLOOR + 14;
const ACCOUNTING_CONTACT: Id = ID_FLOOR + 15;

/// Returns the one row of each such list, or `None` for any other model.
pub fn rows(database: &Database, model: &str) -> Option<Vec<Value>> {
    let record = |id| Record::of_client(model, id, database.opened, database.opened);
    let oldest_customer =
        || database.contacts.iter().find(|(_, contact)| contact.category != SUPPLIER).map(|(id, _)| *id);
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
        // This tax set is left over from bookkeeping system 1.0. No document here uses it.
        "TaxSet" => record(TAX_SET)
            .set("displayText", "Steuerfreie Ausfuhrlieferung")
            .set("taxRate", "0")
            .set("vatReportFieldNet", "43")
            .nulls("vatReportFieldTax"),
        _ => return None,
    };
    Some(vec![row.into_json()])
}
