//! Large books, and what the product asks sevDesk for during a call.

use std::sync::LazyLock;

use sevdesk_mcp::practice::{Company, Options};

use crate::support::{RecordedRequest, Sevdesk};

/// Its lists of invoices, vouchers, transactions and contacts each take more than a page. No test changes it.
pub fn large_books() -> Sevdesk {
    static COMPANY: LazyLock<Company> =
        LazyLock::new(|| Company::new(&Options { documents: Some(2000), contacts: Some(1100), ..Options::today() }));
    Sevdesk::serving(COMPANY.clone())
}

pub fn requests_during<T>(sevdesk: &Sevdesk, work: impl FnOnce() -> T) -> (T, Vec<RecordedRequest>) {
    let before = sevdesk.requests().len();
    (work(), sevdesk.requests().split_off(before))
}

/// How many rows these requests bring, going by sevDesk's answers to them now.
pub fn rows_read(sevdesk: &Sevdesk, requests: &[RecordedRequest]) -> usize {
    let lists = requests.iter().filter(|request| request.query.contains("limit="));
    lists.map(|request| sevdesk.rows(&format!("{}?{}", request.path, request.query)).len()).sum()
}
