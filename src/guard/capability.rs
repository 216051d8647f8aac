//! The proof that a `Writer` is being made by the guard.
//!
//! `sevdesk` imports this one type, although the rest of `guard` lies above it. The type has to be
//! declared here, because Rust can keep a constructor private only to a module that contains it.

/// `Writer::new` demands one, and the compiler lets no code outside `guard` make one.
pub struct WriteCapability(());

impl WriteCapability {
    /// Only `run.rs` calls this, for one step that is checked, approved if need be, and logged.
    pub(super) fn new() -> Self {
        Self(())
    }
}
