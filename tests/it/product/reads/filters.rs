//! Each filter keeps exactly the rows that it should, whether or not sevDesk applies it.

use jiff::ToSpan;
use serde_json::{Value, json};

use crate::support::dates::today;
use crate::support::json::{amount, day, list, reference, sorted_ids, text, with};
use crate::support::records::create_credit_note;
use crate::support::rows::{contact_id, due_day, first_row, id_where, rows};
use crate::support::{Fault, Setup, Sevdesk};

/// Says whether a row should pass one argument, given its name and value.
type ExpectedFilter<'a> = &'a dyn Fn(&Value, &str, &Value) -> bool;

/// Tries `cases` and each choice of each enum, both read anew and from the copy of the books: first as sevDesk answers,
/// and then as if sevDesk ignored every filter.
fn check(
    sevdesk: &Sevdesk,
    tool: &str,
    path: &'static str,
    all: &[Value],
    mut cases: Vec<Value>,
    passes: ExpectedFilter,
) {
    let mut server = Setup::new(sevdesk).start();
    let listed =
        server.tools().into_iter().find(|listed| listed["name"] == format!("sevdesk_{tool}")).expect("the tool");
    let mut filters = listed["inputSchema"]["properties"].as_object().expect("arguments").clone();
    let is_from_copy = filters.remove("refresh").is_some();
    filters.retain(|name, _| name != "limit" && name != "offset");
    for (name, filter) in &filters {
        cases.extend(filter["enum"].as_array().into_iter().flatten().map(|choice| json!({name: choice})));
    }
    let expected = |case: &Value| {
        let value_of = |name: &str| &case[name];
        sorted_ids(all.iter().filter(|row| {
            // Leaving `type` out has a meaning of its own.
            filters
                .keys()
                .filter(|name| *name == "type" || !value_of(name).is_null())
                .all(|name| passes(row, name, value_of(name)))
        }))
    };
    let unfiltered = expected(&json!({}));
    for name in filters.keys() {
        let tells_apart = |case: &Value| !expected(case).is_empty() && expected(case) != unfiltered;
        assert!(
            cases.iter().any(|case| !case[name].is_null() && tells_apart(case)),
            "no case tries `{name}` of {tool}"
        );
    }
    for mode in ["applied", "ignored"] {
        for case in &cases {
            let read_anew =
                server.all(tool, &if is_from_copy { with(case.clone(), "refresh", true) } else { case.clone() });
            assert_eq!(sorted_ids(&read_anew), expected(case), "{tool} {case}, {mode} by sevDesk");
        }
        server.call(tool, &json!({"query": "alle Zeilen"})).ok();
        for case in &cases {
            assert_eq!(sorted_ids(&server.all(tool, case)), expected(case), "{tool} {case}, from the copy");
        }
        let everything = json!({"total": all.len(), "objects": all}).to_string();
        sevdesk.on(move |request| (request.path == path).then(|| Fault::reply(200, &everything)));
    }
}

fn holds_words(query: &Value, fields: &[&Value]) -> bool {
    let holds = |word: &str| fields.iter().any(|field| text(field).to_lowercase().contains(word));
    text(query).to_lowercase().split(' ').all(holds)
}

fn period_and_amount_cases() -> Vec<Value> {
    let month = today().first_of_month() - 2.months();
    vec![
        json!({"period": month.strftime("%Y-%m").to_string()}),
        json!({"from": today() - 70.days()}),
        json!({"to": today() - 480.days()}),
        json!({"from": month + 14.days(), "to": month + 21.days()}),
        json!({"minAmount": "1500"}),
        json!({"maxAmount": "100"}),
        json!({"minAmount": "200", "maxAmount": "300"}),
    ]
}

fn passes_period_or_amount(date: &Value, sum: &Value, name: &str, value: &Value) -> bool {
    match name {
        "period" => text(date).starts_with(text(value)),
        "from" => day(date) >= day(value),
        "to" => day(date) <= day(value),
        "minAmount" => amount(sum).abs() >= amount(value),
        "maxAmount" => amount(sum).abs() <= amount(value),
        _ => panic!("no expectation for the filter `{name}`"),
    }
}

fn type_word(row: &Value) -> &'static str {
    let code = ["invoiceType", "orderType", "voucherType"].iter().find_map(|key| row[key].as_str());
    match code {
        Some("RE") => "invoice",
        Some("TR") => "partial",
        Some("AR") => "advance",
        Some("ER") => "final",
        Some("SR") => "cancellation",
        Some("MA") => "reminder",
        Some("WKR" | "RV") => "template",
        Some("AN") => "offer",
        Some("AB") => "confirmation",
        Some("LI") => "delivery_note",
        Some(_) if row["creditDebit"] == "D" => "revenue",
        Some(_) => "expense",
        None if row["bookingCategory"] == "PROVISION" => "commission",
        None => "credit_note",
    }
}

fn status_word(row: &Value, all: &[Value]) -> &'static str {
    let cancels_it = |other: &Value| other["invoiceType"] == "SR" && other["origin"]["id"] == row["id"];
    match (text(&row["objectName"]), text(&row["status"])) {
        ("Voucher", "50") => "draft",
        ("Voucher", "100") => "open",
        (_, "100") => "draft",
        ("Order", "200") => "sent",
        ("Order", "300") => "rejected",
        ("Order", "500") => "accepted",
        ("Order", "750") => "partly_invoiced",
        ("Order", "1000") => "invoiced",
        (_, "200") => "open",
        (_, "750") => "partly_paid",
        (_, "1000") if row["invoiceType"] == "SR" || all.iter().any(cancels_it) => "cancelled",
        (_, "1000") => "paid",
        _ => "inactive",
    }
}

/// `key` starts the names of the model's own fields, as in `invoiceDate`.
fn check_documents(tool: &str, path: &'static str, key: &str, customer: &str, query: &str) {
    let sevdesk = Sevdesk::start();
    let centre = id_where(&sevdesk, "/CostCentre", "name", "Druck");
    // The history need not have a credit note with a cost centre.
    if key == "creditNote" {
        let id = create_credit_note(&sevdesk, None, "15.06.2026", 10);
        let centre = reference("CostCentre", centre.clone());
        let head = json!({"id": id, "objectName": "CreditNote", "mapAll": true, "costCentre": centre});
        sevdesk.direct("POST", "/CreditNote/Factory/saveCreditNote", &json!({"creditNote": head}));
    }
    let party = if key == "voucher" { "supplier" } else { "contact" };
    let mut all = rows(&sevdesk, &format!("{path}?embed={party}"));
    if key == "invoice" {
        all.extend(
            ["MA", "WKR"].iter().flat_map(|code| rows(&sevdesk, &format!("{path}?embed={party}&invoiceType={code}"))),
        );
    }
    let (date, number) =
        (format!("{key}Date"), if key == "voucher" { "description".into() } else { format!("{key}Number") });
    let sample = &all[all.len() / 2];
    let (contact, exact) = (contact_id(&sevdesk, customer), amount(&sample["sumGross"]).abs().to_string());
    let mut cases = period_and_amount_cases();
    cases.extend([
        json!({"query": query}),
        json!({"query": text(&sample[&number]).to_lowercase()}),
        json!({"contactId": contact}),
        json!({"contactId": contact, "from": today() - 200.days(), "minAmount": "100"}),
        json!({"minAmount": exact, "maxAmount": exact, "from": day(&sample[&date]), "to": day(&sample[&date])}),
    ]);
    let tagged = [&all[0], sample].map(|row| reference(&path[1..], row["id"].clone()));
    for document in &tagged {
        sevdesk.direct("POST", "/Tag/Factory/create", &json!({"name": "Probe", "object": document}));
    }
    cases.push(json!({"tag": "Probe"}));
    cases.extend((key != "order").then(|| json!({"costCentre": "Druck"})));
    check(&sevdesk, tool, path, &all, cases, &|row, name, value| match (name, text(value)) {
        ("tag", _) => tagged.iter().any(|document| document["id"] == row["id"]),
        ("costCentre", _) => row["costCentre"]["id"] == centre,
        ("type", "") => !matches!(type_word(row), "reminder" | "template"),
        ("type", word) => type_word(row) == word,
        ("status", "open") => matches!(status_word(row, &[]), "open" | "partly_paid"),
        ("status", "overdue") => {
            matches!(status_word(row, &[]), "open" | "partly_paid") && due_day(row).is_some_and(|due| due < today())
        }
        ("status", word @ ("paid" | "cancelled")) => status_word(row, &all) == word,
        ("status", word) => status_word(row, &[]) == word,
        ("contactId", _) => row[party]["id"] == *value,
        ("query", _) => holds_words(
            value,
            &[&row[&number], &row[party]["name"], &row["supplierName"], &row["header"], &row["customerInternalNote"]],
        ),
        _ => passes_period_or_amount(&row[&date], &row["sumGross"], name, value),
    });
}

#[test]
fn invoices() {
    check_documents("invoices_list", "/Invoice", "invoice", "Hotel", "musterkorn BÄCKEREI");
}

#[test]
fn credit_notes() {
    check_documents("credit_notes_list", "/CreditNote", "creditNote", "Buchhandlung", "vertriebsbüro");
}

#[test]
fn orders() {
    check_documents("orders_list", "/Order", "order", "Müller", "lieferschein");
}

#[test]
fn vouchers() {
    check_documents("vouchers_list", "/Voucher", "voucher", "Musterhof", "beispielfunk");
}

#[test]
fn transactions() {
    let (sevdesk, path) = (Sevdesk::start(), "/CheckAccountTransaction");
    let all = rows(&sevdesk, path);
    let register = first_row(&sevdesk, "/CheckAccount", |row| row["type"] == "register")["id"].take();
    let mut cases = period_and_amount_cases();
    cases.extend([json!({"query": "musterhof"}), json!({"checkAccountId": register})]);
    check(&sevdesk, "transactions_list", path, &all, cases, &|row, name, value| match (name, text(value)) {
        ("query", _) => holds_words(value, &[&row["payeePayerName"], &row["paymtPurpose"]]),
        ("checkAccountId", _) => row["checkAccount"]["id"] == *value,
        ("direction", word) => (word == "out") == text(&row["amount"]).starts_with('-'),
        ("status", word) => [("100", "unassigned"), ("200", "partly_assigned"), ("300", "private"), ("400", "booked")]
            .contains(&(text(&row["status"]), word)),
        _ => passes_period_or_amount(&row["valueDate"], &row["amount"], name, value),
    });
}

#[test]
fn contacts() {
    let sevdesk = Sevdesk::empty();
    let all = rows(&sevdesk, "/Contact?depth=1");
    let (addresses, channels) = (rows(&sevdesk, "/ContactAddress"), rows(&sevdesk, "/CommunicationWay"));
    let mut cases = vec![
        json!({"city": "beispielburg"}),
        json!({"city": "12347"}),
        json!({"city": "Musterstadt", "category": "supplier"}),
        json!({"parentId": contact_id(&sevdesk, "Müller")}),
    ];
    let queries = ["gmbh", "paula probe", "1002", "ATU99999993", "Rechnung@mueller-soehne.example", "23125203"];
    cases.extend(queries.map(|query| json!({"query": query})));
    check(&sevdesk, "contacts_search", "/Contact", &all, cases, &|row, name, value| {
        let is_own = |other: &&Value| other["contact"]["id"] == row["id"];
        match (name, text(value)) {
            ("type", "") => true,
            ("type", word) => (word == "person") == row["name"].is_null(),
            ("category", word) => [("2", "supplier"), ("3", "customer"), ("4", "partner"), ("28", "prospect")]
                .contains(&(text(&row["category"]["id"]), word)),
            ("parentId", _) => row["parent"]["id"] == *value,
            ("city", _) => {
                addresses.iter().filter(is_own).any(|place| holds_words(value, &[&place["city"], &place["zip"]]))
            }
            ("query", _) => {
                holds_words(
                    value,
                    &["name", "surename", "familyname", "customerNumber", "vatNumber"].map(|key| &row[key]),
                ) || channels.iter().filter(is_own).any(|channel| holds_words(value, &[&channel["value"]]))
            }
            _ => panic!("no expectation for the filter `{name}`"),
        }
    });
}

#[test]
fn parts() {
    let sevdesk = Sevdesk::empty();
    let cases = vec![json!({"query": "web"}), json!({"query": "w-2", "status": "active"})];
    check(&sevdesk, "parts_list", "/Part", &rows(&sevdesk, "/Part"), cases, &|row, name, value| match name {
        "query" => holds_words(value, &[&row["name"], &row["partNumber"], &row["text"]]),
        "status" => (value == "active") == (row["status"] == "100"),
        _ => panic!("no expectation for the filter `{name}`"),
    });
}

#[test]
fn balances_are_the_transactions_up_to_the_day() {
    let sevdesk = Sevdesk::start();
    let (mut server, transactions) = (Setup::new(&sevdesk).start(), rows(&sevdesk, "/CheckAccountTransaction"));
    let earlier = day(&transactions[100]["valueDate"]);
    for (arguments, last_day) in [(json!({}), today()), (json!({"date": earlier}), earlier)] {
        let result = server.call("bank_accounts_list", &arguments).ok();
        assert_eq!(sorted_ids(list(&result["items"])), sorted_ids(&rows(&sevdesk, "/CheckAccount")));
        for account in list(&result["items"]) {
            let counts =
                |row: &&Value| row["checkAccount"]["id"] == account["id"] && day(&row["valueDate"]) <= last_day;
            assert_eq!(
                amount(&account["balance"]),
                transactions.iter().filter(counts).map(|row| amount(&row["amount"])).sum()
            );
        }
    }
}

#[test]
fn an_unknown_id_in_a_filter_is_an_error_and_not_an_empty_list() {
    let mut server = Setup::new(&Sevdesk::empty()).start();
    for (tool, filter) in [
        ("invoices_list", "contactId"),
        ("receivables_aging", "contactId"),
        ("transactions_list", "checkAccountId"),
        ("contacts_search", "parentId"),
    ] {
        server.call(tool, &json!({filter: 1001})).error("not_found", "1001");
    }
}
