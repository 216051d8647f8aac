//! The paths of the fixed files inside a bundle, and the content of those that are built in.

pub(super) const MANIFEST_PATH: &str = "manifest.json";
pub(super) const LAUNCHER_PATH: &str = "server/launch.sh";
pub(super) const LICENSE_PATH: &str = "LICENSE";
pub(super) const NOTICES_PATH: &str = "THIRD-PARTY-NOTICES.txt";
pub(super) const LAUNCHER: &[u8] = include_bytes!("launch.sh");
pub(super) const LICENSE: &[u8] = include_bytes!("../../LICENSE");

/// The full path of a file once the bundle is installed. The host does not start the server in the extension's folder,
/// so a relative path would not work.
pub(super) fn installed_path(path: &str) -> String {
    format!("${{__dirname}}/{path}")
}
