//! Compares two states of a sales draft, to show what a write changes and to check that it did.

use super::e_invoice;
use crate::books::draft::SalesDraft;
use crate::books::{Document, DocumentKind, FullDocument, Position, PrintLanguage};
use crate::error::Result;
use crate::guard::{AppliedChange, RemainingWork};
use crate::language::Language;
use crate::sevdesk::{Reader, unless_failed};
use crate::tools::framework::field_list::about_unsaved_changes;
use crate::tools::toolsets::documents::advice::{self, Verb};
use crate::tools::toolsets::documents::read_back;
use crate::tools::toolsets::documents::view::DocumentDetail;

pub const LEITWEG_ID: &str = "Leitweg-ID";

/// Returns the English and German names of the fields in which two states of a document differ, apart from the totals.
pub fn differing_fields(one: &FullDocument, other: &FullDocument) -> Vec<(&'static str, &'static str)> {
    let (a, b) = (&one.document, &other.document);
    // sevDesk's editor may change the white space of a text without changing a word.
    let words =
        |text: &Option<String>| text.as_deref().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let texts_differ = |pairs: &[(&Option<String>, &Option<String>)]| pairs.iter().any(|(a, b)| words(a) != words(b));
    let lines = |contents: &FullDocument| {
        let line = |position: &Position| {
            (
                words(&position.name),
                words(&position.text),
                position.quantity,
                position.unit_id,
                position.price,
                position.discount_percent,
                position.tax_rate,
                position.optional,
            )
        };
        (contents.document.prices_are_net, contents.positions.iter().map(line).collect::<Vec<_>>())
    };
    let discounts = |contents: &FullDocument| {
        contents
            .discounts
            .iter()
            .map(|discount| (discount.value, discount.is_percentage, discount.is_surcharge))
            .collect::<Vec<_>>()
    };
    let address = |document: &Document| document.address.as_ref().map(|address| address.reveal().to_owned());
    let schedule = |document: &Document| {
        document
            .recurrence
            .as_ref()
            .map(|recurrence| (recurrence.interval, recurrence.start, recurrence.end, recurrence.generates))
    };
    let fields = [
        ("customer", "Kunde", a.party.id != b.party.id),
        ("address", "Anschrift", texts_differ(&[(&address(a), &address(b))])),
        ("date", "Datum", a.day != b.day),
        ("due date", "Fälligkeit", a.kind == DocumentKind::Invoice && a.due != b.due),
        (
            "service dates",
            "Leistungsdatum",
            a.kind != DocumentKind::Order && (a.service_from, a.service_until) != (b.service_from, b.service_until),
        ),
        ("tax rule", "Steuerregel", a.tax_rule != b.tax_rule),
        ("currency", "Währung", a.currency() != b.currency()),
        ("country of delivery", "Lieferland", a.delivery_country != b.delivery_country),
        ("schedule", "Zeitplan", schedule(a) != schedule(b)),
        ("early-payment discount", "Skonto", a.skonto != b.skonto),
        ("positions", "Positionen", lines(one) != lines(other)),
        ("discount", "Rabatt", discounts(one) != discounts(other)),
        ("subject", "Betreff", texts_differ(&[(&a.header, &b.header)])),
        ("reference", "Referenz", texts_differ(&[(&a.reference_text, &b.reference_text)])),
        (LEITWEG_ID, LEITWEG_ID, a.buyer_reference != b.buyer_reference),
        ("texts", "Texte", texts_differ(&[(&a.head_text, &b.head_text), (&a.foot_text, &b.foot_text)])),
        (
            "terms",
            "Bedingungen",
            texts_differ(&[(&a.payment_terms, &b.payment_terms), (&a.delivery_terms, &b.delivery_terms)]),
        ),
        ("cost centre", "Kostenstelle", a.cost_centre_id() != b.cost_centre_id()),
        ("credited invoice", "Gutgeschriebene Rechnung", a.kind == DocumentKind::CreditNote && a.origin != b.origin),
        ("status", "Status", a.status != b.status),
    ];
    fields.into_iter().filter_map(|(english, german, differs)| differs.then_some((english, german))).collect()
}

pub fn names_of_changes(language: Language, before: &FullDocument, after: &FullDocument) -> Vec<&'static str> {
    differing_fields(before, after).into_iter().map(|(english, german)| language.pick(english, german)).collect()
}

/// Reads the language that sevDesk prints `saved` in, if the draft sets one. It is `None` if sevDesk does not say.
pub async fn language_if_set(
    sevdesk: &Reader,
    draft: &SalesDraft,
    saved: &FullDocument,
) -> Result<Option<PrintLanguage>> {
    if draft.language.is_none() {
        return Ok(None);
    }
    unless_failed(sevdesk.print_language(&saved.document).await)
}

pub fn language_left_to_set(saved: &Document) -> RemainingWork {
    let tool = advice::tool_name(saved.kind, Verb::UpdateDraft);
    let advice = format!("The draft is saved (id {}). Give it its `language` with {tool}.", saved.id);
    RemainingWork { advice, last_request_was_applied: false }
}

/// Compares every field with what was saved, because sevDesk drops what it does not understand and still reports
/// success.
pub fn applied_change(
    draft: &SalesDraft,
    saved: &FullDocument,
    printed_in: Option<PrintLanguage>,
) -> AppliedChange<DocumentDetail> {
    let expected = &draft.after;
    let mut lost: Vec<_> = differing_fields(expected, saved).into_iter().map(|(english, _)| (english, false)).collect();
    if printed_in.is_some() && printed_in != draft.language {
        lost.push(("language", false));
    }
    let unchecked = (draft.language.is_some() && printed_in.is_none())
        .then(|| "The draft's language could not be read back. Tell the user to look at its PDF.".to_owned());
    let totals = read_back::about_changed_totals(&expected.document, &saved.document);
    AppliedChange {
        record: saved.detail().with_language(printed_in),
        affected: [saved.document.reference()].into_iter().chain(e_invoice::changed_contact(draft)).collect(),
        warnings: totals.into_iter().chain(about_unsaved_changes(&lost)).chain(unchecked).collect(),
    }
}
