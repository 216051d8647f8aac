//! Closing a month: the plan, the writes that it uses, and the checks at its end.

mod archive;
mod bank_lines;
mod book_to_account;
mod checks;
mod closing;
mod correct;
mod generated;
mod helpers;
mod import_accounts;
mod interrupted;
mod planning;
mod restrictions;
