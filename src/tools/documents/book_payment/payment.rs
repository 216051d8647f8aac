//! One payment on one document: its checks, its requests and its proof.

use super::Source;
use crate::books::{Contents, Day, Difference, Document, DocumentKind, DocumentType, Money, RecordRef, Status};
use crate::error::{Error, Result};
use crate::guard::Landed;
use crate::sevdesk::{Booking, Reader, Settlement, Writer};
use crate::tools::documents::{Summary, describe};
use crate::tools::vouchers;

const LARGEST_DIFFERENCE_PERCENT: u8 = 20;

pub struct Wish {
    pub amount: Option<Money>,
    pub date: Option<Day>,
    pub difference: Option<Difference>,
}

#[derive(Hash)]
pub struct Payment {
    pub document: Document,
    pub booking: Booking,
    /// A voucher draft, which is finalized first.
    pub draft: Option<Contents>,
}

impl Payment {
    pub async fn of(books: &Reader, document: Document, source: &Source, wish: &Wish) -> Result<Self> {
        check_payable(&document)?;
        source.check_direction(&document)?;
        let mut draft = None;
        if document.status == Status::Draft {
            draft = Some(vouchers::ready_draft(books, document.clone()).await?);
        }
        Ok(Self { booking: booking(&document, source, wish)?, document, draft })
    }

    pub fn written_off(&self) -> Money {
        let is_short = matches!(self.booking.settlement, Settlement::Short(_));
        if is_short { self.document.payable() - self.booking.amount } else { Money::ZERO }
    }

    /// The largest amount that it makes binding.
    pub fn weight(&self) -> Money {
        if self.draft.is_some() { self.document.payable() } else { self.booking.amount + self.written_off() }
    }

    pub fn days(&self) -> impl Iterator<Item = Day> {
        self.document.day.filter(|_| self.draft.is_some()).into_iter().chain([self.booking.day])
    }

    pub async fn execute(&self, books: &Writer) -> Result<()> {
        if let Some(draft) = &self.draft {
            books.finalize_voucher(draft).await?;
        }
        books.book_payment(&self.document, &self.booking).await
    }

    pub async fn read_back(&self, books: &Reader, confirmed: &[RecordRef]) -> Result<Option<Landed<Summary>>> {
        let Self { document, booking, .. } = self;
        let now = books.document(document.kind, document.id).await?;
        // sevDesk may or may not count a written-off rest as paid.
        let is_short = matches!(booking.settlement, Settlement::Short(_));
        let added = if is_short && now.status == Status::Paid {
            booking.amount
        } else {
            document.as_payment(now.paid - document.paid)
        };
        // Without sevDesk's word, only the exact amount shows that the payment is ours.
        if added.is_zero() || (!confirmed.contains(&now.reference()) && added != booking.amount) {
            return Ok(None);
        }
        let miscounted = (added != booking.amount).then(|| {
            format!(
                "sevDesk counts {added} EUR more as paid, not the {} EUR of the preview. Tell the user.",
                booking.amount
            )
        });
        let unsettled = (is_short && now.status != Status::Paid)
            .then(|| format!("sevDesk did not write the rest off: {} EUR is still open. Tell the user.", now.open()));
        Ok(Some(Landed {
            record: Summary::of(&now),
            affected: [Some(now.reference()), self.transaction()].into_iter().flatten().collect(),
            warnings: [miscounted, unsettled, describe::changed_totals(document, &now)].into_iter().flatten().collect(),
        }))
    }

    pub async fn partly_landed(&self, books: &Reader) -> Result<Vec<RecordRef>> {
        let now = books.document(self.document.kind, self.document.id).await?;
        let is_paid = now.paid != self.document.paid;
        let own = (is_paid || now.status != self.document.status).then(|| now.reference());
        Ok(own.into_iter().chain(self.transaction().filter(|_| is_paid)).collect())
    }

    fn transaction(&self) -> Option<RecordRef> {
        self.booking.transaction.map(|id| RecordRef::new("CheckAccountTransaction", id))
    }
}

pub fn check_payable(document: &Document) -> Result<()> {
    let name = describe::called(document);
    match (document.r#type, document.status) {
        (DocumentType::Reminder, _) => {
            let invoice = document.origin.map(|(_, id)| format!(" (id {id})")).unwrap_or_default();
            Err(Error::validation(format!(
                "A payment on the {name} would leave its invoice open. Book it on the invoice{invoice}."
            )))
        }
        (DocumentType::Template, _) => {
            Err(Error::validation(format!("The {name} is only a pattern, and cannot be paid.")))
        }
        (_, Status::Draft) if document.kind != DocumentKind::Voucher => Err(describe::refusal(
            document,
            &format!("Finalize it first, with {}.", describe::tool_for(document.kind, "finalize")),
        )),
        _ if document.payable() <= Money::ZERO => Err(describe::refusal(document, "Nothing is open on it.")),
        _ if document.foreign.is_some() => Err(Error::validation(format!(
            "The {name} is in a foreign currency, and sevDesk does not document which currency a payment through its API settles. The user should book this one in sevDesk."
        ))),
        _ => document.doubt.map_or(Ok(()), |doubt| {
            Err(Error::validation(format!(
                "What is open on the {name} is uncertain. {} The user should book this one in sevDesk.",
                doubt.explanation()
            )))
        }),
    }
}

fn booking(document: &Document, source: &Source, args: &Wish) -> Result<Booking> {
    let open = document.payable();
    let less_skonto = document
        .skonto
        .filter(|_| args.difference == Some(Difference::Skonto))
        .map(|skonto| open - document.sums.gross.abs().percent(skonto.percent));
    let amount = args.amount.or(source.available.map(|available| available.min(open))).or(less_skonto).unwrap_or(open);
    if amount <= Money::ZERO {
        return Err(Error::validation(
            "`amount` must be above zero. The direction of the money follows from the document.",
        ));
    }
    if amount > open {
        return Err(Error::validation(format!(
            "{amount} EUR is more than the {open} EUR that is open. Book at most that."
        )));
    }
    if let Some(available) = source.available.filter(|available| amount > *available) {
        return Err(Error::validation(format!(
            "{amount} EUR is more than the {available} EUR that is left of the transaction."
        )));
    }
    let transaction = source.transaction.as_ref();
    let day = transaction.map(|transaction| transaction.date).or(args.date).unwrap_or_else(Day::today);
    if transaction.is_none() && day > Day::today() {
        return Err(Error::validation(format!("`date` ({day}) is in the future. Book a payment once it is made.")));
    }
    let is_whole =
        amount == document.sums.gross.abs() && transaction.is_none_or(|transaction| transaction.amount.abs() == amount);
    let settlement = match args.difference {
        Some(_) if amount == open => {
            return Err(Error::validation(format!(
                "With `difference`, `amount` must be what was really paid, which is less than the {open} EUR that is open."
            )));
        }
        // No early-payment discount or bank fee is this large, and sevDesk would accept any.
        Some(_) if open - amount > document.sums.gross.abs().percent(LARGEST_DIFFERENCE_PERCENT.into()) => {
            return Err(Error::validation(format!(
                "{} EUR is more than {LARGEST_DIFFERENCE_PERCENT} % of the document, which is too much for Skonto or fees. Book a partial payment, and credit the rest.",
                open - amount
            )));
        }
        Some(difference) => Settlement::Short(difference),
        None if is_whole => Settlement::Full,
        None => Settlement::Partial,
    };
    Ok(Booking {
        amount,
        day,
        account: source.account.id,
        transaction: transaction.map(|transaction| transaction.id),
        settlement,
    })
}
