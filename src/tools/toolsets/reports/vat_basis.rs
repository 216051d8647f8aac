//! Reads the filed VAT returns, and finds out from them whether VAT is due on invoicing or on payment.

use crate::books::reports::vat::{self, Basis, FiledReturn};
use crate::copy::CopyReader;
use crate::error::{Error, Result};
use crate::sevdesk::{Listing, unless_failed};

pub type FiledReturns = Listing<FiledReturn>;

/// Fetches the filed VAT returns, or `None` if they cannot be read.
pub async fn filed_returns(books: &CopyReader) -> Result<Option<FiledReturns>> {
    unless_failed(books.sevdesk().filed_returns().await)
}

/// Returns the given basis, or else that of the newest filed return. If any return could not be read, it may be the
/// newest, so the basis must then be given.
pub fn choose_basis(given: Option<Basis>, returns: Option<&FiledReturns>) -> Result<Basis> {
    let (newest, cause) = match returns {
        Some(returns) if returns.gaps.is_empty() => {
            (vat::newest_return(&returns.rows), "no VAT return was filed through sevDesk")
        }
        _ => (None, "the filed returns could not all be read"),
    };
    given.or(newest.map(|filed| filed.basis)).ok_or_else(|| {
        Error::validation(format!("`basis` is required, because {cause}. Ask the user: Soll is accrual, Ist is cash."))
    })
}
