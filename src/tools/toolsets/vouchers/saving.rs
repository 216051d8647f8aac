//! What the tools that write a voucher share: saving it, and comparing what was saved.

use crate::books::FullDocument;
use crate::books::voucher::{self, VoucherAspect, VoucherDraft};
use crate::error::Result;
use crate::guard::AppliedChange;
use crate::sevdesk::Writer;
use crate::tools::framework::field_list::about_unsaved_changes;
use crate::tools::toolsets::documents::read_back;
use crate::tools::toolsets::documents::receipt::attachment::ReceiptAttachment;
use crate::tools::toolsets::documents::view::DocumentDetail;

pub async fn save(sevdesk: &Writer, draft: &VoucherDraft, attachment: Option<&ReceiptAttachment>) -> Result<()> {
    sevdesk.save_voucher_draft(draft, ReceiptAttachment::upload(attachment, sevdesk).await?).await
}

/// Returns the English and German names of the fields in which two states of a voucher differ.
pub fn differing_fields(one: &FullDocument, other: &FullDocument) -> Vec<(&'static str, &'static str)> {
    let names = |aspect| match aspect {
        VoucherAspect::Supplier => ("supplier", "Lieferant"),
        VoucherAspect::Number => ("number", "Nummer"),
        VoucherAspect::Date => ("date", "Datum"),
        VoucherAspect::DueDate => ("due date", "Fälligkeit"),
        VoucherAspect::ServiceDates => ("service dates", "Leistungsdatum"),
        VoucherAspect::Type => ("type", "Art"),
        VoucherAspect::TaxRule => ("tax rule", "Steuerregel"),
        VoucherAspect::Currency => ("currency", "Währung"),
        VoucherAspect::Positions => ("positions", "Positionen"),
        VoucherAspect::Skonto => ("Skonto", "Skonto"),
        VoucherAspect::Iban => ("IBAN", "IBAN"),
        VoucherAspect::CostCentre => ("cost centre", "Kostenstelle"),
        VoucherAspect::File => ("file", "Datei"),
    };
    voucher::differing_aspects(one, other).into_iter().map(names).collect()
}

/// Says where the voucher that sevDesk saved differs from the preview.
pub fn about_differences(expected: &FullDocument, saved: &FullDocument) -> Vec<String> {
    // sevDesk may ignore every IBAN. That changes no figure, so it is only mentioned.
    let lacks_iban = expected.document.iban.is_some() && saved.document.iban.is_none();
    let mut expected = expected.clone();
    expected.document.iban.take_if(|_| lacks_iban);
    let lost: Vec<_> = differing_fields(&expected, saved).into_iter().map(|(english, _)| (english, false)).collect();
    let totals = if expected.document.converts_to(&saved.document) {
        None
    } else {
        read_back::about_changed_totals(&expected.document, &saved.document)
    };
    let iban = lacks_iban.then(|| "sevDesk did not keep the IBAN.".to_owned());
    totals.into_iter().chain(about_unsaved_changes(&lost)).chain(iban).collect()
}

pub fn applied_change(expected: &FullDocument, saved: &FullDocument) -> AppliedChange<DocumentDetail> {
    AppliedChange {
        record: saved.detail(),
        affected: vec![saved.document.reference()],
        warnings: about_differences(expected, saved),
    }
}
