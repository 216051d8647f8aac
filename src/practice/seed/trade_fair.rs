//! Marks some documents of the history as those of a trade fair. It runs last and adds no document, so that it moves no
//! figure and no other id.

use jiff::ToSpan;
use jiff::civil::Date;

use super::parties;
use crate::practice::database::Database;
use crate::practice::database::kind::Kind;
use crate::practice::error::Result;

const FAIR: &str = "Herbstmesse";
const TRAVEL: &str = "Reisen";

/// The fair was in the last September whose bills have all been paid.
pub fn label_documents(database: &mut Database, today: Date) -> Result<()> {
    let year = today.saturating_sub(11.months()).year();
    let centre = database.add_cost_centre("300", "Vertrieb");
    let of_month = |database: &Database, kind, month, is_wanted: &dyn Fn(&str, &str) -> bool| {
        let documents = database.documents(kind).values().filter(|document| {
            let (head, day) = (&document.head, document.head.date.day());
            let party = head.contact.and_then(|id| database.contacts.get(&id)).map(|contact| contact.display_name());
            (day.year(), day.month()) == (year, month)
                && is_wanted(head.number.as_deref().unwrap_or_default(), &party.unwrap_or_default())
        });
        documents.map(|document| (kind, document.id)).collect::<Vec<_>>()
    };
    let numbered =
        |month, prefix: &str| of_month(database, Kind::Voucher, month, &|number, _| number.starts_with(prefix));
    let (tickets, later_tickets) = (numbered(9, "MB-2"), numbered(10, "MB-2"));
    let (prints, postage) = (numbered(9, "BD-2"), numbered(9, "PORTO-2"));
    let sales = of_month(database, Kind::Invoice, 9, &|_, party| party == parties::BOOKSHOP);

    for document in [&tickets[..], &prints, &postage, &sales].concat() {
        database.add_tag(document, FAIR)?;
    }
    for document in [&tickets[..], &later_tickets].concat() {
        database.add_tag(document, TRAVEL)?;
    }
    for document in [tickets, postage].concat() {
        database.backdate_cost_centre(document, centre);
    }
    Ok(())
}
