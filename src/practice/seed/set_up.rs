//! The master data that the account starts with.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::cast::{self, Party, Place};
use super::firm;
use crate::practice::books::bank::{AccountType, CheckAccount};
use crate::practice::books::kind::Kind;
use crate::practice::books::master_data::{
    ACTIVE, Address, CommunicationWay, Contact, CostCentre, LEAD, Part, Sequence,
};
use crate::practice::books::sums::{cents, gross_of};
use crate::practice::books::{Books, Id};
use crate::practice::guesses::Chart;
use crate::practice::reference::{
    BILLING_ADDRESS, BILLING_KEY, DELIVERY_ADDRESS, GERMANY, PIECE, PRIVATE_ADDRESS, PRIVATE_KEY, PROSPECT, SUPPLIER,
    WORK_ADDRESS, WORK_KEY,
};

/// Where the stories find the ids that the master data got.
pub struct Directory {
    pub parties: BTreeMap<&'static str, Entry>,
    pub parts: BTreeMap<&'static str, Id>,
    pub bank: Id,
    pub offline_account: Id,
    pub cash_register: Id,
    pub web_cost_centre: Id,
    pub print_cost_centre: Id,
}

pub struct Entry {
    pub id: Id,
    pub billing_place: Place,
    pub email: String,
    pub iban: Option<String>,
}

pub fn master_data(books: &mut Books) -> Directory {
    add_sequences(books);
    let parties: BTreeMap<_, _> =
        cast::PARTIES.iter().zip(1..).map(|(party, serial)| (party.name, add_party(books, party, serial))).collect();
    for (first_name, family_name, employer) in cast::CONTACT_PERSONS {
        add_contact_person(books, first_name, family_name, &parties[employer]);
    }
    let [bank, offline_account, cash_register] = match books.guesses.chart {
        Chart::Skr03 => ["1200", "1220", "1000"],
        Chart::Skr04 => ["1800", "1820", "1600"],
    };
    Directory {
        parties,
        parts: cast::ARTICLES.iter().map(|article| (article.number, add_part(books, article))).collect(),
        bank: add_account(books, "Geschäftskonto", AccountType::Online, bank),
        offline_account: add_account(books, "Basiskonto", AccountType::Offline, offline_account),
        cash_register: add_account(books, "Kasse", AccountType::Register, cash_register),
        web_cost_centre: add_cost_centre(books, "100", "Web"),
        print_cost_centre: add_cost_centre(books, "200", "Druck"),
    }
}

fn add_sequences(books: &mut Books) {
    let ranges = [
        (Kind::Invoice, "RE", "RE"),
        (Kind::CreditNote, "CN", "GU"),
        (Kind::Order, "AN", "AN"),
        (Kind::Order, "AB", "AB"),
        (Kind::Order, "LI", "LI"),
    ];
    for (kind, document_type, prefix) in ranges {
        let id = books.new_id();
        books.sequences.insert(id, Sequence { kind, document_type, format: format!("{prefix}-%NUMBER"), next: 1000 });
    }
}

fn listed<T: Copy>(table: &[(&str, T)], party: &Party) -> Option<T> {
    table.iter().find(|(name, _)| *name == party.name).map(|(_, value)| *value)
}

fn add_party(books: &mut Books, party: &Party, serial: u64) -> Entry {
    let id = books.new_id();
    let private = cast::PRIVATE_PERSONS.contains(&party.name);
    let iban = (party.place.country == GERMANY).then(|| invented_iban(serial));
    let mut contact = Contact {
        created: books.now(),
        updated: books.now(),
        customer_number: Some((1000 + serial).to_string()),
        category: party.category,
        status: if party.category == PROSPECT { LEAD } else { ACTIVE },
        vat_number: listed(cast::VAT_NUMBERS, party).map(Into::into),
        iban: iban.clone().filter(|_| party.category == SUPPLIER),
        ..Contact::default()
    };
    match party.name.split_once(' ').filter(|_| private) {
        Some((first, family)) => (contact.first_name, contact.family_name) = (Some(first.into()), Some(family.into())),
        None => contact.name = Some(party.name.into()),
    }
    add_terms(&mut contact, party);
    books.contacts.insert(id, contact);

    add_address(books, id, if private { PRIVATE_ADDRESS } else { WORK_ADDRESS }, party.place);
    if let Some(place) = listed(cast::DELIVERY_ADDRESSES, party) {
        add_address(books, id, DELIVERY_ADDRESS, place);
    }
    let key = if private { PRIVATE_KEY } else { WORK_KEY };
    let mut email = format!("post@{}.example", party.domain);
    add_way(books, id, "EMAIL", email.clone(), key);
    if party.place.country == GERMANY {
        // This block of numbers is reserved for fiction.
        add_way(books, id, "PHONE", format!("+49 30 23125{}", 200 + serial), key);
    }
    let billing_place = listed(cast::BILLING_ADDRESSES, party);
    if let Some(place) = billing_place {
        add_address(books, id, BILLING_ADDRESS, place);
        email = format!("rechnung@{}.example", party.domain);
        add_way(books, id, "EMAIL", email.clone(), BILLING_KEY);
    }
    Entry { id, billing_place: billing_place.unwrap_or(party.place), email, iban }
}

fn add_terms(contact: &mut Contact, party: &Party) {
    match party.name {
        cast::MUELLER => contact.description = Some("Stammkunde mit Pflegevertrag".into()),
        cast::ENGINEERS => {
            contact.time_to_pay = Some(30);
            contact.early_payment_days = Some(10);
            contact.early_payment_percent = Some(Decimal::TWO);
        }
        cast::AUTHORITY => {
            contact.time_to_pay = Some(30);
            contact.government_agency = true;
            contact.buyer_reference = Some(cast::LEITWEG_ID.into());
        }
        _ => {}
    }
}

/// Valid check digits on a bank code of zeros, which no bank has.
fn invented_iban(serial: u64) -> String {
    const COUNTRY_AS_DIGITS: u64 = 131_400;
    let account = 4_700_000 + serial * 1013;
    let check = 98 - (account * 1_000_000 + COUNTRY_AS_DIGITS) % 97;
    format!("DE{check:02}{account:018}")
}

fn add_contact_person(books: &mut Books, first_name: &str, family_name: &str, employer: &Entry) {
    let id = books.new_id();
    let contact = Contact {
        created: books.now(),
        updated: books.now(),
        first_name: Some(first_name.into()),
        family_name: Some(family_name.into()),
        category: books.contacts[&employer.id].category,
        status: ACTIVE,
        parent: Some(employer.id),
        ..Contact::default()
    };
    books.contacts.insert(id, contact);
    let at_domain = employer.email.trim_start_matches(|letter| letter != '@');
    add_way(books, id, "EMAIL", format!("{first_name}.{family_name}{at_domain}").to_lowercase(), WORK_KEY);
}

fn add_address(books: &mut Books, contact: Id, category: Id, place: Place) {
    let id = books.new_id();
    let address = Address {
        created: books.now(),
        updated: books.now(),
        contact,
        category: Some(category),
        name: None,
        street: Some(place.street.into()),
        zip: Some(place.zip.into()),
        city: Some(place.city.into()),
        country: place.country,
    };
    books.addresses.insert(id, address);
}

fn add_way(books: &mut Books, contact: Id, medium: &str, value: String, key: Id) {
    let id = books.new_id();
    let way = CommunicationWay {
        created: books.now(),
        updated: books.now(),
        contact,
        medium: medium.into(),
        value,
        key,
        main: key != BILLING_KEY,
    };
    books.communication_ways.insert(id, way);
}

fn add_part(books: &mut Books, article: &cast::Article) -> Id {
    let id = books.new_id();
    let net_price = Decimal::new(article.net_cents, 2);
    let tax_rate = if books.small_business { 0 } else { article.tax_rate }.into();
    let stock_enabled = article.unity == PIECE;
    let part = Part {
        created: books.now(),
        updated: books.now(),
        number: article.number.into(),
        name: article.name.into(),
        unity: article.unity,
        net_price,
        gross_price: cents(gross_of(net_price, tax_rate)),
        tax_rate,
        priced_gross: article.number == cast::HANDBOOK.number,
        stock: if stock_enabled { article.net_cents % 97 } else { 0 }.into(),
        stock_enabled,
        active: article.number != cast::DISCONTINUED.number,
        ..Part::default()
    };
    books.parts.insert(id, part);
    id
}

fn add_account(books: &mut Books, name: &str, account_type: AccountType, accounting_number: &str) -> Id {
    let id = books.new_id();
    let online = account_type == AccountType::Online;
    let account = CheckAccount {
        created: books.now(),
        name: name.into(),
        account_type,
        is_default: online,
        accounting_number: accounting_number.into(),
        iban: online.then(|| firm::IBAN.into()),
        bic: online.then(|| firm::BIC.into()),
    };
    books.check_accounts.insert(id, account);
    id
}

fn add_cost_centre(books: &mut Books, number: &str, name: &str) -> Id {
    let id = books.new_id();
    books.cost_centres.insert(id, CostCentre { created: books.now(), number: number.into(), name: name.into() });
    id
}
