//! Makes a company edition of a bundle.

use super::archive::{Archive, PackError};
use super::contents::BundleContents;
use super::deviations::deviations;
use super::edition::{self, Edition};
use super::privacy_policy;
use super::{defaults, manifest, plain_text};

#[derive(Debug, Default)]
pub struct EditionChanges {
    /// The text of a restrictions file.
    pub restrictions: Option<String>,
    /// New defaults for the panel, each written as `KEY=VALUE`.
    pub defaults: Vec<String>,
    pub support: Option<String>,
    pub privacy_policy: Option<String>,
}

pub struct CustomizedBundle {
    pub file: Vec<u8>,
    pub has_inherited_restrictions: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum CustomizeError {
    #[error("it is not as this version packs it, so restrictions might not bind. {0} `bundle inspect` shows more")]
    Deviation(String),
    #[error("the restrictions file is not usable: {0}")]
    Restrictions(String),
    #[error("{0}")]
    Default(String),
    #[error("the support text {0}")]
    Support(String),
    #[error("the privacy policy {0}")]
    PrivacyPolicy(String),
    #[error(transparent)]
    Pack(#[from] PackError),
}

/// New restrictions are added to earlier ones, while a default, a support text or a privacy policy replaces the earlier
/// one. The result is unsigned.
pub fn customize(contents: &BundleContents, changes: EditionChanges) -> Result<CustomizedBundle, CustomizeError> {
    let mut edition = Edition::of(contents);
    let has_inherited_restrictions = !edition.restrictions.is_empty();
    edition.defaults.extend(defaults::parse(&changes.defaults).map_err(CustomizeError::Default)?);
    if let Some(support) = changes.support.as_deref().map(str::trim) {
        plain_text::check(support).map_err(CustomizeError::Support)?;
        edition.support = (!support.is_empty()).then(|| support.to_owned());
    }
    if let Some(link) = changes.privacy_policy.as_deref().map(str::trim) {
        let link = (!link.is_empty()).then(|| privacy_policy::parse(link)).transpose();
        edition.privacy_policy =
            link.map_err(CustomizeError::PrivacyPolicy)?.filter(|link| link != privacy_policy::OF_SEVDESK);
    }
    if let Some(rules) = changes.restrictions.map(String::into_bytes) {
        edition::check_restrictions(&rules).map_err(CustomizeError::Restrictions)?;
        if !edition.restrictions.contains(&rules) {
            edition.restrictions.push(rules);
        }
    }
    if let Some(deviation) = deviations(contents).into_iter().next() {
        return Err(CustomizeError::Deviation(deviation));
    }
    Ok(CustomizedBundle { file: repack(contents, &edition)?, has_inherited_restrictions })
}

fn repack(contents: &BundleContents, edition: &Edition) -> Result<Vec<u8>, PackError> {
    let manifest = manifest::files(&contents.platforms(), edition);
    let manifest = manifest.iter().map(|(path, content)| (path.clone(), content.as_bytes()));
    let replaced: Vec<_> = manifest.chain(edition.restriction_files()).collect();

    let mut archive = Archive::default();
    for (path, content) in &replaced {
        archive.add_file(path, content)?;
    }
    for (path, file) in contents.files.iter().filter(|(path, _)| replaced.iter().all(|(new, _)| new != *path)) {
        if file.is_executable {
            archive.add_executable(path, &file.content)?;
        } else {
            archive.add_file(path, &file.content)?;
        }
    }
    Ok(archive.into_zip()?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::Platform;
    use crate::bundle::launch_command::LaunchCommand;
    use crate::bundle::tests::{every_system, pack_files};

    fn released() -> BundleContents {
        BundleContents::open(&pack_files(every_system()).expect("it packs")).expect("it opens")
    }

    fn edition_of(contents: &BundleContents, changes: EditionChanges) -> BundleContents {
        BundleContents::open(&customize(contents, changes).expect("it is customized").file).expect("it opens")
    }

    fn restricting(rules: &str) -> EditionChanges {
        EditionChanges { restrictions: Some(rules.to_owned()), ..EditionChanges::default() }
    }

    #[test]
    fn restrictions_add_up_and_apply_on_every_platform() {
        let first = EditionChanges { support: Some("IT, 4711".to_owned()), ..restricting("read_only = true") };
        let mut contents = released();
        for changes in
            [first, restricting("max_amount = 5"), restricting("read_only = true"), EditionChanges::default()]
        {
            contents = edition_of(&contents, changes);
        }
        let edition = Edition::of(&contents);
        assert_eq!(edition.restrictions, [&b"read_only = true"[..], b"max_amount = 5"]);
        assert_eq!(edition.support.as_deref(), Some("IT, 4711"));
        for platform in Platform::ALL {
            let launch = LaunchCommand::of(&contents.manifest, platform);
            assert!(
                launch.applies_restrictions("restrictions/1.toml")
                    && launch.applies_restrictions("restrictions/2.toml"),
                "{platform}"
            );
        }
        assert_eq!(deviations(&contents), [""; 0]);
    }

    #[test]
    fn without_changes_the_bytes_stay_the_same() {
        let unchanged = customize(&released(), EditionChanges::default()).expect("it is customized");
        assert!(unchanged.file == pack_files(every_system()).expect("it packs"));
    }

    #[test]
    fn an_edited_windows_launch_is_refused() {
        let mut contents = released();
        contents.manifest["server"]["mcp_config"]["platform_overrides"]["win32"]["args"][0] = "serve".into();
        assert!(matches!(customize(&contents, EditionChanges::default()), Err(CustomizeError::Deviation(_))));
    }

    #[test]
    fn the_description_promises_reading_only_while_that_is_true() {
        let promises =
            |contents: &BundleContents| contents.manifest["long_description"].to_string().contains("only read");
        let writing = EditionChanges { defaults: vec!["allow_write=true".to_owned()], ..EditionChanges::default() };
        assert!(promises(&released()));
        assert!(!promises(&edition_of(&released(), writing)));
    }
}
