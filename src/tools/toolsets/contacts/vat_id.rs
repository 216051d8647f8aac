//! What is said about a contact's VAT id, in a refusal and in the preview.

use crate::books::vat_id::{self, Fault};
use crate::error::{Error, Result};
use crate::guard::Preview;
use crate::language::{Language, say};

/// Returns the id to store. A wrong one that is only repeated stays as it is, so that it blocks no other change.
pub fn checked(typed: &str, stored: Option<&str>) -> Result<String> {
    vat_id::parse(typed).or_else(|fault| match stored {
        Some(stored) if vat_id::cleaned(stored) == vat_id::cleaned(typed) => Ok(stored.to_owned()),
        _ => Err(Error::validation(format!("`vatId` {}.", cause(fault)))),
    })
}

fn cause(fault: Fault) -> String {
    match fault {
        Fault::TaxNumber => "looks like a German Steuernummer, which belongs in `taxNumber`. A VAT id begins with its \
                             country, and a German one is DE and 9 digits"
            .to_owned(),
        Fault::NoCountry => "must begin with the code of its country, such as DE, ATU or CHE. Any other tax number \
                             belongs in `taxNumber`"
            .to_owned(),
        Fault::GreekPrefix => "begins with GR, but a Greek VAT id begins with EL".to_owned(),
        Fault::Form { prefix, form } => format!("has the wrong form: after {prefix} come {form}"),
        Fault::CheckDigit => {
            "fails its state's check digit, so it is probably mistyped. Compare it with the original".to_owned()
        }
        Fault::ForeignForm => "has no whole number after the code of its country".to_owned(),
    }
}

/// Says how far a new id was checked, and warns of a wrong one that stays.
pub fn show_check(language: Language, before: Option<&str>, after: Option<&str>, preview: &mut Preview) {
    let Some(id) = after else { return };
    if vat_id::parse(id).is_err() {
        preview.warnings.push(say!(
            language,
            "The VAT id that is stored on this contact has a wrong form or check digit.",
            "Die gespeicherte USt-IdNr. dieses Kontakts hat eine falsche Form oder Prüfziffer.",
        ));
    } else if before != after {
        let checked = match vat_id::eu_state(id) {
            Some(_) => language.pick(
                "Only form and check digit were checked. Nobody asked the tax office (BZSt/VIES).",
                "Nur Form und Prüfziffer wurden geprüft. Beim BZSt oder in VIES wurde nicht nachgefragt.",
            ),
            None => language.pick(
                "It is not an EU VAT id and does not count as one. Nobody checked it or asked a tax office.",
                "Sie ist keine USt-IdNr. der EU und zählt nicht als solche. Sie wurde nicht geprüft oder abgefragt.",
            ),
        };
        preview.fact(language.pick("Check of the VAT id", "Prüfung der USt-IdNr."), checked);
    }
}
