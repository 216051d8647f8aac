//! The texts that we choose for a sales document: its subject and its tax note.

use crate::books::{DocumentType, FullDocument, PrintLanguage, TaxRule};

const ONE_STOP_SHOP: &str = "(One Stop Shop, ";

pub fn subject(r#type: DocumentType, language: PrintLanguage) -> &'static str {
    let [german, english, french, spanish, italian, greek] = match r#type {
        DocumentType::CreditNote | DocumentType::Commission => {
            ["Gutschrift", "Credit note", "Avoir", "Nota de crédito", "Nota di credito", "Πιστωτικό σημείωμα"]
        }
        DocumentType::Offer => ["Angebot", "Quotation", "Devis", "Presupuesto", "Preventivo", "Προσφορά"],
        DocumentType::Confirmation => [
            "Auftragsbestätigung",
            "Order confirmation",
            "Confirmation de commande",
            "Confirmación de pedido",
            "Conferma d'ordine",
            "Επιβεβαίωση παραγγελίας",
        ],
        DocumentType::DeliveryNote => {
            ["Lieferschein", "Delivery note", "Bon de livraison", "Albarán", "Bolla di consegna", "Δελτίο αποστολής"]
        }
        _ => ["Rechnung", "Invoice", "Facture", "Factura", "Fattura", "Τιμολόγιο"],
    };
    match language {
        PrintLanguage::German | PrintLanguage::AustrianGerman | PrintLanguage::SwissGerman => german,
        PrintLanguage::English => english,
        PrintLanguage::French => french,
        PrintLanguage::Spanish => spanish,
        PrintLanguage::Italian => italian,
        PrintLanguage::Greek => greek,
    }
}

/// Whether nobody has chosen this subject, so that it may follow the language.
pub fn is_default_subject(r#type: DocumentType, header: &str) -> bool {
    PrintLanguage::ALL.into_iter().any(|language| subject(r#type, language) == header)
}

/// The sentence that sevDesk prints beside the tax. Every language but German gets it in English.
pub fn tax_note(contents: &FullDocument, in_german: bool) -> Option<String> {
    let rule = contents.document.tax_rule?;
    let highest = contents.positions.iter().map(|position| position.tax_rate).max().unwrap_or_default();
    let vat = format!("{} {highest}%", if in_german { "Umsatzsteuer" } else { "VAT" });
    Some(match (rule, &contents.document.delivery_country) {
        (TaxRule::DOMESTIC | TaxRule::INPUT_VAT, _) => vat,
        (_, Some(country)) if rule.is_one_stop_shop() => format!("{vat} {ONE_STOP_SHOP}{country})"),
        _ if in_german => rule.german().to_owned(),
        (TaxRule::EXPORT, _) => "VAT-exempt export".to_owned(),
        (TaxRule::INTRA_EU_SUPPLY, _) => "VAT-exempt intra-Community supply".to_owned(),
        (TaxRule::SMALL_BUSINESS, _) => "VAT-exempt as a small business (§19 UStG)".to_owned(),
        (TaxRule::EU_SERVICES | TaxRule::REVERSE_CHARGE_SALE, _) => {
            "Reverse charge: the recipient owes the VAT".to_owned()
        }
        _ => rule.english().to_owned(),
    })
}

/// sevDesk may not give a document's country of delivery back, so our tax note names it too.
pub fn country_in_tax_note(note: &str) -> Option<&str> {
    note.rsplit_once(ONE_STOP_SHOP)?.1.strip_suffix(')')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::books::Status;
    use crate::books::sales::examples::contents;

    #[test]
    fn the_tax_note_follows_the_rule_and_the_language() {
        for (rule, rate, in_german, expected, country) in [
            (1, 19, true, "Umsatzsteuer 19%", None),
            (1, 7, false, "VAT 7%", None),
            (17, 0, true, "Nicht im Inland steuerbare Leistung", None),
            (21, 0, false, "Reverse charge: the recipient owes the VAT", None),
            (19, 20, true, "Umsatzsteuer 20% (One Stop Shop, FR)", Some("FR")),
        ] {
            let mut draft = contents(DocumentType::Invoice, Status::Draft, &[("100", rate)]);
            (draft.document.tax_rule, draft.document.delivery_country) = (Some(TaxRule(rule)), Some("FR".to_owned()));
            assert_eq!(tax_note(&draft, in_german).as_deref(), Some(expected));
            assert_eq!(country_in_tax_note(expected), country);
        }
    }
}
