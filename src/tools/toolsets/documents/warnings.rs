//! What is likely wrong with a sales document, though sevDesk would accept it.

use super::{customer, e_invoice_duty, related};
use crate::books::sales::concerns::{self, Concern};
use crate::books::sales::customer::Customer;
use crate::books::sales::one_stop_shop::{self, RATES_AS_OF};
use crate::books::{Day, Document, DocumentType, FullDocument};
use crate::error::Result;
use crate::language::{Language, say};
use crate::sevdesk::{Reader, unless_failed};

/// Returns the warnings that are shown when a draft is made, and again when it becomes binding. `is_e_invoice` is
/// `None` if only sevDesk knows.
pub async fn about_draft(
    sevdesk: &Reader,
    language: Language,
    draft: &FullDocument,
    is_e_invoice: Option<bool>,
) -> Result<Vec<String>> {
    let document = &draft.document;
    if document.r#type == DocumentType::Reminder {
        return Ok(Vec::new());
    }
    let (off_order, customer) =
        tokio::try_join!(related::about_order_total(sevdesk, language, document), customer::read(sevdesk, document))?;
    let concerns = concerns::find(draft, &customer, Day::today()).into_iter().map(|concern| wording(language, concern));
    let threshold = Box::pin(about_threshold(sevdesk, language, document, &customer)).await?;
    let duty = Box::pin(e_invoice_duty::about(sevdesk, language, document, &customer, is_e_invoice)).await?;
    Ok(concerns.chain(threshold).chain(off_order).chain(duty).collect())
}

async fn about_threshold(
    sevdesk: &Reader,
    language: Language,
    document: &Document,
    customer: &Customer,
) -> Result<Option<String>> {
    if !concerns::depends_on_threshold(document, customer) {
        return Ok(None);
    }
    let day = document.taxed_on().unwrap_or_else(Day::today);
    let Some(sales) = unless_failed(sevdesk.distance_sales(day).await)? else {
        return Ok(Some(say!(
            language,
            "Your sales to consumers in other EU states could not be read. Above their threshold, goods and digital \
             services carry the VAT of the customer's state.",
            "Ihre Umsätze mit Verbrauchern in anderen EU-Staaten ließen sich nicht lesen. Über deren Schwelle gilt für \
             Waren und digitale Leistungen die Umsatzsteuer des Kundenlandes."
        )));
    };
    Ok(concerns::about_threshold(document, &sales).map(|concern| wording(language, concern)))
}

fn wording(language: Language, concern: Concern) -> String {
    let (threshold, table_day) = (language.money(one_stop_shop::threshold()), language.day(RATES_AS_OF));
    let (english, german) = match concern {
        Concern::IncompleteAddress => (
            "The recipient's postal address is missing or incomplete.",
            "Die Anschrift des Empfängers fehlt oder ist unvollständig.",
        ),
        Concern::DomesticRuleAbroad => (
            "The customer is abroad, but this is taxed as a German sale. Check whether another tax rule applies.",
            "Der Kunde sitzt im Ausland, berechnet wird aber wie im Inland. Prüfen Sie, ob eine andere Steuerregel \
             gilt.",
        ),
        Concern::ZeroRateOnTaxableSale => (
            "A position has 0 % VAT on a taxable sale. Exempt sales have tax rules of their own.",
            "Eine Position hat 0 % USt. bei steuerpflichtigem Umsatz. Für steuerfreie Umsätze gibt es eigene \
             Steuerregeln.",
        ),
        Concern::VatOnIntraEuSupply => (
            "An intra-EU supply is free of VAT, but this charges some. Its positions should have 0 %.",
            "Eine innergemeinschaftliche Lieferung ist steuerfrei, hier wird aber USt. berechnet. Die Positionen \
             sollten 0 % haben.",
        ),
        Concern::NoCustomerVatId => (
            "This tax rule needs the customer's VAT id, and the contact has none.",
            "Diese Steuerregel verlangt die USt-IdNr. des Kunden. Beim Kontakt fehlt sie.",
        ),
        Concern::InvalidCustomerVatId => (
            "The customer's VAT id has a wrong form or check digit. This tax rule holds only with a valid id.",
            "Die USt-IdNr. des Kunden hat eine falsche Form oder Prüfziffer. Diese Steuerregel gilt nur mit einer \
             gültigen Nummer.",
        ),
        Concern::GermanCustomerVatId => (
            "This tax rule needs a VAT id of another EU state, and the customer's is a German one.",
            "Diese Steuerregel verlangt die USt-IdNr. eines anderen EU-Staats. Der Kunde hat eine deutsche.",
        ),
        Concern::UnconfirmedCustomerVatId => (
            "The customer's VAT id was checked by its form and check digit alone. Nobody asked the tax office (BZSt) \
             whether it is in force.",
            "Die USt-IdNr. des Kunden wurde nur nach Form und Prüfziffer geprüft. Niemand hat das Bundeszentralamt für \
             Steuern gefragt, ob sie gilt.",
        ),
        Concern::OneStopShopForBusiness => (
            "The One Stop Shop is for consumers, and this customer has a VAT id.",
            "Der One Stop Shop ist für Verbraucher. Dieser Kunde hat eine USt-IdNr.",
        ),
        Concern::NotTheStandardRate(standard) => {
            let standard = language.percent(standard);
            return say!(
                language,
                "A position does not have the standard rate of the customer's state, which is {standard}. Its reduced \
                 rates are not checked.",
                "Eine Position hat nicht den Normalsatz des Kundenlandes von {standard}. Ermäßigte Sätze werden nicht \
                 geprüft."
            );
        }
        Concern::RatesMayBeOutdated => {
            return say!(
                language,
                "The VAT rates of other EU states are known here as of {table_day}, and this sale is in another year. \
                 Check the rate.",
                "Die Steuersätze anderer EU-Staaten haben hier den Stand vom {table_day}. Dieser Umsatz liegt in einem \
                 anderen Jahr. Prüfen Sie den Satz."
            );
        }
        Concern::BelowThreshold(sales) => {
            let sales = language.money(sales);
            return say!(
                language,
                "With this one, the year's sales to consumers in other EU states come to at most {sales} net. Above \
                 {threshold}, goods and digital services carry the VAT of the customer's state. Events and live online \
                 courses always do.",
                "Mit diesem liegen die Umsätze des Jahres mit Verbrauchern in anderen EU-Staaten bei höchstens {sales} \
                 netto. Über {threshold} gilt für Waren und digitale Leistungen die Umsatzsteuer des Kundenlandes, für \
                 Veranstaltungen und Live-Onlinekurse immer."
            );
        }
        Concern::MayCrossThreshold => {
            return say!(
                language,
                "Once sevDesk has converted it, this sale may take your sales to consumers in other EU states above \
                 {threshold}. Finalizing checks that again.",
                "Nach der Umrechnung durch sevDesk kann dieser Umsatz Ihre Umsätze mit Verbrauchern in anderen \
                 EU-Staaten über {threshold} heben. Beim Fertigstellen wird das erneut geprüft."
            );
        }
        Concern::TaxedAbroad => {
            return say!(
                language,
                "Your sales to consumers in other EU states are above {threshold} this year or last, or you use the \
                 One Stop Shop. If this is for goods or a digital service, it must carry the VAT of the customer's \
                 state.",
                "Ihre Umsätze mit Verbrauchern in anderen EU-Staaten liegen in diesem oder dem letzten Jahr über \
                 {threshold}, oder Sie nutzen den One Stop Shop. Für Waren und digitale Leistungen muss hier die \
                 Umsatzsteuer des Kundenlandes stehen."
            );
        }
        Concern::OneStopShopBelowThreshold => {
            return say!(
                language,
                "Your sales to consumers in other EU states are not above {threshold}. The One Stop Shop then holds \
                 only if you have registered for it and waived the threshold, which binds you for two years.",
                "Ihre Umsätze mit Verbrauchern in anderen EU-Staaten liegen nicht über {threshold}. Der One Stop Shop \
                 gilt dann nur, wenn Sie dafür registriert sind und auf die Schwelle verzichtet haben. Das bindet zwei \
                 Jahre."
            );
        }
        Concern::UsualSkontoMissing(skonto) => {
            let (percent, days) = (language.percent(skonto.percent), skonto.days);
            return say!(
                language,
                "This customer usually gets {percent} Skonto within {days} days, and this invoice grants none.",
                "Dieser Kunde erhält sonst {percent} Skonto innerhalb von {days} Tagen. Diese Rechnung gewährt keines."
            );
        }
        Concern::FarInTheFuture => {
            ("Its date is more than a month in the future.", "Das Datum liegt mehr als einen Monat in der Zukunft.")
        }
        Concern::OverdueFromTheStart => (
            "Its due date has passed, so it is overdue from the start.",
            "Das Zahlungsziel ist schon abgelaufen. Das Dokument ist sofort überfällig.",
        ),
        Concern::MarkupInPosition => (
            "A position holds text in angle brackets, which sevDesk may take for formatting. Check the printed \
             document.",
            "Eine Position enthält Text in spitzen Klammern, den sevDesk als Formatierung lesen könnte. Prüfen Sie das \
             gedruckte Dokument.",
        ),
        Concern::SeveralDiscounts => (
            "It has several discounts or surcharges, and sevDesk counts only the newest in the total.",
            "Es gibt mehrere Rabatte oder Aufschläge. sevDesk rechnet nur den neuesten in den Betrag ein.",
        ),
    };
    language.pick(english, german).to_owned()
}
