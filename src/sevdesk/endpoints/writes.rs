//! The requests that change something.

use reqwest::Method;

use super::endpoint::Endpoint;
use crate::tier::Tier;

pub fn all() -> Vec<Endpoint> {
    [sales(), recurring_invoices(), master_data(), vouchers(), banking(), tags(), datev()]
        .into_iter()
        .flatten()
        .collect()
}

fn save(name: &str, field: &str, extra_document_keys: &str, extra_position_keys: &str) -> Endpoint {
    let document_prefix = format!("{field}.");
    Endpoint::new(Tier::Write, Method::POST, &format!("/{name}/Factory/save{name}"))
        .body(
            &document_prefix,
            &format!("id objectName mapAll {field}Type {field}Date contact contactPerson {extra_document_keys}"),
        )
        .body(
            &document_prefix,
            "header headText footText customerInternalNote currency showNet taxRule taxRate taxText",
        )
        .body(
            &document_prefix,
            "address addressName addressStreet addressZip addressCity addressCountry deliveryAddressCountry",
        )
        .body(
            &format!("{field}PosSave."),
            &format!(
                "objectName mapAll positionNumber name text quantity unity price discount taxRate part \
                 {extra_position_keys}"
            ),
        )
        .body("discountSave.", "objectName mapAll discount text percentage value")
        .body("", &format!("{field}PosSave {field}PosDelete discountSave discountDelete"))
}

fn with_status(endpoint: Endpoint, field: &str, status: &str) -> Endpoint {
    endpoint.body(&format!("{field}."), "status").pin(&format!("{field}.status"), status)
}

fn save_draft(name: &str, field: &str, extra_document_keys: &str, extra_position_keys: &str) -> Endpoint {
    with_status(save(name, field, extra_document_keys, extra_position_keys), field, "100")
}

const RECURRING_TYPE: &str = r#""WKR""#;

/// A recurring invoice acts when nobody is asked. Nothing here can switch on its automatic sending.
fn recurring_invoices() -> Vec<Endpoint> {
    let keys = "deliveryDate timeToPay discount discountTime costCentre accountIntervall accountStartDate \
                accountEndDate propertyAutoGenerateRecurringInvoice";
    let save = || save("Invoice", "invoice", keys, "").needing(Tier::Commit).pin("invoice.invoiceType", RECURRING_TYPE);
    vec![save(), with_status(save(), "invoice", "50"), with_status(save(), "invoice", "100")]
}

fn sales() -> Vec<Endpoint> {
    use Tier::{Commit, External, Write};
    let factory = |path| Endpoint::new(Write, Method::POST, path);
    let reserve = |path| Endpoint::new(Write, Method::GET, path).params("useNextNumber").pin("useNextNumber", "true");
    let mut table = vec![
        save_draft(
            "Invoice",
            "invoice",
            "deliveryDate deliveryDateUntil timeToPay discount discountTime propertyIsEInvoice paymentMethod",
            "",
        )
        .body("invoice.", "costCentre")
        .bar("invoice.invoiceType", RECURRING_TYPE),
        save_draft(
            "CreditNote",
            "creditNote",
            "creditNoteNumber deliveryDate deliveryDateUntil bookingCategory refSrcInvoice propertyIsEInvoice \
             paymentMethod",
            "",
        )
        .body("creditNote.", "costCentre"),
        save_draft("Order", "order", "orderNumber version paymentTerms deliveryTerms", "optional"),
        reserve("/Order/Factory/getNextOrderNumber").params("orderType"),
        reserve("/CreditNote/Factory/getNextCreditNoteNumber"),
        factory("/Order/Factory/createContractNoteFromOrder").filter_by("order").body("", "id objectName"),
        factory("/Order/Factory/createPackingListFromOrder").filter_by("order").body("", "id objectName"),
        factory("/Invoice/Factory/createInvoiceFromOrder").body("", "order type amount partialType"),
        factory("/Invoice/Factory/createInvoiceReminder").filter_by("invoice").body("", "invoice"),
        factory("/CreditNote/Factory/createFromInvoice").body("", "invoice"),
        Endpoint::new(Commit, Method::POST, "/Invoice/{id}/cancelInvoice"),
    ];
    table.extend(
        ["200", "300", "500"]
            .map(|status| Endpoint::new(Write, Method::PUT, "/Order/{id}").body("", "status").pin("status", status)),
    );
    for name in ["Invoice", "CreditNote", "Order"] {
        let on_document = |tier, method, action| Endpoint::new(tier, method, &format!("/{name}/{{id}}{action}"));
        table.extend([
            on_document(Commit, Method::PUT, "/sendBy").body("", "sendType sendDraft"),
            on_document(Commit, Method::DELETE, ""),
            on_document(Write, Method::PUT, "/changeParameter").body("", "key value").pin("key", r#""language""#),
            on_document(External, Method::POST, "/sendViaEmail")
                .body("", "toEmail subject text ccEmail bccEmail")
                .body("", if name == "Invoice" { "sendXml" } else { "" }),
        ]);
        if name != "Order" {
            table.extend(
                ["/enshrine", "/resetToOpen", "/resetToDraft"].map(|action| on_document(Commit, Method::PUT, action)),
            );
            table.push(
                on_document(Commit, Method::PUT, "/bookAmount")
                    .body("", "amount date type checkAccount checkAccountTransaction"),
            );
        }
    }
    table
}

fn master_data() -> Vec<Endpoint> {
    let contact = "name surename familyname name2 category parent customerNumber description vatNumber taxNumber \
                   bankAccount bankNumber defaultTimeToPay buyerReference defaultCashbackPercent defaultCashbackTime \
                   governmentAgency";
    let part = "name partNumber text status unity taxRate price priceNet priceGross pricePurchase stock stockEnabled \
                internalComment";
    let mut table = vec![Endpoint::new(Tier::Commit, Method::DELETE, "/Contact/{id}")];
    for (name, keys, when_new) in [
        ("Contact", contact, "status"),
        ("ContactAddress", "street zip city country", "contact category"),
        ("CommunicationWay", "value", "contact type key main"),
        ("Part", part, ""),
    ] {
        table.push(Endpoint::new(Tier::Write, Method::POST, &format!("/{name}")).body("", keys).body("", when_new));
        table.push(Endpoint::new(Tier::Write, Method::PUT, &format!("/{name}/{{id}}")).body("", keys));
    }
    table
}

fn vouchers() -> Vec<Endpoint> {
    let save = |tier, status| {
        Endpoint::new(tier, Method::POST, "/Voucher/Factory/saveVoucher")
            .body("voucher.", "id objectName mapAll status voucherType creditDebit taxRule description voucherDate")
            .body("voucher.", "supplier supplierName paymentDeadline deliveryDate deliveryDateUntil iban costCentre")
            .body("voucher.", "currency propertyExchangeRate propertyForeignCurrencyDeadline")
            .body("voucherPosSave.", "id objectName mapAll accountDatev taxRate net sumGross comment")
            .body("", "voucherPosSave voucherPosDelete filename")
            .pin("voucher.status", status)
    };
    let on_document = |method, action| Endpoint::new(Tier::Commit, method, &format!("/Voucher/{{id}}{action}"));
    let mut table = vec![
        Endpoint::new(Tier::Write, Method::POST, "/Voucher/Factory/uploadTempFile"),
        save(Tier::Write, "50"),
        // The same request finalizes the voucher if it carries the status "open".
        save(Tier::Commit, "100"),
        on_document(Method::DELETE, ""),
        on_document(Method::PUT, "/bookAmount").body("", "amount date type checkAccount checkAccountTransaction"),
    ];
    table.extend(["/enshrine", "/resetToOpen", "/resetToDraft"].map(|action| on_document(Method::PUT, action)));
    table
}

fn banking() -> Vec<Endpoint> {
    let put = |action| Endpoint::new(Tier::Commit, Method::PUT, &format!("/CheckAccountTransaction/{{id}}{action}"));
    let with_status = |status| put("").body("", "status").pin("status", status);
    let create = Endpoint::new(Tier::Commit, Method::POST, "/CheckAccountTransaction")
        .body("", "valueDate entryDate amount payeePayerName paymtPurpose payeePayerAcctNo checkAccount status")
        .pin("status", "100");
    let delete = Endpoint::new(Tier::Commit, Method::DELETE, "/CheckAccountTransaction/{id}");
    vec![with_status("100"), with_status("300"), put("/enshrine"), create, delete]
}

/// Deleting or renaming a tag would change every document that has it, so only single uses can be changed.
fn tags() -> Vec<Endpoint> {
    vec![
        Endpoint::new(Tier::Write, Method::POST, "/Tag/Factory/create").body("", "name object"),
        Endpoint::new(Tier::Write, Method::DELETE, "/TagRelation/{id}"),
    ]
}

/// `enshrineDocuments` is not listed, so it can never be sent.
fn datev() -> Vec<Endpoint> {
    let start = |path| Endpoint::new(Tier::Write, Method::POST, path).params("startDate endDate scope");
    // These are GETs, but they need the tier `write` so that a raw read cannot reveal the secret download link.
    let poll = |path, param| Endpoint::new(Tier::Write, Method::GET, path).params(param);
    vec![
        start("/Export/createDatevCsvZipExportJob").params("includeDocumentImages"),
        start("/Export/createDatevXmlZipExportJob"),
        poll("/Progress/generateDownloadHash", "jobId"),
        poll("/Progress/getProgress", "hash"),
        poll("/ExportJob/jobDownloadInfo", "jobId"),
    ]
}
