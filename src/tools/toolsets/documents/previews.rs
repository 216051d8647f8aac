//! Documents as previews show them, in the user's language.

use super::{footprint, naming, schedule};
use crate::books::{CostCentre, Discount, Document, DocumentType, FullDocument, Position, Unit, text};
use crate::guard::{DocumentPreview, PositionPreview, Preview};
use crate::language::{Language, say};

pub fn draft_is_not_binding(language: Language) -> String {
    say!(
        language,
        "A draft rules nothing out: it is not binding, and can be changed or deleted.",
        "Ein Entwurf schließt nichts aus: Er ist unverbindlich und lässt sich ändern oder löschen.",
    )
}

pub fn stays_a_draft(language: Language) -> String {
    say!(
        language,
        "The draft's earlier values are overwritten. It stays a draft.",
        "Die bisherigen Werte des Entwurfs werden überschrieben. Er bleibt ein Entwurf."
    )
}

/// Adds the document that a step is about, whose party and amount are then those of the step.
pub fn add_main_document(preview: &mut Preview, document: &Document, shown: DocumentPreview) {
    let amount = (!document.awaits_conversion()).then(|| footprint::relevant_amount(document));
    preview.set_parties_and_amount(&document.party.name, amount);
    preview.add_document(shown);
}

/// Adds the document that a step is about, with all its contents.
pub fn add_contents(preview: &mut Preview, language: Language, contents: &FullDocument) {
    add_main_document(preview, &contents.document, of_contents(language, contents));
}

/// Shows the customer or supplier, the number, the date and the total.
pub fn of_head(language: Language, document: &Document) -> DocumentPreview {
    let mut shown = DocumentPreview::named(naming::for_user(language, document));
    let party = if document.r#type == DocumentType::Expense {
        language.pick("Supplier", "Lieferant")
    } else {
        language.pick("Customer", "Kunde")
    };
    let head = &mut shown.head;
    head.add_optional(party, document.party.name.as_ref());
    head.add_optional(language.pick("Address", "Anschrift"), document.address.as_ref());
    head.add_optional(language.pick("Number", "Nummer"), document.number.as_ref());
    match &document.recurrence {
        Some(recurrence) => schedule::add_facts(head, language, recurrence),
        None => head.add_optional(language.pick("Date", "Datum"), document.day.map(|day| language.day(day))),
    }
    head.add_optional(
        language.pick("Reminder level", "Mahnstufe"),
        document.reminder_level.map(|level| level.to_string()),
    );
    head.add(language.pick("Total", "Gesamtbetrag"), total_text(language, document));
    if !document.billed_before.is_zero() {
        let (billed, rest) = (document.billed_before, document.sums.gross - document.billed_before);
        head.add(language.pick("Billed by advances", "Mit Abschlägen berechnet"), language.money(billed));
        head.add(language.pick("Total less advances", "Betrag ohne Abschläge"), language.money(rest));
    }
    shown
}

fn total_text(language: Language, document: &Document) -> String {
    if document.r#type == DocumentType::Reminder {
        return language.money(footprint::relevant_amount(document));
    }
    let sums = document.sums_in_own_currency();
    let [gross, net, tax] = [sums.gross, sums.net, sums.tax].map(|sum| language.money(sum));
    let in_own_currency = say!(language, "{gross} ({net} net + {tax} VAT)", "{gross} ({net} netto + {tax} USt.)");
    let euros = if document.awaits_conversion() {
        say!(language, "converted at sevDesk's rate for that day", "umgerechnet zum Tageskurs von sevDesk")
    } else {
        language.money(document.sums.gross)
    };
    if document.foreign.is_some() {
        say!(language, "{in_own_currency}\nIn the books: {euros}", "{in_own_currency}\nIn der Buchhaltung: {euros}")
    } else {
        in_own_currency
    }
}

/// Shows the head, every position and every printed text.
pub fn of_contents(language: Language, contents: &FullDocument) -> DocumentPreview {
    let document = &contents.document;
    let mut shown = of_head(language, document);
    shown.positions = contents.positions.iter().map(|position| of_position(language, contents, position)).collect();
    let terms = &mut shown.terms;
    for (discount, counts) in contents.discounts_counted() {
        let label = match (discount.is_surcharge, counts) {
            (false, true) => language.pick("Discount", "Rabatt"),
            (true, true) => language.pick("Surcharge", "Aufschlag"),
            (false, false) => language.pick("Discount, not in the total", "Rabatt, nicht eingerechnet"),
            (true, false) => language.pick("Surcharge, not in the total", "Aufschlag, nicht eingerechnet"),
        };
        terms.add(label, discount_text(language, document, discount));
    }
    if document.recurrence.is_some() {
        let term = document.days_to_pay().map(|days| say!(language, "{days} days", "{days} Tage"));
        terms.add_optional(language.pick("Time to pay", "Zahlungsziel"), term);
    } else {
        let service = language.days(document.service_from, document.service_until);
        terms.add_optional(language.pick("Service date", "Leistungsdatum"), service);
    }
    if document.is_claim() {
        terms.add_optional(language.pick("Due", "Fällig am"), document.due.map(|day| language.day(day)));
    }
    let skonto = document.skonto.map(|skonto| {
        let (percent, days) = (language.percent(skonto.percent), skonto.days);
        say!(language, "{percent} within {days} days", "{percent} innerhalb von {days} Tagen")
    });
    terms.add_optional(language.pick("Early-payment discount", "Skonto"), skonto);
    terms.add_optional("IBAN", document.iban.as_ref());
    terms.add_optional(
        language.pick("Cost centre", "Kostenstelle"),
        document.cost_centre.as_ref().map(CostCentre::label),
    );
    terms.add_optional(
        language.pick("Tax rule", "Steuerregel"),
        document.tax_rule.map(|rule| language.pick(rule.english(), rule.german())),
    );
    for (english, german, printed) in [
        ("Taxed in", "Besteuert in", &document.delivery_country),
        ("Tax note", "Steuerhinweis", &document.tax_text),
        ("Subject", "Betreff", &document.header),
        ("Reference", "Referenz", &document.reference_text),
        ("Leitweg-ID of the contact", "Leitweg-ID des Kontakts", &document.buyer_reference),
        ("Opening text", "Kopftext", &document.head_text),
        ("Closing text", "Fußtext", &document.foot_text),
        ("Payment terms", "Zahlungsbedingungen", &document.payment_terms),
        ("Delivery terms", "Lieferbedingungen", &document.delivery_terms),
    ] {
        terms.add_optional(language.pick(english, german), printed.as_ref());
    }
    shown
}

fn of_position(language: Language, contents: &FullDocument, position: &Position) -> PositionPreview {
    let document = &contents.document;
    let price = |amount| language.price(amount, document.currency());
    let sums = contents.sums_in_own_currency(position);
    let sum = if document.prices_are_net { sums.net } else { sums.gross };
    let calculation = position.quantity.zip(position.price).map(|(quantity, unit_price)| {
        let unit = Unit::find(&contents.units, position.unit_id)
            .map(|unit| format!(" {}", text::one_line(&unit.name, 20)))
            .unwrap_or_default();
        let discount =
            position.discount_percent.map(|percent| language.percent(percent)).or(position.discount_amount.map(price));
        let discount = discount.map(|discount| format!(" − {discount}")).unwrap_or_default();
        format!("{}{} × {}{discount}", language.number(quantity), unit.trim_end(), price(unit_price))
    });
    let (rate, optional) = (language.percent(position.tax_rate), if position.optional { " (optional)" } else { "" });
    PositionPreview {
        name: text::one_line(position.name.as_deref().unwrap_or(language.pick("(no name)", "(ohne Namen)")), 1000),
        text: position.text.as_deref().map(text::strip_hidden),
        calculation,
        sum: format!("{} {}", language.money(sum), price_basis(language, document)),
        vat: say!(language, "{rate} VAT{optional}", "{rate} USt.{optional}"),
        account: position.account.as_ref().map(|account| text::one_line(&account.label(), 200)),
    }
}

fn price_basis(language: Language, document: &Document) -> &'static str {
    if document.prices_are_net { language.pick("net", "netto") } else { language.pick("gross", "brutto") }
}

fn discount_text(language: Language, document: &Document, discount: &Discount) -> String {
    let value = if discount.is_percentage {
        language.percent(discount.value)
    } else {
        format!("{} {}", language.price(discount.value, document.currency()), price_basis(language, document))
    };
    [Some(value), discount.text.clone()].into_iter().flatten().collect::<Vec<_>>().join("\n")
}
