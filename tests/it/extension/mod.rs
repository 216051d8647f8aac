//! The extension as owners and support staff meet it.

mod connect;
mod doctor;
mod panel;
mod self_test;
