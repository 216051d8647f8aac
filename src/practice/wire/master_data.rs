//! The company, its user, its contacts and its catalogue.

use serde_json::Value;

use super::record::Record;
use crate::practice::database::Database;
use crate::practice::database::master_data::{Address, CommunicationWay, Contact, CostCentre, Part, Sequence};
use crate::practice::database::tags::TagRelation;
use crate::practice::firm;
use crate::practice::guesses::Chart;
use crate::practice::id::{CLIENT_ID, Id, USER_ID};
use crate::practice::reference::GERMANY;

pub fn client(database: &Database) -> Value {
    Record::of_client("SevClient", CLIENT_ID, database.opened, database.opened)
        .without("sevClient")
        .set("name", firm::NAME)
        .set("status", "1000")
        .set("addressStreet", firm::STREET)
        .set("addressZip", firm::ZIP)
        .set("addressCity", firm::CITY)
        .link("addressCountry", "StaticCountry", GERMANY)
        .set("contactPhone", firm::PHONE)
        .set("contactEmail", firm::EMAIL)
        .set("website", firm::WEBSITE)
        .set("domain", "uebungsfirma")
        .set("ceoName", firm::owner_name())
        .set("vatNumber", &database.vat_number)
        .set("taxNumber", firm::TAX_NUMBER)
        .set("bank", firm::BANK)
        .set("bankIban", firm::IBAN)
        .set("bankBic", firm::BIC)
        .set("smallSettlement", database.small_business)
        .set("invoiceTimeToPay", firm::TIME_TO_PAY)
        .set("defaultCurrency", "EUR")
        .set("chartOfAccounts", if database.guesses.chart == Chart::Skr03 { "skr03" } else { "skr04" })
        .link("accountingChart", "AccountingChart", 1)
        .link("accountingSystem", "AccountingSystem", 2)
        .link("referralProgram", "StaticReferralProgram", 4)
        .set("accountantNumber", database.export_config.map(|config| config.accountant_number))
        .set("accountantClientNumber", database.export_config.map(|config| config.client_number))
        .set("accountingYearBegin", database.export_config.map(|config| config.year_begin))
        // Nobody has recorded the type of a paid account.
        .set("type", database.trial.then_some("TRIAL"))
        .set("docServer", "REACTOR")
        .set("tenant", "SEVDESK")
        .set_all("templateMainColor templateSubColor templateHeadlineColor", "#333333")
        .set_all("showNet printDeliveryDate printContactPerson printDeliveryReturn printPosDescription", "1")
        .set_all("autosetDeliveryDate printPdfFooter printPageNumbers createInvoiceReminder printFoldLines", "1")
        .set_all("hasSeenBasicSettingsModal printShowQr printShowPayPal printPartNumber", "0")
        .set_all("inviterRewarded hasAccountant partnerWhitelabeled", "0")
        .nulls("muncipalityKey paypalEmail contactFax bankNumber bankAccountNumber districtCourt")
        .nulls("bank2 orderPaymentTerms orderDeliveryTerms foreignId defaultBillingTime state")
        .nulls("billingAccountNumber billingBankCode companyRegister nameAddition invitedBy")
        .nulls("contractNotePaymentTerms contractNoteDeliveryTerms packingListDeliveryTerms")
        .nulls("partnerId invoiceReminderDuration invoiceReminderCharge formOfCompany companySize")
        .nulls("onBoardingStatus pactasId cancelationDate figoUsername subscriptionStartDate")
        .nulls("subscriptionEndDate subscriptionCycle discoveredAt formerBookkeepingTool")
        .nulls("partnerBrand partnerCustomerId partnerProvisioningId trialToFreeTransitionAt")
        .into_json()
}

pub fn user(database: &Database) -> Value {
    Record::of_client("SevUser", USER_ID, database.opened, database.opened)
        .set("fullname", firm::owner_name())
        .set("firstName", firm::OWNER_FIRST_NAME)
        .set("lastName", firm::OWNER_LAST_NAME)
        .set_all("username email", firm::EMAIL)
        .set("status", "100")
        .set("gender", "w")
        .set("role", "admin")
        .set("memberCode", "EM")
        .set("lastLogin", database.opened)
        .set("lastLoginIp", "192.0.2.10")
        .set("lastPasswordChange", database.opened)
        .set("languageCode", "de_DE")
        .set_all("welcomeScreenSeen clientOwner defaultReceiveMailCopy", "1")
        .set_all("twoFactorAuth forcePasswordChange hideMapsDirections", "0")
        .nulls("smtpName smtpMail smtpUser smtpPort smtpSsl smtpHost startDate endDate")
        .into_json()
}

pub fn contact(id: Id, contact: &Contact) -> Value {
    Record::of_client("Contact", id, contact.created, contact.updated)
        .set("name", &contact.name)
        .set("surename", &contact.first_name)
        .set("familyname", &contact.family_name)
        .set("status", contact.status)
        .set("customerNumber", &contact.customer_number)
        .link("category", "Category", contact.category)
        .link("parent", "Contact", contact.parent)
        .set("description", &contact.description)
        .set("vatNumber", &contact.vat_number)
        .set("bankAccount", &contact.iban)
        .set("defaultTimeToPay", contact.time_to_pay)
        .set("defaultCashbackTime", contact.early_payment_days)
        .set("defaultCashbackPercent", contact.early_payment_percent)
        .set("buyerReference", &contact.buyer_reference)
        .set("governmentAgency", contact.government_agency)
        .set("exemptVat", contact.exempt_from_vat)
        .set("defaultDiscountAmount", contact.discount)
        .set("defaultDiscountPercentage", !contact.discount_is_amount)
        .set("defaultShowVat", true)
        .set("titel", &contact.job_title)
        .set("academicTitle", &contact.academic_title)
        .set("gender", &contact.gender)
        .set("name2", &contact.name_addition)
        .set("birthday", contact.birthday)
        .set("bankNumber", &contact.bic)
        .set("taxNumber", &contact.tax_number)
        .set("taxOffice", &contact.tax_office)
        .nulls("mandateReference taxType")
        .into_json()
}

pub fn address(id: Id, address: &Address) -> Value {
    Record::of_client("ContactAddress", id, address.created, address.updated)
        .link("contact", "Contact", address.contact)
        .set("street", &address.street)
        .set("zip", &address.zip)
        .set("city", &address.city)
        .link("country", "StaticCountry", address.country)
        .link("category", "Category", address.category)
        .set("name", &address.name)
        .into_json()
}

pub fn communication_way(id: Id, way: &CommunicationWay) -> Value {
    Record::of_client("CommunicationWay", id, way.created, way.updated)
        .link("contact", "Contact", way.contact)
        .set("type", &way.medium)
        .set("value", &way.value)
        .link("key", "CommunicationWayKey", way.key)
        .set("main", way.is_main)
        .into_json()
}

pub fn part(id: Id, part: &Part) -> Value {
    Record::of_client("Part", id, part.created, part.updated)
        .set("name", &part.name)
        .set("partNumber", &part.number)
        .set("stock", part.stock)
        .set("stockEnabled", part.stock_enabled)
        .link("unity", "Unity", part.unity)
        .set("price", if part.is_priced_gross { part.gross_price } else { part.net_price })
        .set("priceNet", part.net_price)
        .set("priceGross", part.gross_price)
        .set("taxRate", part.tax_rate)
        .set("status", if part.is_active { "100" } else { "50" })
        .set("text", &part.text)
        .set("pricePurchase", part.purchase_price)
        .set("internalComment", &part.internal_comment)
        .nulls("pricePartner priceCustomer secondUnityFactor image")
        .into_json()
}

pub fn cost_centre(id: Id, centre: &CostCentre) -> Value {
    Record::of_client("CostCentre", id, centre.created, centre.created)
        .set("number", &centre.number)
        .set("name", &centre.name)
        .set("defaultCentre", "0")
        .set("status", "100")
        .nulls("color postingAccount")
        .into_json()
}

pub fn tag(id: Id, name: &str, database: &Database) -> Value {
    Record::of_client("Tag", id, database.opened, database.opened).without("update").set("name", name).into_json()
}

pub fn tag_relation(id: Id, relation: &TagRelation) -> Value {
    let (kind, document) = relation.document;
    Record::of_client("TagRelation", id, relation.created, relation.created)
        .without("update")
        .link("tag", "Tag", relation.tag)
        .link("object", kind.model(), document)
        .into_json()
}

pub fn sequence(id: Id, sequence: &Sequence, database: &Database) -> Value {
    Record::of_client("SevSequence", id, database.opened, database.opened)
        .set("forObject", sequence.kind.model())
        .set("format", &sequence.format)
        .set("nextSequence", sequence.next)
        .set("type", sequence.document_type)
        .into_json()
}
