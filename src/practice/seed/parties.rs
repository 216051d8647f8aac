//! The customers and suppliers that the firm deals with. All of them are invented.

use crate::practice::id::Id;
use crate::practice::reference::{
    AUSTRIA, CUSTOMER, GERMANY, IRELAND, NETHERLANDS, PARTNER, PROSPECT, SUPPLIER, SWITZERLAND, UNITED_STATES,
};

pub const MUELLER: &str = "Müller & Söhne GmbH";
pub const BAKERY: &str = "Bäckerei Musterkorn e.K.";
pub const ENGINEERS: &str = "Beispiel Maschinenbau AG";
pub const BOOKSHOP: &str = "Buchhandlung Beispielseite";
pub const LATE_PAYING_HOTEL: &str = "Hotel Musterblick GmbH";
pub const LATE_PAYING_GYM: &str = "Fitnessstudio Beispielkraft UG";
pub const CLUB: &str = "Sportverein Musterhausen e.V.";
pub const GARDENERS: &str = "Gartenbau Beispielgrün OHG";
pub const AUTHORITY: &str = "Stadtverwaltung Musterstadt";
pub const AUSTRIAN: &str = "Alpenmuster Handels GmbH";
pub const DUTCH: &str = "Voorbeeld Media B.V.";
pub const AMERICAN: &str = "Example Outfitters Inc.";
pub const SWISS: &str = "Musterli Uhren AG";
pub const WALK_IN: &str = "Max Mustermann";
pub const AUTHOR: &str = "Berta Beispiel";
pub const PROSPECT_CAFE: &str = "Café Musterbohne";
pub const AGENT: &str = "Vertriebsbüro Beispielmann";
pub const LANDLORD: &str = "Musterhof Immobilien KG";
pub const TELECOM: &str = "Beispielfunk GmbH";
pub const STATIONER: &str = "Bürobedarf Musterklammer GmbH";
pub const PRINTER: &str = "Druckerei Beispieldruck GmbH";
pub const IRISH_SOFTWARE: &str = "Example Design Tools Ltd";
pub const US_HOSTING: &str = "Example Cloud LLC";

#[derive(Clone, Copy)]
pub struct Place {
    pub street: &'static str,
    pub zip: &'static str,
    pub city: &'static str,
    pub country: Id,
}

pub struct Party {
    pub name: &'static str,
    pub category: Id,
    /// The part of the web address before `.example`.
    pub domain: &'static str,
    pub place: Place,
}

const fn abroad(street: &'static str, zip: &'static str, city: &'static str, country: Id) -> Place {
    Place { street, zip, city, country }
}

const fn german(street: &'static str, zip: &'static str, city: &'static str) -> Place {
    abroad(street, zip, city, GERMANY)
}

const fn party(name: &'static str, category: Id, domain: &'static str, place: Place) -> Party {
    Party { name, category, domain, place }
}

#[rustfmt::skip]
pub const PARTIES: &[Party] = &[
    party(MUELLER, CUSTOMER, "mueller-soehne", german("Beispielallee 12", "12345", "Musterstadt")),
    party(BAKERY, CUSTOMER, "musterkorn", german("Mustermarkt 3", "12345", "Musterstadt")),
    party(ENGINEERS, CUSTOMER, "beispiel-maschinenbau", german("Am Musterwerk 40", "23456", "Beispielburg")),
    party(BOOKSHOP, CUSTOMER, "beispielseite", german("Beispielgasse 5", "12347", "Musterstadt")),
    party(LATE_PAYING_HOTEL, CUSTOMER, "musterblick", german("Musterufer 1", "34567", "Bad Musterbrunn")),
    party(LATE_PAYING_GYM, CUSTOMER, "beispielkraft", german("Beispielring 88", "23456", "Beispielburg")),
    party(CLUB, CUSTOMER, "sv-musterhausen", german("Am Musterplatz 2", "45678", "Musterhausen")),
    party(GARDENERS, CUSTOMER, "beispielgruen", german("Musterfeld 17", "45678", "Musterhausen")),
    party(AUTHORITY, CUSTOMER, "stadt-musterstadt", german("Musterplatz 1", "12345", "Musterstadt")),
    party(AUSTRIAN, CUSTOMER, "alpenmuster", abroad("Mustergasse 9", "1234", "Musterdorf", AUSTRIA)),
    party(DUTCH, CUSTOMER, "voorbeeld", abroad("Voorbeeldstraat 21", "1234 AB", "Voorbeeldstad", NETHERLANDS)),
    party(AMERICAN, CUSTOMER, "outfitters", abroad("100 Example Avenue", "00100", "Exampleville, NY", UNITED_STATES)),
    party(SWISS, CUSTOMER, "musterli", abroad("Musterweg 4", "9999", "Musterlingen", SWITZERLAND)),
    party(WALK_IN, CUSTOMER, "mustermann", german("Musterweg 8", "12347", "Musterstadt")),
    party(AUTHOR, CUSTOMER, "berta-beispiel", german("Beispielpfad 2a", "56789", "Beispielheim")),
    party(PROSPECT_CAFE, PROSPECT, "musterbohne", german("Mustermarkt 11", "12345", "Musterstadt")),
    party(AGENT, PARTNER, "beispielmann", german("Beispielstraße 30", "56789", "Beispielheim")),
    party(LANDLORD, SUPPLIER, "musterhof", german("Musterhof 1", "12345", "Musterstadt")),
    party(TELECOM, SUPPLIER, "beispielfunk", german("Am Beispielturm 7", "23456", "Beispielburg")),
    party(STATIONER, SUPPLIER, "musterklammer", german("Musterstraße 64", "12345", "Musterstadt")),
    party(PRINTER, SUPPLIER, "beispieldruck", german("Beispielkai 15", "45678", "Musterhausen")),
    party(IRISH_SOFTWARE, SUPPLIER, "design-tools", abroad("1 Example Quay", "X00 EX01", "Exampletown", IRELAND)),
    party(US_HOSTING, SUPPLIER, "cloud", abroad("500 Example Street", "00200", "Example City, CA", UNITED_STATES)),
];

pub const PRIVATE_PERSONS: &[&str] = &[WALK_IN, AUTHOR];

/// Each person has a first name, a family name and an employer.
pub const CONTACT_PERSONS: &[(&str, &str, &str)] =
    &[("Moritz", "Musterfreund", MUELLER), ("Paula", "Probe", ENGINEERS), ("Bernd", "Beispielrat", AUTHORITY)];

pub const BILLING_ADDRESSES: &[(&str, Place)] = &[
    (MUELLER, german("Postfach 10 20 30", "12340", "Musterstadt")),
    (ENGINEERS, german("Beispielplatz 2", "67890", "Musterfurt")),
];

pub const DELIVERY_ADDRESSES: &[(&str, Place)] =
    &[(ENGINEERS, german("Am Musterwerk 44, Tor 3", "23456", "Beispielburg"))];

pub const VAT_NUMBERS: &[(&str, &str)] = &[
    (MUELLER, "DE999999219"),
    (ENGINEERS, "DE999999227"),
    (AGENT, "DE999999235"),
    (AUSTRIAN, "ATU99999993"),
    (DUTCH, "NL000000012B01"),
    (IRISH_SOFTWARE, "IE0000001B"),
];

pub const LEITWEG_ID: &str = "00000000-MUSTER-00";
