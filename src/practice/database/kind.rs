//! What sets the four kinds of document apart.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Invoice,
    CreditNote,
    Order,
    Voucher,
}

pub struct KindSpec {
    pub model: &'static str,
    pub position_model: &'static str,
    /// The key under which other records refer to such a document.
    pub key: &'static str,
    pub number_key: &'static str,
    pub date_key: &'static str,
    pub type_key: &'static str,
    /// The first one is the ordinary type.
    pub types: &'static [&'static str],
    pub draft: u16,
    pub open: u16,
    /// An outgoing document is written by the company itself, so it has a PDF, can be sent and can carry discounts.
    pub is_outgoing: bool,
    /// This is `None` for orders, which are neither paid nor enshrined.
    pub booking: Option<BookingSpec>,
}

pub struct BookingSpec {
    /// The amount's key in the reply to a booking, in sevDesk's spelling.
    pub amount_key: &'static str,
    /// The HTTP status and the error code with which a booking on a draft is refused.
    pub on_draft: (u16, u32),
    pub on_paid: (u16, u32),
}

pub const DEACTIVATED: u16 = 50;
pub const REJECTED: u16 = 300;
pub const ACCEPTED: u16 = 500;
pub const PARTLY_SETTLED: u16 = 750;
/// The document is paid or cancelled. For an order, this means that it is invoiced.
pub const SETTLED: u16 = 1000;
pub const ORDER_STATUSES: [u16; 6] = [ORDER.draft, ORDER.open, REJECTED, ACCEPTED, PARTLY_SETTLED, SETTLED];

const INVOICE: KindSpec = KindSpec {
    model: "Invoice",
    position_model: "InvoicePos",
    key: "invoice",
    number_key: "invoiceNumber",
    date_key: "invoiceDate",
    type_key: "invoiceType",
    types: &["RE", "WKR", "SR", "MA", "TR", "AR", "ER"],
    draft: 100,
    open: 200,
    is_outgoing: true,
    booking: Some(BookingSpec { amount_key: "ammountPayed", on_draft: (422, 90102), on_paid: (400, 750) }),
};

const CREDIT_NOTE: KindSpec = KindSpec {
    model: "CreditNote",
    position_model: "CreditNotePos",
    key: "creditNote",
    number_key: "creditNoteNumber",
    date_key: "creditNoteDate",
    type_key: "creditNoteType",
    types: &["CN"],
    draft: 100,
    open: 200,
    is_outgoing: true,
    booking: Some(BookingSpec { amount_key: "ammountPayed", on_draft: (422, 7200), on_paid: (422, 7200) }),
};

const ORDER: KindSpec = KindSpec {
    model: "Order",
    position_model: "OrderPos",
    key: "order",
    number_key: "orderNumber",
    date_key: "orderDate",
    type_key: "orderType",
    types: &["AN", "AB", "LI"],
    draft: 100,
    open: 200,
    is_outgoing: true,
    booking: None,
};

const VOUCHER: KindSpec = KindSpec {
    model: "Voucher",
    position_model: "VoucherPos",
    key: "voucher",
    number_key: "description",
    date_key: "voucherDate",
    type_key: "voucherType",
    types: &["VOU", "RV"],
    draft: 50,
    open: 100,
    is_outgoing: false,
    booking: Some(BookingSpec { amount_key: "amountPayed", on_draft: (422, 90102), on_paid: (400, 751) }),
};

impl Kind {
    pub const ALL: [Self; 4] = [Self::Invoice, Self::CreditNote, Self::Order, Self::Voucher];

    pub fn spec(self) -> &'static KindSpec {
        match self {
            Self::Invoice => &INVOICE,
            Self::CreditNote => &CREDIT_NOTE,
            Self::Order => &ORDER,
            Self::Voucher => &VOUCHER,
        }
    }

    pub fn model(self) -> &'static str {
        self.spec().model
    }

    pub fn of_model(model: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.model() == model)
    }

    pub fn of_position_model(model: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.spec().position_model == model)
    }
}
