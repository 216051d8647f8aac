//! Drives the real executable over stdio, against the practice company behind a proxy that counts
//! requests and injects faults. It is one binary, because linking is the slow part.

mod architecture;
mod banking;
mod copy;
#[cfg(target_os = "linux")]
mod extension;
mod guard;
mod month;
mod product;
mod receipts;
#[cfg(unix)]
mod remote;
mod reports;
mod sales;
mod support;
mod tags;
#[path = "../../src/test_data.rs"]
mod test_data;
mod trial;
mod views;
mod withholding;
