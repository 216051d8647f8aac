//! The reasons for which a bundle's zip is refused.

/// Every text in these errors is safe to print.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadArchive {
    #[error("it is cut off, or no bundle at all; fetch it again")]
    Truncated,
    #[error("its archive is damaged ({0}); fetch it again")]
    Damaged(String),
    #[error("it would unpack to far more than a bundle can hold, like a zip bomb; do not install it")]
    ZipBomb,
    #[error("the entry `{0}` is not the size that it declares, like a zip bomb; do not install it")]
    WrongSize(String),
    #[error("two entries would be unpacked to the same place; do not install it")]
    Duplicate,
    #[error("the entry `{0}` is a link or another special file; do not install it")]
    Link(String),
    #[error("the entry `{0}` would be unpacked outside the extension's folder; do not install it")]
    LeavesFolder(String),
    #[error("the entry `{0}` has a name that not every system unpacks the same way; do not install it")]
    AmbiguousName(String),
    #[error("the entry `{0}` is a folder, so the bundle was zipped anew by hand; start from the original")]
    Folder(String),
    #[error("it holds no readable manifest.json, so it is no bundle")]
    NoManifest,
}
