//! Creating and changing drafts. Both apply the same arguments: to a blank document, or to the
//! one that sevDesk holds.

mod create;
mod fields;
mod positions;
mod recipient;
mod update;

pub use create::CreateDraft;
pub use update::UpdateDraft;

use super::{describe, warnings};
use crate::books::draft::{Draft, EInvoice};
use crate::books::{Company, Contents, Country, DocumentKind, DocumentType, Money, Position};
use crate::error::{Error, Result};
use crate::guard::Preview;
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::field_list::lost_changes;

/// Beyond this, sevDesk's own figures could no longer be read back.
const LARGEST_TOTAL: i64 = 1_000_000_000;

/// The company, if its documents can be written safely.
pub async fn writable_company(books: &Reader) -> Result<Company> {
    let (company, system) = tokio::try_join!(books.company(), books.system_version())?;
    if system != "2.0" {
        return Err(Error::validation(
            "This account is not on sevDesk's bookkeeping system 2.0, so its documents carry tax data that this connector cannot write safely. Reading works; the user should do this in sevDesk.",
        ));
    }
    if company.currency != "EUR" || company.country_id.is_some_and(|country| country != Country::GERMANY) {
        return Err(Error::validation(
            "This connector writes documents only for German accounts kept in euros. The user should do this in sevDesk.",
        ));
    }
    Ok(company)
}

pub fn binds_nobody(language: Language) -> String {
    say!(
        language,
        "A draft rules nothing out: it is not binding, and can be changed or deleted.",
        "Ein Entwurf schließt nichts aus: Er ist unverbindlich und lässt sich ändern oder löschen.",
    )
}

/// What sevDesk would save without a word, and refuse only when finalizing.
async fn check(books: &Reader, company: &Company, draft: &Contents) -> Result<()> {
    let document = &draft.document;
    if document.r#type == DocumentType::Reminder {
        return Ok(());
    }
    if draft.positions.is_empty() {
        return Err(Error::validation("There would be no `positions`. A draft needs at least one."));
    }
    draft.check_tax(company.small_business).map_err(Error::validation)?;
    if let Some((from, until)) = document.service_from.zip(document.service_until).filter(|(from, until)| until < from)
    {
        return Err(Error::validation(format!(
            "`deliveryDateUntil` ({until}) is before the first day of the service ({from}). Set `deliveryDate`."
        )));
    }
    if document.sums.gross < Money::ZERO {
        let advice = if document.kind == DocumentKind::CreditNote {
            "A credit note's amounts are positive."
        } else {
            "Use a credit note."
        };
        return Err(Error::validation(format!(
            "The total would be {} EUR, and sevDesk does not finalize a negative one. {advice}",
            document.sums.gross
        )));
    }
    check_size(document.sums.gross)?;
    if let (DocumentKind::CreditNote, Some((DocumentKind::Invoice, id))) = (document.kind, document.origin) {
        super::derived::check_credit(
            books,
            &Contents::load(books, books.document(DocumentKind::Invoice, id).await?).await?,
            draft,
        )
        .await?;
    }
    Ok(())
}

fn check_size(amount: Money) -> Result<()> {
    if amount.abs().decimal() >= LARGEST_TOTAL.into() {
        return Err(Error::validation(format!(
            "Amounts must stay below {LARGEST_TOTAL} EUR. Check the quantities and prices."
        )));
    }
    Ok(())
}

async fn describe_draft(preview: &mut Preview, books: &Reader, language: Language, draft: &Draft) -> Result<()> {
    describe::contents(preview, language, &draft.after);
    preview.optional_fact(
        language.pick("Contact person", "Ansprechpartner"),
        draft.author.as_ref().map(|user| &user.name),
    );
    let e_invoice = draft.e_invoice.as_ref().map(|e_invoice| match e_invoice {
        EInvoice::No => say!(language, "No", "Nein"),
        EInvoice::Yes { .. } => say!(language, "Yes, paid by bank transfer", "Ja, Zahlung per Überweisung"),
    });
    preview.optional_fact(language.pick("E-invoice", "E-Rechnung"), e_invoice);
    preview.warnings.extend(warnings::about_draft(books, language, &draft.after).await?);
    Ok(())
}

/// The names of the parts in which two states of a document differ, apart from the totals.
fn differing(one: &Contents, other: &Contents) -> Vec<(&'static str, &'static str)> {
    let (a, b) = (&one.document, &other.document);
    // sevDesk's editor may respace a text without changing a word.
    let words =
        |text: &Option<String>| text.as_deref().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let texts_differ = |pairs: &[(&Option<String>, &Option<String>)]| pairs.iter().any(|(a, b)| words(a) != words(b));
    let lines = |contents: &Contents| {
        let line = |own: &Position| {
            (
                words(&own.name),
                words(&own.text),
                own.quantity,
                own.unit_id,
                own.price,
                own.discount_percent,
                own.tax_rate,
                own.optional,
            )
        };
        (contents.document.prices_are_net, contents.positions.iter().map(line).collect::<Vec<_>>())
    };
    let discounts = |contents: &Contents| {
        contents.discounts.iter().map(|own| (own.value, own.is_percentage, own.is_surcharge)).collect::<Vec<_>>()
    };
    let parts = [
        ("customer", "Kunde", a.party.id != b.party.id),
        ("address", "Anschrift", texts_differ(&[(&a.address, &b.address)])),
        ("date", "Datum", a.day != b.day),
        ("due date", "Fälligkeit", a.kind == DocumentKind::Invoice && a.due != b.due),
        (
            "service dates",
            "Leistungsdatum",
            a.kind != DocumentKind::Order && (a.service_from, a.service_until) != (b.service_from, b.service_until),
        ),
        ("tax rule", "Steuerregel", a.tax_rule != b.tax_rule),
        ("early-payment discount", "Skonto", a.skonto != b.skonto),
        ("positions", "Positionen", lines(one) != lines(other)),
        ("discount", "Rabatt", discounts(one) != discounts(other)),
        ("subject", "Betreff", texts_differ(&[(&a.header, &b.header)])),
        ("reference", "Referenz", texts_differ(&[(&a.reference_text, &b.reference_text)])),
        ("Leitweg-ID", "Leitweg-ID", a.buyer_reference != b.buyer_reference),
        ("texts", "Texte", texts_differ(&[(&a.head_text, &b.head_text), (&a.foot_text, &b.foot_text)])),
        (
            "terms",
            "Bedingungen",
            texts_differ(&[(&a.payment_terms, &b.payment_terms), (&a.delivery_terms, &b.delivery_terms)]),
        ),
        ("status", "Status", a.status != b.status),
    ];
    parts.into_iter().filter_map(|(english, german, differs)| differs.then_some((english, german))).collect()
}

/// sevDesk drops what it does not understand and still reports success.
fn read_back_warnings(expected: &Contents, saved: &Contents) -> Vec<String> {
    let lost =
        lost_changes(&differing(expected, saved).into_iter().map(|(english, _)| (english, false)).collect::<Vec<_>>());
    describe::changed_totals(&expected.document, &saved.document).into_iter().chain(lost).collect()
}
