//! The copy of the books in memory: what it reads, how it stays fresh, and when it is dropped.

mod colleague;
mod fresh;
#[cfg(unix)]
mod hosted;
mod lifetime;
mod little_reading;
mod long_reading;
mod random_changes;
mod traffic;
