//! Gives a draft its tax rule, and for the One Stop Shop the country in which it is taxed.

use super::positions::PositionEdits;
use crate::books::draft::SalesDraft;
use crate::books::sales::one_stop_shop::{self, DistanceSales};
use crate::books::sales::pricing;
use crate::books::sales::rule_choice::{self, OpenChoice, RuleReason, Sale};
use crate::books::{Company, Country, Day, Document, DocumentKind, DocumentType, FullDocument, TaxRule, text};
use crate::error::{Error, OrAbsent, Result};
use crate::guard::Preview;
use crate::language::{Language, say};
use crate::sevdesk::{DocumentQuery, Reader};
use crate::tools::framework::values::{SingleLine, TaxRuleChoice};
use crate::tools::toolsets::documents::{customer, related};

pub struct Wanted<'a> {
    pub rule: Option<TaxRuleChoice>,
    pub delivery_country: Option<&'a SingleLine>,
    pub positions: PositionEdits<'a>,
}

/// `earlier` is the head that the draft began with.
pub async fn apply(
    sevdesk: &Reader,
    company: &Company,
    draft: &mut SalesDraft,
    earlier: &mut Document,
    wanted: Wanted<'_>,
) -> Result<()> {
    if is_one_stop_shop(earlier) && earlier.delivery_country.is_none() {
        // sevDesk takes the billing country by itself, so naming that is no change and is not sent.
        earlier.delivery_country = one_stop_shop::country_of(earlier, &sevdesk.countries().await?.rows);
        if let Some(before) = &mut draft.before {
            before.document.delivery_country.clone_from(&earlier.delivery_country);
        }
    }
    if let Some(SingleLine(typed)) = wanted.delivery_country {
        draft.after.document.delivery_country = Some(country_code(&sevdesk.countries().await?.rows, typed)?);
    }
    match wanted.rule {
        Some(TaxRuleChoice::Rule(rule)) => draft.after.document.tax_rule = Some(rule),
        Some(TaxRuleChoice::Auto) => {
            if wanted.delivery_country.is_some() {
                require_consumer_abroad(sevdesk, &draft.after.document).await?;
            }
            choose_rule(sevdesk, company, draft, wanted.positions).await?;
        }
        None => {}
    }
    let (document, is_chosen) = (&mut draft.after.document, wanted.rule == Some(TaxRuleChoice::Auto));
    if is_one_stop_shop(document) {
        set_country(sevdesk, document).await?;
    } else if wanted.delivery_country.is_some() && !is_chosen {
        return Err(Error::validation(
            "`deliveryCountry` is for the One Stop Shop. Give `taxRule` with it: \"auto\", or 18, 19 or 20.",
        ));
    } else if is_one_stop_shop(earlier) || wanted.delivery_country.is_some() {
        document.delivery_country = None;
    }
    let is_taxed_anew =
        (document.tax_rule, &document.delivery_country) != (earlier.tax_rule, &earlier.delivery_country);
    if is_taxed_anew && (is_chosen || is_one_stop_shop(document) || is_one_stop_shop(earlier)) {
        move_rates(sevdesk, &mut draft.after, earlier).await?;
    }
    Ok(())
}

async fn require_consumer_abroad(sevdesk: &Reader, document: &Document) -> Result<()> {
    let customer = customer::read(sevdesk, document).await?;
    if customer.is_consumer_in_other_eu_state() && !customer.is_business() {
        return Ok(());
    }
    Err(Error::validation(format!(
        "With `taxRule` \"auto\", `deliveryCountry` is only for a consumer, and one of {}. Leave it out, and give the \
         rule's id if the place of delivery decides.",
        one_stop_shop::state_codes()
    )))
}

/// A position from the catalogue gets its part's rate back, which a rule without VAT had hidden.
async fn move_rates(sevdesk: &Reader, draft: &mut FullDocument, earlier: &Document) -> Result<()> {
    for position in &mut draft.positions {
        let part = match position.part_id {
            Some(id) => sevdesk.part(id).await.or_absent()?,
            None => None,
        };
        position.tax_rate = pricing::moved_rate(position.tax_rate, part.as_ref(), earlier, &draft.document);
    }
    Ok(())
}

fn is_one_stop_shop(document: &Document) -> bool {
    document.tax_rule.is_some_and(TaxRule::is_one_stop_shop)
}

fn country_code(countries: &[Country], typed: &str) -> Result<String> {
    let country = Country::all_called(countries, typed).into_iter().next().ok_or_else(|| {
        Error::validation(format!(
            "`deliveryCountry`: {:?} is not a country that sevDesk knows. The One Stop Shop is for {}.",
            text::truncate(typed, 40),
            one_stop_shop::state_codes()
        ))
    })?;
    Ok(country.code.to_uppercase())
}

async fn set_country(sevdesk: &Reader, document: &mut Document) -> Result<()> {
    let (countries, invoice) = tokio::try_join!(sevdesk.countries(), related::credited_invoice(sevdesk, document))?;
    // A credit note takes back tax in the state where its invoice was taxed.
    let taxed = invoice.as_ref().unwrap_or(document);
    document.delivery_country = one_stop_shop::country_of(taxed, &countries.rows);
    if one_stop_shop::standard_rate_for(document).is_some() {
        return Ok(());
    }
    Err(Error::validation(format!(
        "The One Stop Shop is for sales to another EU state, and this one goes to {}. Give `deliveryCountry` as one of \
         {}, or choose another `taxRule`.",
        text::one_line(document.delivery_country.as_deref().unwrap_or("no known country"), 20),
        one_stop_shop::state_codes()
    )))
}

async fn choose_rule(
    sevdesk: &Reader,
    company: &Company,
    draft: &mut SalesDraft,
    positions: PositionEdits<'_>,
) -> Result<()> {
    let document = &mut draft.after.document;
    let default = pricing::default_rule(document.r#type, company.small_business);
    if let Some(invoice) = related::credited_invoice(sevdesk, document).await? {
        document.tax_rule = invoice.tax_rule.or(Some(default));
        return Ok(());
    }
    if company.small_business || document.r#type == DocumentType::Commission {
        document.tax_rule = Some(default);
        return Ok(());
    }
    // The rule depends on what is sold and for how much, so the positions are first worked out as a German sale.
    let mut trial = draft.after.clone();
    trial.document.tax_rule = Some(default);
    trial.positions = positions.resolve(sevdesk, &trial).await?;
    trial.recalculate();
    let of_customer = DocumentQuery { contact: trial.document.party.id, ..DocumentQuery::default() };
    let (customer, earlier) = tokio::try_join!(
        customer::read(sevdesk, &trial.document),
        sevdesk.documents(DocumentKind::Invoice, &of_customer)
    )?;
    let distance_sales = if customer.is_consumer_in_other_eu_state() && !customer.is_business() {
        sevdesk.distance_sales(trial.document.day.unwrap_or_else(Day::today)).await?
    } else {
        DistanceSales::default()
    };
    let sale = Sale {
        customer: &customer,
        earlier: &earlier.require_complete()?,
        is_billed_by_time: rule_choice::is_billed_by_time(&trial),
        net: trial.document.sums_in_own_currency().net,
        distance_sales: &distance_sales,
    };
    let (rule, reason) = rule_choice::choose(&sale).map_err(refusal)?;
    (draft.after.document.tax_rule, draft.rule_reason) = (Some(rule), Some(reason));
    Ok(())
}

fn refusal(open: OpenChoice) -> Error {
    let cause = match open {
        OpenChoice::Between(rules) => {
            let choices: Vec<String> =
                rules.into_iter().map(|rule| format!("{} for {}", rule.0, when_it_fits(rule))).collect();
            format!("What is sold decides, and no earlier invoices show it. Give {}.", choices.join("; "))
        }
        OpenChoice::InvalidVatId => {
            "The customer's VAT id is not a valid one of an EU state. Ask the user for the right \
                                     one, and store it with sevdesk_contact_update."
                .to_owned()
        }
        OpenChoice::BusinessWithoutVatId => {
            "The customer is an organisation in another EU state, and has no VAT id. Ask \
                                             the user for it, and store it with sevdesk_contact_update. Without one, \
                                             the customer is taxed as a consumer: give 1, or 18, 19 or 20 for the One \
                                             Stop Shop."
                .to_owned()
        }
        OpenChoice::VatIdOfOtherCountry => {
            "The customer's address and VAT id are of different countries. Ask the user \
                                            where the sale goes, and give the rule's id."
                .to_owned()
        }
    };
    Error::validation(format!("`taxRule`: No rule could be chosen. {cause}"))
}

fn when_it_fits(rule: TaxRule) -> &'static str {
    match rule {
        TaxRule::EXPORT => "goods that leave the EU",
        TaxRule::INTRA_EU_SUPPLY => "goods that are shipped there",
        TaxRule::EU_SERVICES => "a service",
        TaxRule::NOT_TAXABLE_HERE => "a service that is taxed in the customer's country",
        TaxRule::ONE_STOP_SHOP_GOODS => "goods",
        TaxRule::ONE_STOP_SHOP_DIGITAL => "a download, software or a recorded course",
        TaxRule::ONE_STOP_SHOP_OTHER => "another service that is taxed there, such as an event or a live online course",
        TaxRule::EXEMPT => "a sale that is exempt under §4 UStG",
        _ => "a sale that is taxed in Germany, as most services to consumers are",
    }
}

pub fn add_reason_to_preview(preview: &mut Preview, language: Language, draft: &SalesDraft) {
    let Some(reason) = draft.rule_reason else { return };
    let (english, german) = match reason {
        RuleReason::InGermany => ("The customer is in Germany.", "Der Kunde sitzt in Deutschland."),
        RuleReason::AsEarlierInvoices => {
            ("This customer's latest invoices have it.", "Die letzten Rechnungen an diesen Kunden haben sie.")
        }
        RuleReason::ServiceToBusiness => (
            "Hours or days are billed to a business abroad, so this is taken for a service.",
            "Einem Unternehmen im Ausland werden Stunden oder Tage berechnet. Das gilt als Dienstleistung.",
        ),
        RuleReason::BelowThreshold => (
            "Sales to consumers in other EU states are below the threshold.",
            "Die Umsätze mit Verbrauchern in anderen EU-Staaten liegen unter der Schwelle.",
        ),
        RuleReason::AsOtherConsumers => {
            ("Your other One Stop Shop invoices have it.", "Ihre anderen Rechnungen im One Stop Shop haben sie.")
        }
    };
    preview.fact(language.pick("Why this tax rule", "Grund der Steuerregel"), language.pick(english, german));
    // Earlier invoices say nothing certain about what is sold this time.
    if reason == RuleReason::AsEarlierInvoices || reason == RuleReason::AsOtherConsumers {
        let rule = draft.after.document.tax_rule.map_or("", |rule| language.pick(rule.english(), rule.german()));
        preview.warnings.push(say!(
            language,
            "The tax rule was taken from earlier invoices ({rule}). It holds only if the same kind of thing is sold.",
            "Die Steuerregel stammt aus früheren Rechnungen ({rule}). Sie gilt nur, wenn Gleichartiges verkauft wird."
        ));
    }
}
