//! Refuses a change that would be, or may be, made twice, and warns of one that the caller says is meant.

use jiff::Timestamp;

use super::change::Footprint;
use super::journal::{AccountWrites, EarlierWrite};
use super::objection::{DUPLICATE_RULE, Objection};
use super::preview::{Preview, WarningAboutOther};
use super::submission::WriteCall;
use crate::books::Day;
use crate::error::Error;
use crate::language::{Language, say};

fn objection(message: String) -> Objection {
    Objection { rule: Some(DUPLICATE_RULE), error: Error::validation(message) }
}

/// Refuses a call for the same thing as an earlier write.
pub(super) fn refuse_repeat(call: &WriteCall, footprint: &Footprint, recent: &AccountWrites) -> Result<(), Objection> {
    match recent.repeated_by(&call.identity, footprint) {
        Some(earlier) if call.repeats_add_up && !call.allow_duplicate => Err(objection(about_repeat(earlier))),
        _ => Ok(()),
    }
}

/// Also refuses what looks like an existing record, and what could not be checked.
pub(super) fn check(call: &WriteCall, footprint: &Footprint, recent: &AccountWrites) -> Result<(), Objection> {
    refuse_repeat(call, footprint, recent)?;
    if call.allow_duplicate {
        return Ok(());
    }
    if let Some(similar_record) = &footprint.likely_duplicate {
        return Err(objection(format!(
            "Refused as a likely duplicate. {similar_record} Only if the user wants another one, add allowDuplicate: \
             true."
        )));
    }
    let obstacle = if footprint.duplicate_search_has_gaps {
        "some existing records could not be read"
    } else if call.repeats_add_up && recent.may_lack_recent_writes() {
        "the journal of the last ten minutes' writes is damaged"
    } else {
        return Ok(());
    };
    Err(objection(format!(
        "Held as a possible repeat: {obstacle}, so a duplicate cannot be ruled out. Let the user look in sevDesk. Only \
         if it is not there, add allowDuplicate: true."
    )))
}

fn about_repeat(earlier: &EarlierWrite) -> String {
    let records: Vec<String> = earlier.affected.iter().map(ToString::to_string).collect();
    let outcome = if earlier.done {
        format!("`done` ({})", records.join(", "))
    } else if earlier.partly_applied {
        format!("`partly_applied` ({})", records.join(", "))
    } else {
        "`unknown`, so it may have landed".to_owned()
    };
    format!(
        "Refused as a duplicate: a call for the same thing at {} ended {outcome}. Look at the books first. Only if the \
         user wants it a second time, or that record was taken back since, add allowDuplicate: true.",
        time_of(earlier.at)
    )
}

fn time_of(at: Timestamp) -> String {
    Day::berlin_time(at).strftime("%H:%M").to_string()
}

pub(super) fn add_warnings(
    preview: &mut Preview,
    language: Language,
    call: &WriteCall,
    footprint: &Footprint,
    recent: &AccountWrites,
) {
    if call.repeats_add_up {
        warn_of_repeat(preview, language, call, footprint, recent);
    }
    // E-mail addresses and IBANs are validated, so neither can smuggle a sentence into these warnings.
    for value in &footprint.trusts_contact_details {
        if let Some(day) = recent.contact_detail_set_at(value).and_then(Day::of) {
            let day = language.day(day);
            preview.warnings.push(say!(
                language,
                "The assistant itself put {value} on the contact, on {day}. Check that it is right.",
                "{value} hat der Assistent am {day} selbst beim Kontakt eingetragen. Prüfen Sie, ob das stimmt.",
            ));
        } else if recent.may_lack_contact_details() {
            preview.warnings.push(say!(
                language,
                "The assistant's own notes were damaged, so it may have put {value} on the contact itself. Check that \
                 it is right.",
                "Die Aufzeichnungen des Assistenten waren beschädigt. Er kann {value} selbst beim Kontakt eingetragen \
                 haben. Prüfen Sie, ob das stimmt.",
            ));
        }
    }
}

fn warn_of_repeat(
    preview: &mut Preview,
    language: Language,
    call: &WriteCall,
    footprint: &Footprint,
    recent: &AccountWrites,
) {
    if let Some(time) = recent.repeated_by(&call.identity, footprint).map(|earlier| time_of(earlier.at)) {
        preview.warnings.push(say!(
            language,
            "This is a repeat: the same request was sent at {time}, and this does it a second time.",
            "Das ist eine Wiederholung: Derselbe Auftrag wurde um {time} Uhr gesendet und wird hiermit ein zweites Mal \
             ausgeführt.",
        ));
    } else if let Some(at) = call.sent_unreported_at.get()
        && (footprint.pays.is_empty() || footprint.pays != footprint.unpaid)
    {
        let (day, time) = (Day::of(*at).map(|day| language.day(day)).unwrap_or_default(), time_of(*at));
        preview.warnings.push(say!(
            language,
            "The same request was sent on {day} at {time}. Check that this does not do it a second time.",
            "Derselbe Auftrag wurde am {day} um {time} Uhr gesendet. Prüfen Sie, ob er hiermit ein \
             zweites Mal ausgeführt würde.",
        ));
    } else if footprint.likely_duplicate.is_some() {
        let text = say!(
            language,
            "Something very like this is in the books already.",
            "Etwas sehr Ähnliches steht bereits in der Buchhaltung."
        );
        preview.warnings_about_others.0.push(WarningAboutOther::new(text, None));
    } else if footprint.duplicate_search_has_gaps || recent.may_lack_recent_writes() {
        let text = say!(
            language,
            "This may be a repeat: it could not be checked whether it has been done already. Look in sevDesk first.",
            "Das kann eine Wiederholung sein: Ob es schon erledigt ist, ließ sich nicht prüfen. Sehen Sie zuerst in \
             sevDesk nach."
        );
        preview.warnings_about_others.0.push(WarningAboutOther::new(text, None));
    }
    if recent.has_unknown_outcome_for(footprint) {
        preview.warnings.push(say!(
            language,
            "A change to this record a few minutes ago has an unknown outcome, and may still land. Check in sevDesk \
             first.",
            "Bei einer Änderung an diesem Datensatz vor wenigen Minuten ist das Ergebnis unklar. Sehen Sie zuerst in \
             sevDesk nach.",
        ));
    }
}
