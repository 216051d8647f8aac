//! One name in its several spellings, in searches and in the checks for duplicates.

use serde_json::{Value, json};

use crate::support::approving_user::ApprovingUser;
use crate::support::json::{list, reference};
use crate::support::records::{create_invoice, create_voucher};

/// Each pair is a name as it is stored and as it is typed.
const SPELLINGS: [(&str, &str); 6] = [
    ("Café Probetasse", "Cafe Probetasse"),
    ("Köhler & Töchter GmbH", "Köhler und Töchter"),
    ("Jürgen Kühn", "Kuhn, Jurgen"),
    ("O’Neill Probe Ltd", "O'Neill Probe"),
    ("Auto-Elektrik Süd", "Autoelektrik Sued"),
    ("Rene Noel", "René Noël"),
];

fn store_contact(user: &ApprovingUser, name: &str) -> Value {
    let body = json!({"name": name, "category": reference("Category", 3)});
    user.sevdesk.direct("POST", "/Contact", &body)["id"].to_string().trim_matches('"').into()
}

fn found(user: &mut ApprovingUser, tool: &str, query: &str) -> Vec<Value> {
    let page = user.server.call(tool, &json!({"query": query})).ok();
    list(&page["items"]).iter().map(|item| item["id"].clone()).collect()
}

#[test]
fn every_search_finds_a_name_in_another_spelling() {
    let mut user = ApprovingUser::new();
    let stored = SPELLINGS.map(|(name, _)| {
        let contact = store_contact(&user, name);
        let invoice =
            create_invoice(&user.sevdesk, &json!({"contact": reference("Contact", contact.clone())}), &[(10, 19)]);
        let voucher = json!({"supplierName": name, "voucherDate": "05.06.2026"});
        [contact, invoice, create_voucher(&user.sevdesk, &voucher, "10.00", 19)]
    });
    for ((_, typed), ids) in SPELLINGS.into_iter().zip(stored) {
        for (tool, id) in ["contacts_search", "invoices_list", "vouchers_list"].into_iter().zip(&ids) {
            assert_eq!(found(&mut user, tool, typed), std::slice::from_ref(id), "{tool}: {typed}");
        }
        let everywhere = found(&mut user, "search", typed);
        assert!(everywhere.len() == 3 && ids.iter().all(|id| everywhere.contains(id)), "{typed}: {everywhere:?}");
    }
}

#[test]
fn a_number_is_found_with_any_hyphen() {
    let mut user = ApprovingUser::new();
    let invoice = create_invoice(&user.sevdesk, &json!({"invoiceNumber": "RE-1042"}), &[(10, 19)]);
    create_invoice(&user.sevdesk, &json!({"invoiceNumber": "RE-1043"}), &[(10, 19)]);
    for typed in ["RE\u{2011}1042", "RE\u{2013}1042", "re1042", "RE-10\u{ad}42"] {
        for tool in ["search", "invoices_list"] {
            assert_eq!(found(&mut user, tool, typed), std::slice::from_ref(&invoice), "{tool}: {typed}");
        }
    }
}

#[test]
fn another_spelling_is_the_same_contact_among_few_and_among_many() {
    for others in [0, 1000] {
        let mut user = ApprovingUser::new();
        for number in 0..others {
            store_contact(&user, &format!("Xy {number}"));
        }
        let stored = SPELLINGS.map(|(name, _)| store_contact(&user, name));
        for ((_, typed), id) in SPELLINGS.into_iter().zip(stored) {
            let duplicate = format!("Contact {} has the same name", id.as_str().expect("an id"));
            user.assert_refused("contact_create", json!({"name": typed}), &duplicate);
            let voucher = json!({
                "supplierName": typed, "date": "2026-06-05", "account": "6815",
                "positions": [{"gross": "11.90", "taxRate": 19}],
            });
            assert_eq!(user.write("voucher_create_draft", voucher)["contactId"], id, "{typed}");
        }
        user.assert_refused("contact_create", json!({"firstName": "Juergen", "lastName": "Kuehn"}), "same name");
        user.write("contact_create", json!({"name": "Café Probetasse Nord"}));
        user.write("contact_create", json!({"name": "Cafe Probetasse", "allowDuplicate": true}));
    }
}

#[test]
fn another_spelling_is_the_same_part_and_another_size_is_not() {
    let mut user = ApprovingUser::new();
    let part = user.write("part_create", json!({"name": "Café-Tisch & Stuhl 1,5 m", "number": "T-1"}));
    assert_eq!(found(&mut user, "parts_list", "cafetisch"), [part["id"].clone()]);
    user.assert_refused("part_create", json!({"name": "Cafetisch und Stuhl 1,5m"}), "likely duplicate");
    user.assert_refused("part_create", json!({"name": "Hocker", "number": "T\u{2011}1"}), "has this `number`");
    user.write("part_create", json!({"name": "Café-Tisch & Stuhl 15 m"}));
}

#[test]
fn another_spelling_is_the_same_bill() {
    let mut user = ApprovingUser::new();
    let head = json!({"supplierName": "Café O’Neill & Söhne", "description": "RE-1042", "voucherDate": "05.06.2026"});
    create_voucher(&user.sevdesk, &head, "10.00", 19);
    let again = json!({
        "supplierName": "Cafe O'Neill und Sohne", "number": "RE\u{2011}1042", "date": "2026-06-08", "account": "6815",
        "positions": [{"gross": "11.90", "taxRate": 19}],
    });
    user.assert_refused("voucher_create_draft", again, "likely duplicate");
}
