//! Works out which kinds of data are kept from the model.

use std::time::Duration;

use super::rules::Rules;
use crate::books::ReferenceId;
use crate::guard::Guard;
use crate::personal::PersonalKinds;
use crate::settings::definitions::WITHHOLD;

const MAX_WAIT_FOR_ACCOUNT: Duration = Duration::from_secs(5);

impl Guard {
    /// What is withheld in this account. If the account is not known, the sections of all accounts apply.
    pub fn withheld(&self, account: Option<ReferenceId>) -> PersonalKinds {
        self.withheld_with_sections(|id| account.is_none_or(|account| account == id))
    }

    pub fn withheld_in_every_account(&self) -> PersonalKinds {
        self.withheld_with_sections(|_| false)
    }

    /// Returns the account to pass to `withheld`. sevDesk is asked only if the answer makes a difference.
    pub async fn account_for_withholding(&self) -> Option<ReferenceId> {
        if let Some(account) = self.settings.grant.as_ref().and_then(|grant| grant.account) {
            return Some(account);
        }
        if !self.settings.problems.is_empty() || self.withheld(None) == self.withheld_in_every_account() {
            return None;
        }
        let account = async { self.client.reader().await?.cached_company().await.map(|company| company.id) };
        tokio::time::timeout(MAX_WAIT_FOR_ACCOUNT, account).await.ok()?.ok()
    }

    fn withheld_with_sections(&self, applies: impl Fn(ReferenceId) -> bool) -> PersonalKinds {
        if self.settings.is_on(&WITHHOLD) {
            return PersonalKinds::all();
        }
        let of_rules = |rules: Rules| {
            let sections = rules.sections().filter(|(id, _)| applies(*id));
            sections.fold(rules.withhold, |kinds, (_, section)| kinds | section.withhold)
        };
        // A file that cannot be read may name any kind.
        let of_files =
            self.restrictions.read().into_iter().map(|file| file.rules.map_or(PersonalKinds::all(), of_rules));
        of_files.collect::<PersonalKinds>().with_implied()
    }
}
