//! Documents as previews show them, in the user's language.

use super::footprint;
use crate::books::{Discount, Document, DocumentKind, DocumentType, FullDocument, Position, Unit, text};
use crate::guard::{Preview, ReceiptLoader};
use crate::language::{Language, say};
use crate::sevdesk::Reader;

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

/// Lets the approval page load and show a voucher's receipt file.
pub fn add_receipt(preview: &mut Preview, sevdesk: &Reader, document: &Document) {
    let (sevdesk, kind, id) = (sevdesk.without_cache(), document.kind, document.id);
    if kind == DocumentKind::Voucher && document.has_file {
        preview.receipts.push(ReceiptLoader::new(move || {
            let sevdesk = sevdesk.clone();
            async move { Ok(sevdesk.document_file(kind, id).await?.1) }
        }));
    }
}

/// Adds the customer or supplier, the number, the date and the total.
pub fn add_header(preview: &mut Preview, language: Language, document: &Document) {
    preview.set_party_and_amount(
        document.party.name.as_deref(),
        (!document.awaits_conversion()).then(|| footprint::relevant_amount(document)),
    );
    let party = if document.r#type == DocumentType::Expense {
        language.pick("Supplier", "Lieferant")
    } else {
        language.pick("Customer", "Kunde")
    };
    preview.optional_fact(party, document.party.name.as_ref());
    preview.optional_fact(language.pick("Address", "Anschrift"), document.address.as_ref());
    preview.optional_fact(language.pick("Number", "Nummer"), document.number.as_ref());
    preview.optional_fact(language.pick("Date", "Datum"), document.day.map(|day| language.day(day)));
    preview.fact(language.pick("Total", "Gesamtbetrag"), total_text(language, document));
    if !document.billed_before.is_zero() {
        let (billed, rest) = (document.billed_before, document.sums.gross - document.billed_before);
        preview.fact(language.pick("Billed by advances", "Mit Abschlägen berechnet"), language.euros(billed));
        preview.fact(language.pick("Total less advances", "Betrag ohne Abschläge"), language.euros(rest));
    }
}

fn total_text(language: Language, document: &Document) -> String {
    if document.r#type == DocumentType::Reminder {
        return language.euros(footprint::relevant_amount(document));
    }
    let (currency, sums) =
        document.foreign.as_ref().map_or(("EUR", document.sums), |foreign| (&foreign.currency, foreign.sums));
    let [gross, net, tax] = [sums.gross, sums.net, sums.tax].map(|sum| language.price(sum.decimal(), currency));
    let in_own_currency = say!(language, "{gross} ({net} net + {tax} VAT)", "{gross} ({net} netto + {tax} USt.)");
    let euros = if document.awaits_conversion() {
        say!(language, "converted at sevDesk's rate for that day", "umgerechnet zum Tageskurs von sevDesk")
    } else {
        language.euros(document.sums.gross)
    };
    if document.foreign.is_some() {
        say!(language, "{in_own_currency}\nIn the books: {euros}", "{in_own_currency}\nIn der Buchhaltung: {euros}")
    } else {
        in_own_currency
    }
}

/// Adds the header, every position and every printed text.
pub fn add_contents(preview: &mut Preview, language: Language, contents: &FullDocument) {
    let document = &contents.document;
    add_header(preview, language, document);
    for (number, position) in (1..).zip(&contents.positions) {
        preview.fact(format!("Position {number}"), position_text(language, contents, position));
    }
    for (discount, counts) in contents.discounts_counted() {
        let label = match (discount.is_surcharge, counts) {
            (false, true) => language.pick("Discount", "Rabatt"),
            (true, true) => language.pick("Surcharge", "Aufschlag"),
            (false, false) => language.pick("Discount, not in the total", "Rabatt, nicht eingerechnet"),
            (true, false) => language.pick("Surcharge, not in the total", "Aufschlag, nicht eingerechnet"),
        };
        preview.fact(label, discount_text(language, document, discount));
    }
    let service = [document.service_from, document.service_until]
        .into_iter()
        .flatten()
        .map(|day| language.day(day))
        .collect::<Vec<_>>();
    preview.optional_fact(
        language.pick("Service date", "Leistungsdatum"),
        (!service.is_empty()).then(|| service.join(" – ")),
    );
    if document.is_claim() {
        preview.optional_fact(language.pick("Due", "Fällig am"), document.due.map(|day| language.day(day)));
    }
    let skonto = document.skonto.map(|skonto| {
        let (percent, days) = (language.percent(skonto.percent), skonto.days);
        say!(language, "{percent} within {days} days", "{percent} innerhalb von {days} Tagen")
    });
    preview.optional_fact(language.pick("Early-payment discount", "Skonto"), skonto);
    preview.optional_fact(
        language.pick("Tax rule", "Steuerregel"),
        document.tax_rule.map(|rule| language.pick(rule.english(), rule.german())),
    );
    for (english, german, printed) in [
        ("Tax note", "Steuerhinweis", &document.tax_text),
        ("Subject", "Betreff", &document.header),
        ("Reference", "Referenz", &document.reference_text),
        ("Leitweg-ID of the contact", "Leitweg-ID des Kontakts", &document.buyer_reference),
        ("Opening text", "Kopftext", &document.head_text),
        ("Closing text", "Fußtext", &document.foot_text),
        ("Payment terms", "Zahlungsbedingungen", &document.payment_terms),
        ("Delivery terms", "Lieferbedingungen", &document.delivery_terms),
    ] {
        preview.optional_fact(language.pick(english, german), printed.as_ref());
    }
}

fn position_text(language: Language, contents: &FullDocument, position: &Position) -> String {
    let document = &contents.document;
    let sums = if document.foreign.is_some() { position.foreign_sums } else { position.sums };
    let sum = if document.prices_are_net { sums.net } else { sums.gross };
    let basis = price_basis(language, document);
    let mut figures = String::new();
    if let (Some(quantity), Some(price)) = (position.quantity, position.price) {
        let unit = Unit::find(&contents.units, position.unit_id)
            .map(|unit| format!(" {}", text::one_line(&unit.name, 20)))
            .unwrap_or_default();
        let discount = position
            .discount_percent
            .map(|percent| language.percent(percent))
            .or(position.discount_amount.map(|amount| language.price(amount, document.currency())));
        let discount = discount.map(|discount| format!(" − {discount}")).unwrap_or_default();
        figures = format!(
            "{}{} × {}{discount} = ",
            language.number(quantity),
            unit.trim_end(),
            language.price(price, document.currency())
        );
    }
    let (sum, rate) = (language.price(sum.decimal(), document.currency()), language.percent(position.tax_rate));
    figures += &say!(language, "{sum} {basis}, {rate} VAT", "{sum} {basis}, {rate} USt.");
    if position.optional {
        figures += " (optional)";
    }
    // The figures are always the second line, so that no name or text can pass for them.
    let name = text::one_line(position.name.as_deref().unwrap_or(language.pick("(no name)", "(ohne Namen)")), 1000);
    let account = position.account.as_ref().map(|account| account.label());
    [Some(&name), Some(&figures), position.text.as_ref(), account.as_ref()]
        .into_iter()
        .flatten()
        .cloned()
        .collect::<Vec<_>>()
        .join("\n")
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
