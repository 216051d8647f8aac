//! Brings the copy up to date with few requests.
//!
//! Each list is asked what it can say cheaply: the rows with a new time stamp, its newest rows, its unpaid or
//! unassigned rows, and its length. `follow` reads what those changes imply for the other lists. A list whose length
//! still does not add up is read again.

mod contacts;
mod follow;
mod lists;
mod runs;

use futures_util::future::{join_all, try_join_all};

use self::follow::Follower;
use self::lists::{Counts, StatusProbe};
use super::freshness::Moment;
use super::part::Order;
use super::records::Records;
use super::table::Purpose;
use crate::books::{DocumentKind, Period, RecordRef, Status};
use crate::error::Result;
use crate::sevdesk::{Reader, codes_of_documents, unassigned_code};
use crate::sync::lock;

impl Records {
    /// Checks every list that is in use, unless that was done since `earliest`.
    pub async fn check(&self, sevdesk: &Reader, earliest: Moment) -> Result<()> {
        let mut checked = self.checked.write().await;
        if checked.is_since(earliest) {
            return Ok(());
        }
        let began = Moment::now(sevdesk);
        for record in sevdesk.written_since(checked.writes).unwrap_or_default() {
            self.doubt_own_write(&record);
        }
        let mut follower = Follower::begin(self, sevdesk);
        let (documents, contacts, payments, (transactions, unassigned)) = tokio::try_join!(
            try_join_all(DocumentKind::ALL.map(|kind| self.ask_documents(sevdesk, kind))),
            self.ask_contacts(sevdesk),
            self.payments.read_newest(sevdesk, Order::OldestFirst),
            async {
                tokio::try_join!(
                    self.transactions.read_newest(sevdesk, Order::NewestFirst),
                    self.transactions.probe_status(sevdesk, unassigned_code(), self.unassigned_period()),
                )
            },
        )?;

        follower.follow().await?;
        for (kind, (_, unpaid)) in DocumentKind::ALL.into_iter().zip(&documents) {
            self.documents(kind).settle_status(sevdesk, *unpaid).await?;
        }
        self.transactions.settle_status(sevdesk, unassigned).await?;
        follower.follow().await?;
        follower.settle_payments(payments).await?;
        follower.settle_transactions(transactions).await?;
        let settling = DocumentKind::ALL.into_iter().zip(documents);
        let settled = join_all(settling.map(|(kind, (counts, _))| self.settle_documents(sevdesk, kind, counts))).await;
        settled.into_iter().collect::<Result<()>>()?;
        self.contacts.settle_count(sevdesk, contacts).await?;
        follower.follow().await?;
        self.follow_contacts();

        self.set_marks(began);
        *checked = began;
        Ok(())
    }

    fn doubt_own_write(&self, record: &RecordRef) {
        let Ok(id) = record.id.parse() else { return };
        match (DocumentKind::of_record(record), record.object_name.as_str()) {
            (Some(kind), _) => self.documents(kind).doubt_if_held(id),
            (_, "CheckAccountTransaction") => self.transactions.doubt_if_held(id),
            (_, "ContactAddress") => self.addresses.doubt_owner_of(id),
            (_, "CommunicationWay") => self.channels.doubt_owner_of(id),
            _ => {}
        }
    }

    /// A payment may leave its document's time stamp as it is, so the open documents are looked at as well.
    async fn ask_documents(&self, sevdesk: &Reader, kind: DocumentKind) -> Result<(Counts, Option<StatusProbe>)> {
        let part = self.documents(kind);
        let open = codes_of_documents(kind, &[Status::Open]).first().copied();
        let unpaid = async {
            let Some(code) = open else { return Ok(None) };
            part.probe_status(sevdesk, code, part.period_with_status(code)).await
        };
        tokio::try_join!(part.ask_for_changes(sevdesk, true), unpaid)
    }

    /// Transactions have no filter on their time stamps, and hardly any but the unassigned ones change.
    fn unassigned_period(&self) -> Option<Period> {
        self.transactions.is_in_use().then_some(Period::ALL_TIME)
    }

    /// A document that is gone was nearly always a draft, so those are read before everything is.
    async fn settle_documents(&self, sevdesk: &Reader, kind: DocumentKind, counts: Counts) -> Result<()> {
        let part = self.documents(kind);
        let draft = codes_of_documents(kind, &[Status::Draft])[0];
        if let Counts::Total(Some(total)) = counts {
            part.table().allow_for_new_rows(total);
        }
        if !part.adds_up(counts) && part.period_with_status(draft).is_some() {
            part.read_status(sevdesk, draft, Period::ALL_TIME, Purpose::Check).await?;
            part.read_doubted(sevdesk).await?;
        }
        // Any other document that is gone may have taken its payments with it.
        let has_lost_document = part.settle_count(sevdesk, counts).await?;
        lock(&self.doubts).has_unseen_reset |= has_lost_document && kind != DocumentKind::Order;
        Ok(())
    }

    fn set_marks(&self, began: Moment) {
        for kind in DocumentKind::ALL {
            self.documents(kind).renew_mark(began);
        }
        self.transactions.renew_mark(began);
        self.payments.renew_mark(began);
        self.contacts.renew_mark(began);
        lock(&self.doubts).changed_transactions.clear();
    }
}
