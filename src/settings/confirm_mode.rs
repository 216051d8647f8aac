//! How the settings say that the user is to be asked for approval.

/// What is configured. `Settings::permissions` works out what that means for a given client.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConfirmMode {
    /// The user is asked in the client's own dialog (MCP elicitation).
    Elicit,
    /// The user is asked on a page in the browser.
    Browser,
    /// The user is asked in the dialog if the client has one, and otherwise on the page.
    Auto,
    /// The user is not asked.
    Off,
}
