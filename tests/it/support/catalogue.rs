//! The catalogue of tools as the executable offers it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::generated_files;
use super::setup::Setup;
use super::sevdesk::Sevdesk;

pub fn committed_manifest() -> Value {
    serde_json::from_str(&generated_files::read("manifest.json")).expect("JSON")
}

/// Returns a setup under which every tool is offered.
pub fn everything_on() -> Setup {
    let setup = Setup::with_page(&Sevdesk::empty()).set("TOOLSETS", "all").with_home_as_output_folder();
    let home = setup.path("");
    setup.set("FILE_DIRS", home.display())
}

/// Returns the tier of each tool by its name, as the `tools` command prints them.
pub fn tiers(setup: &Setup) -> BTreeMap<String, String> {
    let printed = String::from_utf8(setup.run(&["tools"], "").stdout).expect("text");
    let name_and_tier = |line: &str| {
        let mut columns = line.split_whitespace().map(str::to_owned);
        columns.next().zip(columns.next()).expect("a name and a tier")
    };
    printed.lines().map(name_and_tier).collect()
}

/// Returns the names, without their prefix, of the tools whose tier fits. `batch` and `resume` have the tier `-`.
pub fn tools_with_tier(setup: &Setup, fits: impl Fn(&str) -> bool) -> Vec<String> {
    let fitting = tiers(setup).into_iter().filter(|(_, tier)| fits(tier));
    let names: Vec<String> = fitting.map(|(name, _)| name.trim_start_matches("sevdesk_").to_owned()).collect();
    assert!(!names.is_empty());
    names
}
