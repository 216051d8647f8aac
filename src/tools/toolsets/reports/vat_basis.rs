//! Reads the filed VAT returns, and finds out from them whether VAT is due on invoicing or on payment.

use std::sync::Arc;

use crate::books::reports::vat::{self, Basis, FiledReturn};
use crate::error::{Error, Result};
use crate::sevdesk::{Reader, unless_refused};
use crate::tools::framework::report_cache::{Fetched, ReportCache};

pub type FiledReturns = Fetched<Vec<FiledReturn>>;

/// Fetches the filed VAT returns, or `None` if they cannot be read.
pub async fn filed_returns(cache: &ReportCache) -> Result<Option<Arc<FiledReturns>>> {
    let read = |sevdesk: Reader| async move {
        let listing = sevdesk.filed_returns().await?;
        Ok(Fetched::new(listing.rows, listing.gaps))
    };
    unless_refused(cache.get_or_read("filed returns", read).await)
}

/// Returns the given basis, or else that of the newest filed return. If any return could not be read, it may be the
/// newest, so the basis must then be given.
pub fn choose_basis(given: Option<Basis>, returns: Option<&FiledReturns>) -> Result<Basis> {
    let (newest, cause) = match returns {
        Some(returns) if returns.gaps().is_empty() => {
            (vat::newest_return(returns.value()), "no VAT return was filed through sevDesk")
        }
        _ => (None, "the filed returns could not all be read"),
    };
    given.or(newest.map(|filed| filed.basis)).ok_or_else(|| {
        Error::validation(format!("`basis` is required, because {cause}. Ask the user: Soll is accrual, Ist is cash."))
    })
}
