//! Fetches what the choice of tax rule and accounts rests on, and words its outcome.

use crate::books::chart::Chart;
use crate::books::voucher::AccountProblem;
use crate::books::voucher::booking::{AccountAssigner, BookingRefusal, PositionInput, RuleChoice};
use crate::books::voucher::known::KnownVouchers;
use crate::books::{Company, Document, FullDocument, Position, TaxRule, text};
use crate::error::{Error, Result};
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::toolsets::documents::describe;

const LOOK_IT_UP: &str = "sevdesk_reference_lookup lists the booking accounts with their tax rules.";
const ONLY_IN_SEVDESK: &str = "Fixed assets, tax payments, loans, transfers and Bewirtung are among those left out. \
                               The user must enter such a voucher in sevDesk; as a draft there, it can be finalized \
                               and paid from here.";

pub struct AccountAssignment {
    pub positions: Vec<Position>,
    /// The name of the supplier's earlier voucher, from which defaults come.
    pub precedent: Option<String>,
    pub warning: Option<String>,
}

/// Sets the voucher's tax rule, and returns its positions.
pub async fn book(
    sevdesk: &Reader,
    language: Language,
    company: &Company,
    known: &KnownVouchers,
    voucher: &mut Document,
    rule: RuleChoice,
    entries: &[PositionInput],
) -> Result<AccountAssignment> {
    let precedent = match known.latest_from_same_supplier(voucher) {
        Some(latest) => Some(FullDocument::load(sevdesk, latest.clone()).await?),
        None => None,
    };
    let bookkeeper = AccountAssigner {
        small_business: company.small_business,
        chart: company.chart(),
        accounts: &sevdesk.booking_accounts().await?,
        previous_voucher: precedent.as_ref(),
    };
    let booked = bookkeeper.assign(voucher.r#type, rule, entries);
    let booked = booked.map_err(|refusal| Error::validation(explanation(&refusal, company)))?;
    voucher.tax_rule = Some(booked.rule);
    let warning = say!(
        language,
        "No earlier voucher of this supplier suggests a booking account, so a general one stands in. Check it.",
        "Kein früherer Beleg dieses Lieferanten legt ein Buchungskonto nahe, daher steht hier ein allgemeines. Bitte \
         prüfen."
    );
    Ok(AccountAssignment {
        positions: booked.positions,
        precedent: precedent.map(|precedent| describe::name(language, &precedent.document)),
        warning: booked.uses_general_account.then_some(warning),
    })
}

pub fn explanation(refusal: &BookingRefusal, company: &Company) -> String {
    let short = |number: &str| text::one_line(number, 60);
    let chart = if company.chart() == Chart::Skr03 { "SKR03" } else { "SKR04" };
    match refusal {
        BookingRefusal::Rule(sentence) => sentence.clone(),
        BookingRefusal::SeveralRules(rules) => format!(
            "Give `taxRule`: the booking account allows the rules {}, which land on different lines of the VAT return.",
            TaxRule::join_ids(rules.iter().copied())
        ),
        BookingRefusal::Account { number, problem } => {
            let advice = match problem {
                AccountProblem::Rule { used: TaxRule::NO_INPUT_VAT, .. } if !company.small_business => {
                    "To book VAT that cannot be deducted as cost, give the gross amount at 0 % under rule 9."
                }
                _ => LOOK_IT_UP,
            };
            format!("The booking account {} {problem}. {advice}", short(number))
        }
        BookingRefusal::NotOffered { typed, id_of: Some(number) } => format!(
            "sevDesk's API offers no booking account {} in {chart}, the company's chart. That is the id of account {}, \
             and an id is no number. {LOOK_IT_UP}",
            short(typed),
            short(number)
        ),
        BookingRefusal::NotOffered { typed, id_of: None } => format!(
            "sevDesk's API offers no booking account {} in {chart}, the company's chart. {ONLY_IN_SEVDESK} \
             {LOOK_IT_UP}",
            short(typed)
        ),
        BookingRefusal::SeveralAccounts(numbers) => {
            format!(
                "Several booking accounts have that name: {}. Give `account` as a number.",
                short(&numbers.join(", "))
            )
        }
        BookingRefusal::PrecedentNotOffered { number } => format!(
            "This supplier's last voucher is on the booking account {}, which sevDesk's API does not offer. \
             {ONLY_IN_SEVDESK} If this one is of another kind, give `account`.",
            short(number)
        ),
        BookingRefusal::NoAccountSuggested => format!("Give `account`: no earlier voucher suggests one. {LOOK_IT_UP}"),
    }
}
