//! Tax rule and booking accounts of a voucher: as named, as last time, or by default.

use rust_decimal::Decimal;

use super::known::Known;
use crate::books::{BookingAccount, Company, Contents, Document, DocumentType, Money, Position, Sums, TaxRule, text};
use crate::error::{Error, Result};
use crate::language::{Language, say};
use crate::sevdesk::Reader;
use crate::tools::documents::describe;

/// For a supplier without earlier vouchers: other expenses, outside services, goods. SKR04, then SKR03.
const CATCH_ALL_ACCOUNTS: [(&str, &str); 4] = [("6300", "4900"), ("5900", "3100"), ("5200", "3200"), ("6815", "4930")];
const LOOK_IT_UP: &str = "sevdesk_reference_lookup lists the booking accounts with their tax rules.";

/// A position in the voucher's currency, whose account may still be open.
pub struct Entry {
    pub name: Option<String>,
    pub gross: Money,
    pub rate: Decimal,
    /// A number or a name.
    pub account: Option<String>,
}

pub struct Bookkeeper {
    pub company: Company,
    accounts: Vec<BookingAccount>,
    /// The supplier's latest finished voucher.
    precedent: Option<Contents>,
}

impl Bookkeeper {
    pub async fn new(books: &Reader, company: Company, known: &Known, voucher: &Document) -> Result<Self> {
        let mut precedent = None;
        if let Some(latest) = known.latest_like(voucher) {
            precedent = Some(Contents::load(books, latest.clone()).await?);
        }
        Ok(Self { company, accounts: books.booking_accounts().await?, precedent })
    }

    /// The first of last time's rule, the usual one and the named account's own that fits every entry.
    pub fn rule_for(&self, r#type: DocumentType, entries: &[Entry]) -> TaxRule {
        let (is_revenue, is_small) = (r#type == DocumentType::Revenue, self.company.small_business);
        let usual = match (is_revenue, is_small) {
            (true, true) => TaxRule::SMALL_BUSINESS,
            (true, false) => TaxRule::DOMESTIC,
            (false, true) => TaxRule::NO_INPUT_VAT,
            (false, false) => TaxRule::INPUT_VAT,
        };
        let named: Vec<&BookingAccount> =
            entries.iter().filter_map(|entry| self.account_called(entry.account.as_ref()?).ok()).collect();
        let fits = |rule: &TaxRule| {
            let rates = entries.iter().map(|entry| entry.rate).filter(|_| *rule != TaxRule::NO_INPUT_VAT);
            rule.check_voucher(is_revenue, is_small, rates).is_ok()
                && named.iter().all(|account| account.tax_rules.contains(rule))
        };
        let last_time = self.precedent.as_ref().and_then(|precedent| precedent.document.tax_rule);
        let of_account =
            named.iter().flat_map(|account| &account.tax_rules).copied().filter(|rule| !rule.is_owed_by_buyer());
        last_time.into_iter().chain([usual]).chain(of_account).find(fits).unwrap_or(usual)
    }

    /// With their sums in the voucher's currency.
    pub fn positions(
        &self,
        language: Language,
        voucher: &Document,
        entries: Vec<Entry>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Position>> {
        let rule = voucher.tax_rule.ok_or_else(|| Error::validation("The voucher has no tax rule. Give `taxRule`."))?;
        // VAT that cannot be deducted is part of the cost.
        let rate_of = |entry: &Entry| if rule == TaxRule::NO_INPUT_VAT { Decimal::ZERO } else { entry.rate };
        let is_revenue = voucher.r#type == DocumentType::Revenue;
        rule.check_voucher(is_revenue, self.company.small_business, entries.iter().map(rate_of))
            .map_err(Error::validation)?;
        let mut positions = Vec::new();
        for entry in entries {
            let tax_rate = rate_of(&entry);
            let account = match &entry.account {
                Some(typed) => self.account_called(typed)?,
                None => {
                    let (account, warning) = self.suggestion(language, voucher.r#type, rule, tax_rate)?;
                    warnings.extend(warning.filter(|warning| !warnings.contains(warning)));
                    account
                }
            };
            check_account(account, voucher.r#type, rule, tax_rate)?;
            let sums = Sums::of(entry.gross, tax_rate, false);
            positions.push(Position {
                name: entry.name,
                tax_rate,
                sums,
                account: Some(account.posted()),
                ..Position::default()
            });
        }
        Ok(positions)
    }

    /// For the preview: where a default came from.
    pub fn precedent(&self, language: Language) -> Option<String> {
        self.precedent.as_ref().map(|precedent| describe::name(language, &precedent.document))
    }

    fn account_called(&self, typed: &str) -> Result<&BookingAccount> {
        let plain = |number: &str| number.trim_start_matches('0').to_owned();
        let number = plain(typed.split_whitespace().next().unwrap_or_default());
        let by_number =
            self.accounts.iter().find(|account| account.number.as_deref().map(plain).as_ref() == Some(&number));
        let mut by_name = self
            .accounts
            .iter()
            .filter(|account| account.name.as_deref().map(text::squeezed) == Some(text::squeezed(typed)));
        by_number.or_else(|| by_name.next().filter(|_| by_name.next().is_none())).ok_or_else(|| {
            Error::validation(format!(
                "`account` must be the number of one booking account, and an id is no number. {LOOK_IT_UP}"
            ))
        })
    }

    fn suggestion(
        &self,
        language: Language,
        r#type: DocumentType,
        rule: TaxRule,
        rate: Decimal,
    ) -> Result<(&BookingAccount, Option<String>)> {
        let fitting = |is_it: &dyn Fn(&BookingAccount) -> bool| {
            self.accounts.iter().find(|account| is_it(account) && account.check(r#type, rule, rate).is_ok())
        };
        let mut earlier: Vec<&Position> = self.precedent.iter().flat_map(|precedent| &precedent.positions).collect();
        earlier.sort_by_key(|position| (position.tax_rate != rate, -position.sums.gross.abs()));
        // That a supplier once sold us a fixed asset says little about the next purchase.
        let mut used =
            earlier.iter().filter_map(|position| position.account.as_ref()).filter(|account| !account.is_asset);
        if let Some(account) = used.find_map(|used| fitting(&|account| account.id == used.id)) {
            return Ok((account, None));
        }
        let is_skr03 = self.company.chart_of_accounts.as_deref().is_some_and(|chart| chart.ends_with("03"));
        let mut numbers = CATCH_ALL_ACCOUNTS.into_iter().map(|(skr04, skr03)| if is_skr03 { skr03 } else { skr04 });
        let account = numbers.find_map(|number| fitting(&|account| account.number.as_deref() == Some(number)));
        let warning = say!(
            language,
            "No earlier voucher of this supplier suggests a booking account, so a general one stands in. Check it.",
            "Kein früherer Beleg dieses Lieferanten legt ein Buchungskonto nahe, daher steht hier ein allgemeines. Bitte prüfen."
        );
        let missing = || Error::validation(format!("Give `account`: no earlier voucher suggests one. {LOOK_IT_UP}"));
        Ok((account.ok_or_else(missing)?, Some(warning)))
    }
}

pub fn check_account(account: &BookingAccount, r#type: DocumentType, rule: TaxRule, rate: Decimal) -> Result<()> {
    let number = text::one_line(account.number.as_deref().unwrap_or_default(), 10);
    account
        .check(r#type, rule, rate)
        .map_err(|problem| Error::validation(format!("The booking account {number} {problem}. {LOOK_IT_UP}")))
}
