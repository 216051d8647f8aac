//! A contact as previews show it.

use crate::books::{ContactCategory, ContactProfile, Country};
use crate::language::{Language, say};
use crate::personal::PersonalText;
use crate::tools::framework::field_list::FieldList;

/// Lists every field of a contact that the tools can write.
pub fn field_list(language: Language, countries: &[Country], profile: &ContactProfile) -> FieldList {
    let contact = &profile.contact;
    let category = match contact.category {
        ContactCategory::Customer => language.pick("Customer", "Kunde"),
        ContactCategory::Supplier => language.pick("Supplier", "Lieferant"),
        ContactCategory::Partner => "Partner",
        ContactCategory::Prospect => language.pick("Prospect", "Interessent"),
        ContactCategory::Other => language.pick("Other", "Sonstige"),
    };
    let address = profile.address.as_ref().map(|address| {
        let country = countries.iter().find(|country| Some(country.id) == address.country_id);
        let place = [address.zip.as_deref(), address.city.as_deref()].into_iter().flatten().collect::<Vec<_>>();
        let public = [Some(place.join(" ")), country.map(|country| country.name.clone())].into_iter().flatten();
        let lines = address.street.clone().into_iter().chain(public.filter(|line| !line.is_empty()).map(Into::into));
        PersonalText::join(lines, "\n")
    });
    let skonto = contact.skonto.map(|skonto| {
        let (percent, days) = (language.percent(skonto.percent), skonto.days);
        say!(language, "{percent} within {days} days", "{percent} innerhalb von {days} Tagen")
    });
    let plain = |text: Option<String>| text.map(PersonalText::from);
    FieldList::new(
        language,
        [
            ("Name", "Name", plain((!contact.is_person).then(|| contact.name.clone()))),
            ("First name", "Vorname", plain(contact.first_name.clone())),
            ("Last name", "Nachname", plain(contact.last_name.clone())),
            ("Name addition", "Namenszusatz", plain(contact.name_addition.clone())),
            ("Category", "Kategorie", Some(category.into())),
            ("Organisation (id)", "Organisation (ID)", plain(contact.parent_id.map(|id| id.to_string()))),
            ("Customer number", "Kundennummer", plain(contact.customer_number.clone())),
            ("Address", "Anschrift", address),
            ("E-mail", "E-Mail", profile.email.as_ref().map(|email| email.value.clone())),
            ("Phone", "Telefon", profile.phone.as_ref().map(|phone| phone.value.clone())),
            ("VAT id", "USt-IdNr.", plain(contact.vat_id.clone())),
            ("Tax number", "Steuernummer", contact.tax_number.clone()),
            ("IBAN", "IBAN", contact.iban.clone()),
            ("BIC", "BIC", contact.bic.clone()),
            ("Days to pay", "Zahlungsziel in Tagen", plain(contact.days_to_pay.map(|days| days.to_string()))),
            ("Usual early-payment discount", "Übliches Skonto", plain(skonto)),
            ("Government agency", "Behörde", contact.is_government_agency.then(|| language.pick("yes", "ja").into())),
            ("Leitweg-ID", "Leitweg-ID", plain(contact.buyer_reference.clone())),
            ("Note", "Notiz", plain(contact.note.clone())),
        ],
    )
}
