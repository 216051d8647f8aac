//! Words why a voucher's booking account or tax rule is refused.

use crate::books::chart::Chart;
use crate::books::voucher::AccountProblem;
use crate::books::voucher::booking::BookingRefusal;
use crate::books::{Company, TaxRule, text};

const LOOKUP_ADVICE: &str = "sevdesk_reference_lookup lists the booking accounts with their tax rules.";

const ONLY_IN_SEVDESK: &str = "Fixed assets, tax payments, loans, transfers and Bewirtung are among those left out. \
                               The user must enter the first such voucher in sevDesk. \
                               sevdesk_transaction_book_to_account takes an account that a finished voucher has.";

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
                _ => LOOKUP_ADVICE,
            };
            format!("The booking account {} {problem}. {advice}", short(number))
        }
        BookingRefusal::NotOffered { typed, id_of: Some(number) } => format!(
            "sevDesk's API offers no booking account {} in {chart}, the company's chart. That is the id of account {}, \
             and an id is no number. {LOOKUP_ADVICE}",
            short(typed),
            short(number)
        ),
        BookingRefusal::NotOffered { typed, id_of: None } => format!(
            "sevDesk's API offers no booking account {} in {chart}, the company's chart. {ONLY_IN_SEVDESK} \
             {LOOKUP_ADVICE}",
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
        BookingRefusal::NoAccountSuggested => {
            format!("Give `account`: no earlier voucher suggests one. {LOOKUP_ADVICE}")
        }
    }
}
