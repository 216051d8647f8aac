//! The master data that the account starts with.

use std::collections::BTreeMap;

use rust_decimal::Decimal;

use super::articles;
use super::parties::{self, Party, Place};
use crate::practice::database::Database;
use crate::practice::database::bank::{AccountType, CheckAccount};
use crate::practice::database::kind::Kind;
use crate::practice::database::master_data::{ACTIVE, Address, CommunicationWay, Contact, LEAD, Part, Sequence};
use crate::practice::database::sums::{cents, gross_of};
use crate::practice::firm;
use crate::practice::guesses::Chart;
use crate::practice::id::Id;
use crate::practice::reference::{
    BILLING_ADDRESS, BILLING_KEY, DELIVERY_ADDRESS, GERMANY, PIECE, PRIVATE_ADDRESS, PRIVATE_KEY, PROSPECT, SUPPLIER,
    WORK_ADDRESS, WORK_KEY,
};

/// The ids that the master data got, for the scenarios to refer to.
pub struct MasterDataIds {
    pub parties: BTreeMap<&'static str, PartyEntry>,
    pub parts: BTreeMap<&'static str, Id>,
    pub bank: Id,
    pub offline_account: Id,
    pub cash_register: Id,
    pub web_cost_centre: Id,
    pub print_cost_centre: Id,
}

pub struct PartyEntry {
    pub id: Id,
    pub billing_place: Place,
    pub email: String,
    pub iban: Option<String>,
}

pub fn add_master_data(database: &mut Database) -> MasterDataIds {
    add_sequences(database);
    let parties: BTreeMap<_, _> = parties::PARTIES
        .iter()
        .zip(1..)
        .map(|(party, serial)| (party.name, add_party(database, party, serial)))
        .collect();
    for (first_name, family_name, employer) in parties::CONTACT_PERSONS {
        add_contact_person(database, first_name, family_name, &parties[employer]);
    }
    let [bank, offline_account, cash_register] = match database.guesses.chart {
        Chart::Skr03 => ["1200", "1220", "1000"],
        Chart::Skr04 => ["1800", "1820", "1600"],
    };
    MasterDataIds {
        parties,
        parts: articles::ARTICLES.iter().map(|article| (article.number, add_part(database, article))).collect(),
        bank: add_account(database, "Geschäftskonto", AccountType::Online, bank),
        offline_account: add_account(database, "Basiskonto", AccountType::Offline, offline_account),
        cash_register: add_account(database, "Kasse", AccountType::Register, cash_register),
        web_cost_centre: database.add_cost_centre("100", "Web"),
        print_cost_centre: database.add_cost_centre("200", "Druck"),
    }
}

fn add_sequences(database: &mut Database) {
    let ranges = [
        (Kind::Invoice, "RE", "RE"),
        (Kind::CreditNote, "CN", "GU"),
        (Kind::Order, "AN", "AN"),
        (Kind::Order, "AB", "AB"),
        (Kind::Order, "LI", "LI"),
    ];
    for (kind, document_type, prefix) in ranges {
        let id = database.new_id();
        database
            .sequences
            .insert(id, Sequence { kind, document_type, format: format!("{prefix}-%NUMBER"), next: 1000 });
    }
}

fn entry_for<T: Copy>(table: &[(&str, T)], party: &Party) -> Option<T> {
    table.iter().find(|(name, _)| *name == party.name).map(|(_, value)| *value)
}

fn add_party(database: &mut Database, party: &Party, serial: u64) -> PartyEntry {
    let id = database.new_id();
    let is_private = parties::PRIVATE_PERSONS.contains(&party.name);
    let iban = (party.place.country == GERMANY).then(|| invented_iban(serial));
    let mut contact = Contact {
        created: database.now(),
        updated: database.now(),
        customer_number: Some((1000 + serial).to_string()),
        category: party.category,
        status: if party.category == PROSPECT { LEAD } else { ACTIVE },
        vat_number: entry_for(parties::VAT_NUMBERS, party).map(Into::into),
        iban: if party.category == SUPPLIER { iban.clone() } else { None },
        ..Contact::default()
    };
    match party.name.split_once(' ') {
        Some((first, family)) if is_private => {
            (contact.first_name, contact.family_name) = (Some(first.into()), Some(family.into()))
        }
        _ => contact.name = Some(party.name.into()),
    }
    add_terms(&mut contact, party);
    database.contacts.insert(id, contact);

    add_address(database, id, if is_private { PRIVATE_ADDRESS } else { WORK_ADDRESS }, party.place);
    if let Some(place) = entry_for(parties::DELIVERY_ADDRESSES, party) {
        add_address(database, id, DELIVERY_ADDRESS, place);
    }
    let key = if is_private { PRIVATE_KEY } else { WORK_KEY };
    let mut email = format!("post@{}.example", party.domain);
    add_way(database, id, "EMAIL", email.clone(), key);
    if party.place.country == GERMANY {
        // This block of numbers is reserved for fiction.
        add_way(database, id, "PHONE", format!("+49 30 23125{}", 200 + serial), key);
    }
    let billing_place = entry_for(parties::BILLING_ADDRESSES, party);
    if let Some(place) = billing_place {
        add_address(database, id, BILLING_ADDRESS, place);
        email = format!("rechnung@{}.example", party.domain);
        add_way(database, id, "EMAIL", email.clone(), BILLING_KEY);
    }
    PartyEntry { id, billing_place: billing_place.unwrap_or(party.place), email, iban }
}

/// Adds numbered prospects, each with an address and an e-mail address, until there are `total` contacts.
pub fn add_prospects(database: &mut Database, total: usize) {
    for serial in database.contacts.len()..total {
        // No firm enters thousands of contacts in one second.
        database.clock.tick();
        let id = database.new_id();
        let contact = Contact {
            created: database.now(),
            updated: database.now(),
            name: Some(format!("Beispielinteressent {serial} GmbH")),
            customer_number: Some((100_000 + serial).to_string()),
            category: PROSPECT,
            status: LEAD,
            ..Contact::default()
        };
        database.contacts.insert(id, contact);
        add_address(database, id, WORK_ADDRESS, parties::PARTIES[0].place);
        add_way(database, id, "EMAIL", format!("post@interessent-{serial}.example"), WORK_KEY);
    }
}

fn add_terms(contact: &mut Contact, party: &Party) {
    match party.name {
        parties::MUELLER => contact.description = Some("Stammkunde mit Pflegevertrag".into()),
        parties::ENGINEERS => {
            contact.time_to_pay = Some(30);
            contact.early_payment_days = Some(10);
            contact.early_payment_percent = Some(Decimal::TWO);
        }
        parties::AUTHORITY => {
            contact.time_to_pay = Some(30);
            contact.government_agency = true;
            contact.buyer_reference = Some(parties::LEITWEG_ID.into());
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

fn add_contact_person(database: &mut Database, first_name: &str, family_name: &str, employer: &PartyEntry) {
    let id = database.new_id();
    let contact = Contact {
        created: database.now(),
        updated: database.now(),
        first_name: Some(first_name.into()),
        family_name: Some(family_name.into()),
        category: database.contacts[&employer.id].category,
        status: ACTIVE,
        parent: Some(employer.id),
        ..Contact::default()
    };
    database.contacts.insert(id, contact);
    let at_domain = employer.email.trim_start_matches(|letter| letter != '@');
    add_way(database, id, "EMAIL", format!("{first_name}.{family_name}{at_domain}").to_lowercase(), WORK_KEY);
}

fn add_address(database: &mut Database, contact: Id, category: Id, place: Place) {
    let id = database.new_id();
    let address = Address {
        created: database.now(),
        updated: database.now(),
        contact,
        category: Some(category),
        name: None,
        street: Some(place.street.into()),
        zip: Some(place.zip.into()),
        city: Some(place.city.into()),
        country: place.country,
    };
    database.addresses.insert(id, address);
}

fn add_way(database: &mut Database, contact: Id, medium: &str, value: String, key: Id) {
    let id = database.new_id();
    let way = CommunicationWay {
        created: database.now(),
        updated: database.now(),
        contact,
        medium: medium.into(),
        value,
        key,
        is_main: key != BILLING_KEY,
    };
    database.communication_ways.insert(id, way);
}

fn add_part(database: &mut Database, article: &articles::Article) -> Id {
    let id = database.new_id();
    let net_price = Decimal::new(article.net_cents, 2);
    let tax_rate = if database.small_business { 0 } else { article.tax_rate }.into();
    let stock_enabled = article.unity == PIECE;
    let part = Part {
        created: database.now(),
        updated: database.now(),
        number: article.number.into(),
        name: article.name.into(),
        unity: article.unity,
        net_price,
        gross_price: cents(gross_of(net_price, tax_rate)),
        tax_rate,
        is_priced_gross: article.number == articles::HANDBOOK.number,
        stock: if stock_enabled { article.net_cents % 97 } else { 0 }.into(),
        stock_enabled,
        is_active: article.number != articles::DISCONTINUED.number,
        ..Part::default()
    };
    database.parts.insert(id, part);
    id
}

fn add_account(database: &mut Database, name: &str, account_type: AccountType, accounting_number: &str) -> Id {
    let id = database.new_id();
    let is_online = account_type == AccountType::Online;
    let account = CheckAccount {
        created: database.now(),
        name: name.into(),
        account_type,
        is_default: is_online,
        accounting_number: accounting_number.into(),
        iban: is_online.then(|| firm::IBAN.into()),
        bic: is_online.then(|| firm::BIC.into()),
    };
    database.check_accounts.insert(id, account);
    id
}
