//! A small cut of the SKR04 chart of accounts.
//!
//! An account's id is not its number. Only the ids 2578, 4266 and 4285 are confirmed; the others
//! are made up in the same range.

use super::tax_rules::{self, Side, TaxRule};
use crate::practice::books::Id;
use crate::practice::error::{Refusal, Result};

pub const VAT_PREPAYMENTS: Id = 3390;
pub const COMMISSION_INCOME: Id = 3680;
pub const GOODS_FOR_RESALE: Id = 3900;
pub const SUBCONTRACTING: Id = 4010;
pub const MINOR_ASSETS: Id = 4120;
pub const RENT: Id = 4140;
pub const INSURANCE: Id = 4170;
pub const ADVERTISING: Id = 4215;
pub const TRAVEL: Id = 4240;
pub const POSTAGE: Id = 4263;
pub const TELEPHONE: Id = 4264;
pub const INTERNET: Id = 4265;
pub const OFFICE_SUPPLIES: Id = 4266;
pub const LITERATURE: Id = 4267;
pub const SOFTWARE: Id = 4277;
pub const BANK_FEES: Id = 4285;

pub struct Account {
    pub id: Id,
    pub number: &'static str,
    pub number_skr03: &'static str,
    pub name: &'static str,
    pub description: &'static str,
    pub rules: &'static [Id],
}

const SERVICES: &[Id] = &[9, 10, 12, 13, 14];
const GOODS: &[Id] = &[8, 9, 10, 13];
const DOMESTIC_COSTS: &[Id] = &[9, 10];
const PAYROLL: &[Id] = &[9, 10, 16];

const fn account(
    id: Id,
    number: &'static str,
    number_skr03: &'static str,
    rules: &'static [Id],
    name: &'static str,
    description: &'static str,
) -> Account {
    Account { id, number, number_skr03, name, description, rules }
}

#[rustfmt::skip]
pub const ACCOUNTS: &[Account] = &[
    account(2310, "0135", "0027", SERVICES, "EDV-Software", "Gekaufte Software, die abgeschrieben wird"),
    account(2360, "0520", "0320", GOODS, "Pkw", "Fahrzeuge im Betriebsvermögen"),
    account(2375, "0650", "0420", GOODS, "Büroeinrichtung", "z.B. Schreibtische und Regale"),
    account(2380, "0690", "0490", GOODS, "Sonstige Betriebs- und Geschäftsausstattung", "z.B. Computer und Plotter"),
    account(2578, "1370", "1590", &[16, 22], "Durchlaufende Posten", "Beträge, die nur weitergereicht werden"),
    account(2610, "1433", "1588", DOMESTIC_COSTS, "Entstandene Einfuhrumsatzsteuer", "An den Zoll gezahlte Umsatzsteuer"),
    account(2625, "1460", "1360", &[16, 22], "Geldtransit", "Umbuchungen zwischen eigenen Konten"),
    account(2750, "2100", "1800", &[16], "Privatentnahmen allgemein", "Geld, das privat entnommen wird"),
    account(2755, "2150", "1810", &[15], "Privatsteuern", "z.B. Einkommensteuer"),
    account(2760, "2180", "1890", &[22], "Privateinlagen", "Privates Geld für den Betrieb"),
    account(3350, "3730", "1741", &[15], "Verbindlichkeiten aus Lohn- und Kirchensteuer", "Abgeführte Lohnsteuer"),
    account(VAT_PREPAYMENTS, "3820", "1780", &[15], "Umsatzsteuer-Vorauszahlungen", "Zahlungen zur Voranmeldung"),
    account(3398, "3841", "1790", &[15], "Umsatzsteuer Vorjahr", "Nachzahlung oder Erstattung"),
    account(3580, "4100", "8100", &[4], "Steuerfreie Umsätze § 4 Nr. 8 ff. UStG", "Umsätze ohne Umsatzsteuer"),
    account(3586, "4120", "8120", &[2], "Steuerfreie Umsätze § 4 Nr. 1a UStG", "Lieferungen in Drittländer"),
    account(3587, "4125", "8125", &[3], "Steuerfreie innergemeinschaftliche Lieferungen", "Waren an Unternehmen in der EU"),
    account(3600, "4185", "8195", &[11], "Erlöse als Kleinunternehmer", "Umsätze nach § 19 UStG"),
    account(3610, "4300", "8300", &[1], "Erlöse 7 % USt", "Umsätze zum ermäßigten Satz"),
    account(3631, "4400", "8400", &[1], "Erlöse 19 % USt", "Umsätze zum Regelsatz"),
    account(COMMISSION_INCOME, "4560", "8510", &[1, 5, 11, 17], "Provisionsumsätze", "z.B. Vermittlung und Empfehlungen"),
    account(3760, "4845", "8820", &[1, 11], "Erlöse aus Verkäufen Sachanlagevermögen", "z.B. Verkauf eines Firmenwagens"),
    account(GOODS_FOR_RESALE, "5200", "3200", GOODS, "Wareneingang", "Waren für den Weiterverkauf"),
    account(SUBCONTRACTING, "5900", "3100", SERVICES, "Fremdleistungen", "z.B. Druckereien und freie Mitarbeit"),
    account(4040, "6010", "4110", PAYROLL, "Löhne", "Löhne der Beschäftigten"),
    account(4042, "6020", "4120", PAYROLL, "Gehälter", "Gehälter der Angestellten"),
    account(4070, "6110", "4130", PAYROLL, "Gesetzliche soziale Aufwendungen", "Beiträge zur Sozialversicherung"),
    account(MINOR_ASSETS, "6260", "4855", GOODS, "Sofortabschreibung geringwertiger Wirtschaftsgüter", "z.B. Bildschirme und Bürostühle"),
    account(4135, "6300", "4900", SERVICES, "Sonstige betriebliche Aufwendungen", "Was in kein anderes Konto passt"),
    account(RENT, "6310", "4210", DOMESTIC_COSTS, "Miete (unbewegliche Wirtschaftsgüter)", "z.B. Büro und Lager"),
    account(4148, "6325", "4240", DOMESTIC_COSTS, "Gas, Strom, Wasser", "Nebenkosten der Geschäftsräume"),
    account(INSURANCE, "6400", "4360", DOMESTIC_COSTS, "Versicherungen", "z.B. Betriebshaftpflicht"),
    account(4195, "6530", "4530", DOMESTIC_COSTS, "Laufende Fahrzeug-Betriebskosten", "z.B. Tanken und Autowäsche"),
    account(ADVERTISING, "6600", "4600", SERVICES, "Werbekosten", "z.B. Anzeigen und Flyer"),
    account(4228, "6640", "4650", DOMESTIC_COSTS, "Bewirtungskosten", "Geschäftsessen mit Kunden"),
    account(TRAVEL, "6673", "4673", DOMESTIC_COSTS, "Reisekosten Unternehmer Fahrtkosten", "z.B. Bahn und Taxi"),
    account(POSTAGE, "6800", "4910", DOMESTIC_COSTS, "Porto", "z.B. Briefmarken und Pakete"),
    account(TELEPHONE, "6805", "4920", SERVICES, "Telefon", "Festnetz und Mobilfunk"),
    account(INTERNET, "6810", "4925", SERVICES, "Internetkosten", "z.B. Anschluss und Hosting"),
    account(OFFICE_SUPPLIES, "6815", "4930", GOODS, "Bürobedarf", "z.B. Papier, Stifte und Blöcke"),
    account(LITERATURE, "6820", "4940", GOODS, "Zeitschriften, Bücher", "Fachliteratur"),
    account(4272, "6825", "4950", SERVICES, "Rechts- und Beratungskosten", "z.B. Anwalt und Steuerberatung"),
    account(SOFTWARE, "6837", "4964", SERVICES, "Lizenzen und Konzessionen", "z.B. Software im Abonnement"),
    account(BANK_FEES, "6855", "4970", SERVICES, "Nebenkosten des Geldverkehrs", "z.B. Kontogebühren"),
    account(4390, "7300", "2100", DOMESTIC_COSTS, "Zinsen und ähnliche Aufwendungen", "z.B. Zinsen für Kredite"),
    account(4450, "7610", "4320", &[15], "Gewerbesteuer", "Vorauszahlungen und Nachzahlungen"),
];

pub fn find(id: Id) -> Result<&'static Account> {
    ACCOUNTS.iter().find(|account| account.id == id).ok_or_else(|| Refusal::not_found("AccountDatev", id))
}

impl Account {
    pub fn tax_rules(&self) -> impl Iterator<Item = &'static TaxRule> {
        tax_rules::TAX_RULES.iter().filter(|rule| self.rules.contains(&rule.id))
    }

    pub fn holds_fixed_assets(&self) -> bool {
        self.number.starts_with('0')
    }

    pub fn serves(&self, side: Side) -> bool {
        self.tax_rules().any(|rule| rule.suits_side(side))
    }
}
