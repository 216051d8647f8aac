//! Creating and changing drafts. Both apply the same arguments: to a blank document, or to the
//! one that sevDesk holds.

mod create;
mod e_invoice;
mod fields;
mod positions;
mod recipient;
mod update;

pub use create::CreateDraft;
pub use update::UpdateDraft;

use super::view::DocumentDetail;
use super::{days, derived, describe, related, warnings};
use crate::books::draft::SalesDraft;
use crate::books::sales::drafting::{self, AccountRefusal, AmountRefusal, MAX_AMOUNT};
use crate::books::{Company, DocumentKind, DocumentType, FullDocument, Position};
use crate::error::{Error, Result};
use crate::guard::{AppliedChange, Preview};
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::framework::field_list::lost_changes;

const LEITWEG_ID: &str = "Leitweg-ID";

/// The company, if its documents can be written safely.
pub async fn writable_company(sevdesk: &Reader) -> Result<Company> {
    let (company, system) = tokio::try_join!(sevdesk.company(), sevdesk.system_version())?;
    drafting::check_account(&system, &company.currency, company.country_id).map_err(|refusal| {
        Error::validation(match refusal {
            AccountRefusal::OldBookkeepingSystem => {
                "This account is not on sevDesk's bookkeeping system 2.0, so its documents carry tax data that this \
                 connector cannot write safely. Reading works; the user should do this in sevDesk."
            }
            AccountRefusal::NotGermanOrNotInEuros => {
                "This connector writes documents only for German accounts kept in euros. The user should do this in \
                 sevDesk."
            }
        })
    })?;
    Ok(company)
}

pub fn binds_nobody(language: Language) -> String {
    say!(
        language,
        "A draft rules nothing out: it is not binding, and can be changed or deleted.",
        "Ein Entwurf schließt nichts aus: Er ist unverbindlich und lässt sich ändern oder löschen.",
    )
}

/// What sevDesk would refuse only after a number is used up, or when finalizing.
async fn check(sevdesk: &Reader, company: &Company, draft: &FullDocument) -> Result<()> {
    let document = &draft.document;
    if document.r#type == DocumentType::Reminder {
        return Ok(());
    }
    draft.check_tax(company.small_business).map_err(Error::validation)?;
    drafting::check_amounts(draft).map_err(|refusal| match refusal {
        AmountRefusal::NoPositions => Error::validation("There would be no `positions`. A draft needs at least one."),
        AmountRefusal::TooLarge => too_large(),
        AmountRefusal::Negative => {
            let is_credit = document.kind == DocumentKind::CreditNote;
            let advice = if is_credit { "A credit note's amounts are positive." } else { "Use a credit note." };
            Error::validation(format!(
                "The total would be {} EUR, and sevDesk does not finalize a negative one. {advice}",
                document.sums.gross
            ))
        }
    })?;
    if let Some(invoice) = related::credited_invoice(sevdesk, document).await? {
        derived::check_credit(sevdesk, &derived::load_for_credit(sevdesk, invoice).await?, draft).await?;
    }
    days::check(sevdesk, document).await
}

fn too_large() -> Error {
    Error::validation(format!("Amounts must stay below {MAX_AMOUNT} EUR. Check the quantities and prices."))
}

async fn describe_draft(preview: &mut Preview, sevdesk: &Reader, language: Language, draft: &SalesDraft) -> Result<()> {
    describe::contents(preview, language, &draft.after);
    preview.optional_fact(
        language.pick("Contact person", "Ansprechpartner"),
        draft.author.as_ref().map(|user| &user.name),
    );
    e_invoice::describe(preview, language, draft);
    preview.warnings.extend(warnings::about_draft(sevdesk, language, &draft.after).await?);
    Ok(())
}

/// The names of the parts in which two states of a document differ, apart from the totals.
fn differing(one: &FullDocument, other: &FullDocument) -> Vec<(&'static str, &'static str)> {
    let (a, b) = (&one.document, &other.document);
    // sevDesk's editor may respace a text without changing a word.
    let words =
        |text: &Option<String>| text.as_deref().unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    let texts_differ = |pairs: &[(&Option<String>, &Option<String>)]| pairs.iter().any(|(a, b)| words(a) != words(b));
    let lines = |contents: &FullDocument| {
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
    let discounts = |contents: &FullDocument| {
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
        (LEITWEG_ID, LEITWEG_ID, a.buyer_reference != b.buyer_reference),
        ("texts", "Texte", texts_differ(&[(&a.head_text, &b.head_text), (&a.foot_text, &b.foot_text)])),
        (
            "terms",
            "Bedingungen",
            texts_differ(&[(&a.payment_terms, &b.payment_terms), (&a.delivery_terms, &b.delivery_terms)]),
        ),
        ("credited invoice", "Gutgeschriebene Rechnung", a.kind == DocumentKind::CreditNote && a.origin != b.origin),
        ("status", "Status", a.status != b.status),
    ];
    parts.into_iter().filter_map(|(english, german, differs)| differs.then_some((english, german))).collect()
}

/// sevDesk drops what it does not understand and still reports success, so every part is compared.
fn landed(draft: &SalesDraft, saved: &FullDocument) -> AppliedChange<DocumentDetail> {
    let expected = &draft.after;
    let lost: Vec<_> = differing(expected, saved).into_iter().map(|(english, _)| (english, false)).collect();
    let totals = describe::changed_totals(&expected.document, &saved.document);
    AppliedChange {
        record: saved.detail(),
        affected: [saved.document.reference()].into_iter().chain(e_invoice::changed_contact(draft)).collect(),
        warnings: totals.into_iter().chain(lost_changes(&lost)).collect(),
    }
}
