//! The name, address and bank details of the invented firm, a small studio for design and print.

pub const NAME: &str = "Übungsfirma Musterwerk";
pub const OWNER_FIRST_NAME: &str = "Erika";
pub const OWNER_LAST_NAME: &str = "Mustermann";
pub const STREET: &str = "Musterstraße 1";
pub const ZIP: &str = "12345";
pub const CITY: &str = "Musterstadt";
pub const PHONE: &str = "+49 30 23125100";
pub const EMAIL: &str = "buero@uebungsfirma.example";
pub const WEBSITE: &str = "https://uebungsfirma.example";
pub const TAX_NUMBER: &str = "00/123/45678";
pub const VAT_NUMBER: &str = "DE999999106";
pub const TAX_OFFICE: &str = "Finanzamt Musterstadt";
pub const BANK: &str = "Musterbank";
/// The check digits are right, but no bank has this bank code.
pub const IBAN: &str = "DE52000000000012345678";
pub const BIC: &str = "MUSTDEX0XXX";
pub const ACCOUNTANT_NUMBER: u64 = 12345;
pub const ACCOUNTANT_CLIENT_NUMBER: u64 = 7;
pub const TIME_TO_PAY: u16 = 14;

pub fn owner_name() -> String {
    format!("{OWNER_FIRST_NAME} {OWNER_LAST_NAME}")
}
