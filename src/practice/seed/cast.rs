//! Everyone the firm deals with, and what it sells. All of it is invented.

use crate::practice::books::Id;
use crate::practice::reference::{
    AUSTRIA, CUSTOMER, DAY, FLAT_RATE, GERMANY, HOUR, IRELAND, KILOMETRE, NETHERLANDS, PARTNER, PIECE, PROSPECT,
    SUPPLIER, SWITZERLAND, UNITED_STATES,
};

pub const MUELLER: &str = "Müller & Söhne GmbH";
pub const BAKERY: &str = "Bäckerei Musterkorn e.K.";
pub const ENGINEERS: &str = "Beispiel Maschinenbau AG";
pub const BOOKSHOP: &str = "Buchhandlung Beispielseite";
pub const SLOW_HOTEL: &str = "Hotel Musterblick GmbH";
pub const SLOW_GYM: &str = "Fitnessstudio Beispielkraft UG";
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
    party(SLOW_HOTEL, CUSTOMER, "musterblick", german("Musterufer 1", "34567", "Bad Musterbrunn")),
    party(SLOW_GYM, CUSTOMER, "beispielkraft", german("Beispielring 88", "23456", "Beispielburg")),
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

/// First name, family name and employer.
pub const CONTACT_PERSONS: &[(&str, &str, &str)] =
    &[("Moritz", "Musterfreund", MUELLER), ("Paula", "Probe", ENGINEERS), ("Bernd", "Beispielrat", AUTHORITY)];

pub const BILLING_ADDRESSES: &[(&str, Place)] = &[
    (MUELLER, german("Postfach 10 20 30", "12340", "Musterstadt")),
    (ENGINEERS, german("Beispielplatz 2", "67890", "Musterfurt")),
];

pub const DELIVERY_ADDRESSES: &[(&str, Place)] =
    &[(ENGINEERS, german("Am Musterwerk 44, Tor 3", "23456", "Beispielburg"))];

pub const VAT_NUMBERS: &[(&str, &str)] = &[
    (MUELLER, "DE000000201"),
    (ENGINEERS, "DE000000202"),
    (AGENT, "DE000000203"),
    (AUSTRIAN, "ATU00000001"),
    (DUTCH, "NL000000001B01"),
    (IRISH_SOFTWARE, "IE0000001X"),
];

pub const LEITWEG_ID: &str = "00000000-MUSTER-00";

#[derive(Clone, Copy)]
pub struct Article {
    pub number: &'static str,
    pub name: &'static str,
    pub unity: Id,
    pub net_cents: i64,
    pub tax_rate: u8,
}

const fn article(number: &'static str, name: &'static str, unity: Id, net_cents: i64, tax_rate: u8) -> Article {
    Article { number, name, unity, net_cents, tax_rate }
}

pub const DESIGN: Article = article("L-100", "Grafikdesign", HOUR, 8500, 19);
pub const WEB: Article = article("L-110", "Webentwicklung", HOUR, 9500, 19);
pub const MAINTENANCE: Article = article("L-120", "Website-Pflege", FLAT_RATE, 24900, 19);
pub const WORKSHOP: Article = article("L-130", "Workshop", DAY, 89000, 19);
pub const MILEAGE: Article = article("L-140", "Anfahrt", KILOMETRE, 45, 19);
pub const FLYERS: Article = article("W-200", "Flyer, 500 Stück", PIECE, 7990, 19);
pub const POSTER: Article = article("W-210", "Plakat A1", PIECE, 1250, 19);
pub const HANDBOOK: Article = article("W-220", "Handbuch Gestaltung", PIECE, 2794, 7);
pub const BROCHURE: Article = article("W-230", "Broschüre, 24 Seiten", PIECE, 335, 7);
pub const DISCONTINUED: Article = article("W-290", "Wandkalender", PIECE, 1590, 19);

pub const ARTICLES: &[Article] =
    &[DESIGN, WEB, MAINTENANCE, WORKSHOP, MILEAGE, FLYERS, POSTER, HANDBOOK, BROCHURE, DISCONTINUED];
