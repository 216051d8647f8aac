//! The groups of tools that are switched on together.

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Toolset {
    Meta,
    Contacts,
    Invoices,
    CreditNotes,
    Orders,
    Vouchers,
    Banking,
    Parts,
    Reports,
    Advanced,
}

impl Toolset {
    pub const ALL: [Self; 10] = [
        Self::Meta,
        Self::Contacts,
        Self::Invoices,
        Self::CreditNotes,
        Self::Orders,
        Self::Vouchers,
        Self::Banking,
        Self::Parts,
        Self::Reports,
        Self::Advanced,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Meta => "meta",
            Self::Contacts => "contacts",
            Self::Invoices => "invoices",
            Self::CreditNotes => "credit-notes",
            Self::Orders => "orders",
            Self::Vouchers => "vouchers",
            Self::Banking => "banking",
            Self::Parts => "parts",
            Self::Reports => "reports",
            Self::Advanced => "advanced",
        }
    }

    pub fn defaults() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(|toolset| *toolset != Self::Advanced)
    }
}
