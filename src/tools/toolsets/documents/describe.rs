//! Documents as previews show them, in the user's language.

use super::view::FullDocument;
use crate::books::sales::lifecycle::{self, Correction};
use crate::books::sales::orders::OrderRefusal;
use crate::books::{Discount, Document, DocumentKind, DocumentType, Money, Position, Status, Unit, text};
use crate::error::Error;
use crate::guard::{Footprint, Preview, ReceiptLoader};
use crate::language::{Language, say};
use crate::sevdesk::Reader;

pub const RULE_ALLOWS_NO_ADVANCES: &str =
    "sevDesk allows advance and partial invoices only under the tax rules 1 and 11.";

pub fn noun(language: Language, r#type: DocumentType) -> &'static str {
    let (english, german) = match r#type {
        DocumentType::Invoice => ("invoice", "Rechnung"),
        DocumentType::Partial => ("partial invoice", "Teilrechnung"),
        DocumentType::Advance => ("advance invoice", "Abschlagsrechnung"),
        DocumentType::Final => ("final invoice", "Endrechnung"),
        DocumentType::Cancellation => ("cancellation invoice", "Stornorechnung"),
        DocumentType::Reminder => ("reminder", "Mahnung"),
        DocumentType::Template => ("template", "Vorlage"),
        DocumentType::CreditNote | DocumentType::Commission => ("credit note", "Gutschrift"),
        DocumentType::Offer => ("offer", "Angebot"),
        DocumentType::Confirmation => ("order confirmation", "Auftragsbestätigung"),
        DocumentType::DeliveryNote => ("delivery note", "Lieferschein"),
        DocumentType::Expense => ("expense voucher", "Ausgabebeleg"),
        DocumentType::Revenue => ("revenue voucher", "Einnahmebeleg"),
        DocumentType::Unknown => ("document", "Dokument"),
    };
    language.pick(english, german)
}

/// A number is text from outside, so only a plain code may stand in a sentence of ours.
fn plain_number(document: &Document) -> Option<&str> {
    let is_plain =
        |number: &&str| number.len() <= 24 && number.chars().all(|c| c.is_ascii_alphanumeric() || "-/._".contains(c));
    document.number.as_deref().filter(is_plain)
}

/// For the user: "invoice RE-1042", or "invoice draft" while it has no number.
pub fn name(language: Language, document: &Document) -> String {
    let noun = noun(language, document.r#type);
    match plain_number(document) {
        Some(number) => format!("{noun} {number}"),
        None if document.status == Status::Draft => say!(language, "{noun} draft", "{noun} (Entwurf)"),
        None => noun.to_owned(),
    }
}

/// For the model: "invoice RE-1042", or "invoice with the id 7".
pub fn called(document: &Document) -> String {
    let noun = noun(Language::English, document.r#type);
    plain_number(document)
        .map_or_else(|| format!("{noun} with the id {}", document.id), |number| format!("{noun} {number}"))
}

/// `advice` names the right step.
pub fn refusal(document: &Document, advice: &str) -> Error {
    Error::validation(format!("The {} is {}. {advice}", called(document), document.status.description()))
}

/// The right step for a wrong document in this state.
pub fn way_to_correct(document: &Document) -> String {
    let tool = |verb| tool_for(document.kind, verb);
    match lifecycle::correction(document) {
        Correction::ManageTemplateInSevdesk => "It is a recurring template, which the user manages in sevDesk.".into(),
        Correction::EditOrDelete => {
            format!("Edit it with {}, or delete it with {}.", tool("update_draft"), tool("delete_draft"))
        }
        Correction::CorrectItsInvoice => "It is a reminder: work on its invoice instead.".into(),
        Correction::WriteNewInvoice => "It stays as it is; write a new invoice if one is needed.".into(),
        Correction::RejectAndWriteNew => {
            "Write a new one, and mark this one as rejected with sevdesk_order_set_status.".into()
        }
        Correction::Cancel => "Cancel it with sevdesk_invoice_cancel, and write a new one.".into(),
        Correction::TakePaymentsBackAndCancel => {
            "Take its payments back with sevdesk_invoice_reset, then cancel it with sevdesk_invoice_cancel.".into()
        }
        Correction::Credit => "Correct it by a credit note, with sevdesk_credit_note_create_from_invoice.".into(),
        Correction::OffsetByNewDocument => "It is locked; a new invoice or voucher must offset it.".into(),
        Correction::ResetToDraft => format!("Take it back to a draft with {}.", tool("reset")),
    }
}

pub fn order_refusal(order: &Document, reason: OrderRefusal) -> Error {
    let advice = match reason {
        OrderRefusal::IsDraft => "Finalize it first, with sevdesk_order_finalize.",
        OrderRefusal::IsRejected => {
            "If the customer has changed their mind, set it to accepted with sevdesk_order_set_status."
        }
        OrderRefusal::HasThatStatus => "There is nothing to do.",
        OrderRefusal::IsInvoiced => "Its status follows its invoices now.",
    };
    refusal(order, advice)
}

/// The name of the tool that does `verb` to this kind of document.
pub fn tool_for(kind: DocumentKind, verb: &str) -> String {
    format!("sevdesk_{}_{verb}", kind.noun().replace(' ', "_"))
}

/// For a change to the document itself, on its own day.
pub fn footprint(document: &Document) -> Footprint {
    Footprint {
        records: vec![document.reference()],
        amount: Some(amount(document)),
        days: document.day.into_iter().collect(),
        ..Footprint::default()
    }
}

/// A reminder's own sums are zero, and so are those of a voucher that is yet to be converted.
pub fn amount(document: &Document) -> Money {
    if document.awaits_conversion() {
        return document.sums_in_own_currency().gross;
    }
    document.reminder_total.filter(|_| document.r#type == DocumentType::Reminder).unwrap_or(document.sums.gross)
}

pub fn stays_a_draft(language: Language) -> String {
    say!(
        language,
        "The draft's earlier values are overwritten. It stays a draft.",
        "Die bisherigen Werte des Entwurfs werden überschrieben. Er bleibt ein Entwurf."
    )
}

/// Lets the page show a voucher's receipt.
pub fn receipt(preview: &mut Preview, sevdesk: &Reader, document: &Document) {
    let (sevdesk, kind, id) = (sevdesk.without_cache(), document.kind, document.id);
    preview.receipts.extend((kind == DocumentKind::Voucher && document.has_file).then(|| {
        ReceiptLoader::new(move || {
            let sevdesk = sevdesk.clone();
            async move { Ok(sevdesk.document_file(kind, id).await?.1) }
        })
    }));
}

/// Who, when and how much.
pub fn head(preview: &mut Preview, language: Language, document: &Document) {
    preview.set_party_and_amount(
        document.party.name.as_deref(),
        (!document.awaits_conversion()).then(|| amount(document)),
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
    preview.fact(language.pick("Total", "Gesamtbetrag"), total(language, document));
    if !document.billed_before.is_zero() {
        let (billed, rest) = (document.billed_before, document.sums.gross - document.billed_before);
        preview.fact(language.pick("Billed by advances", "Mit Abschlägen berechnet"), language.euros(billed));
        preview.fact(language.pick("Total less advances", "Betrag ohne Abschläge"), language.euros(rest));
    }
}

fn total(language: Language, document: &Document) -> String {
    if document.r#type == DocumentType::Reminder {
        return language.euros(amount(document));
    }
    let (currency, sums) =
        document.foreign.as_ref().map_or(("EUR", document.sums), |foreign| (&foreign.currency, foreign.sums));
    let [gross, net, tax] = [sums.gross, sums.net, sums.tax].map(|sum| language.price(sum.decimal(), currency));
    let own = say!(language, "{gross} ({net} net + {tax} VAT)", "{gross} ({net} netto + {tax} USt.)");
    let euros = match document.awaits_conversion() {
        true => say!(language, "converted at sevDesk's rate for that day", "umgerechnet zum Tageskurs von sevDesk"),
        false => language.euros(document.sums.gross),
    };
    if document.foreign.is_some() {
        say!(language, "{own}\nIn the books: {euros}", "{own}\nIn der Buchhaltung: {euros}")
    } else {
        own
    }
}

/// The head, every position and every printed text.
pub fn contents(preview: &mut Preview, language: Language, contents: &FullDocument) {
    let document = &contents.document;
    head(preview, language, document);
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
    preview.optional_fact(
        language.pick("Due", "Fällig am"),
        document.due.filter(|_| document.is_claim()).map(|day| language.day(day)),
    );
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

/// For a read-back whose totals are not the approved ones.
pub fn changed_totals(approved: &Document, now: &Document) -> Option<String> {
    let (before, after) = (approved.sums, now.sums);
    (before != after).then(|| {
        format!(
            "sevDesk's totals (net {}, gross {}) differ from the preview's (net {}, gross {}). Tell the user.",
            after.net, after.gross, before.net, before.gross
        )
    })
}
