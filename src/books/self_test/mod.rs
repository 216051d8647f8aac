//! Holding our assumptions about sevDesk against an account's own records.
