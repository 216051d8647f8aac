//! What sets a company's edition apart from the bundle as it was released.

use serde_json::Value;

use super::contents::BundleContents;
use super::defaults::{self, Defaults};
use super::layout::installed_path;
use super::plain_text;
use super::privacy_policy;
use crate::guard::restrictions::Rules;
use crate::settings::Setting;
use crate::settings::definitions::{panel_fields, tier_switch};
use crate::tier::Tier;
use crate::tools;

const SUPPORT_FLAG: &str = "--support=";

#[derive(Debug, Default)]
pub(super) struct Edition {
    /// The content of each restrictions file. Each applies on its own, so a further one can only forbid more.
    pub restrictions: Vec<Vec<u8>>,
    pub defaults: Defaults,
    pub support: Option<String>,
    /// The link to the company's own policy, which the manifest lists after sevDesk's.
    pub privacy_policy: Option<String>,
}

impl Edition {
    /// Reads the edition from a bundle. A default, a text or a link that `customize` would have refused is left out, so
    /// that `deviations` reports it.
    pub fn of(contents: &BundleContents) -> Self {
        let restrictions = (0..).map_while(|index| contents.file(&restrictions_path(index))).map(<[u8]>::to_vec);
        let defaults = panel_fields().filter_map(|field| {
            let default = &contents.manifest["user_config"][field.key]["default"];
            defaults::is_allowed(&field, default).then(|| (field.key, default.clone()))
        });
        let arguments = contents.manifest["server"]["mcp_config"]["args"].as_array().into_iter().flatten();
        let support = arguments.filter_map(Value::as_str).find_map(|argument| argument.strip_prefix(SUPPORT_FLAG));
        Self {
            restrictions: restrictions.collect(),
            defaults: defaults.collect(),
            support: support.filter(|text| plain_text::check(text).is_ok()).map(str::to_owned),
            privacy_policy: contents.manifest["privacy_policies"][1]
                .as_str()
                .and_then(|link| privacy_policy::parse(link).ok()),
        }
    }

    /// Each file's path in the bundle, and its content.
    pub fn restriction_files(&self) -> impl Iterator<Item = (String, &[u8])> {
        self.restrictions.iter().enumerate().map(|(index, content)| (restrictions_path(index), content.as_slice()))
    }

    pub fn arguments(&self) -> Vec<String> {
        let restrictions = self.restriction_files().flat_map(|(path, _)| restriction_arguments(&path));
        restrictions.chain(self.support.iter().map(|text| format!("{SUPPORT_FLAG}{text}"))).collect()
    }

    pub fn allows_changes(&self) -> bool {
        let mut tier_fields = Tier::ALL.into_iter().filter_map(|tier| tier_switch(tier)?.field());
        tier_fields.any(|field| self.defaults.get(field.key) == Some(&Value::Bool(true)))
    }
}

/// The launch arguments that make the server obey a restrictions file of the bundle.
pub(super) fn restriction_arguments(path: &str) -> [String; 2] {
    ["--restrictions".to_owned(), installed_path(path)]
}

pub(super) fn check_restrictions(content: &[u8]) -> Result<(), String> {
    let text = str::from_utf8(content).map_err(|_| "it is not saved as UTF-8")?;
    plain_text::check_no_token(text).map_err(|cause| format!("it {cause}"))?;
    Rules::parse(text, &tools::restrictable_names()).map(drop)
}

fn restrictions_path(index: usize) -> String {
    format!("restrictions/{}.toml", index + 1)
}
