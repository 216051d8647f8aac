//! Lists where we knowingly depart from sevDesk's OpenAPI description. Unless a reason says otherwise, other clients
//! have seen the live API behave this way.

/// Each entry is a reason and the departures that it explains. `{a,b}` expands to one departure for each alternative.
const DEPARTURES: &[(&str, &[&str])] = &[
    (
        "The spec refers to these models and has no way to list them. The live API lists each.",
        &["GET /{SevClient,SevUser,Unity,StaticCountry,Category,PaymentMethod,CostCentre}"],
    ),
    ("The live API deletes these drafts as it does those of the other kinds.", &["DELETE /{Invoice,Voucher}/{id}"]),
    (
        "A voucher is changed and finalized by saving it with its id. A position takes one sum, and its voucher from \
         the head.",
        &[
            "POST /Voucher/Factory/saveVoucher sends {voucher,voucherPosSave}.id",
            "POST /Voucher/Factory/saveVoucher omits voucherPosSave.{sumNet,voucher}",
        ],
    ),
    (
        "Every voucher that the live API returns has this key. Nobody has seen it written.",
        &["POST /Voucher/Factory/saveVoucher sends voucher.iban"],
    ),
    ("The spec's GET gives HTTP 500.", &["POST /Export/createDatev{Csv,Xml}ZipExportJob"]),
    ("This filter finds what changed lately.", &["GET /{Contact,Invoice,CreditNote,Order,Voucher} ?updateAfter"]),
    (
        "These filters find a record without reading its whole list.",
        &[
            "GET /Contact ?name",
            "GET /Contact ?parent[{id,objectName}]",
            "GET /Invoice ?fulltextSearch",
            "GET /Voucher ?{noRv,supplierName}",
        ],
    ),
    (
        "These find the tags of one document and the uses of one tag, and take a tag off one document.",
        &["GET /TagRelation ?{object,tag}[{id,objectName}]", "DELETE /TagRelation/{id}"],
    ),
    (
        "The live API keeps a cost centre on these as it does on a voucher.",
        &[
            "POST /Invoice/Factory/saveInvoice sends invoice.costCentre",
            "POST /CreditNote/Factory/saveCreditNote sends creditNote.costCentre",
        ],
    ),
    ("The live API lists these too, for raw reads.", &["GET /{TaxRule,TextTemplate}"]),
    (
        "The reports need the filed returns, the asset register, and the tax sets and accounts of system 1.0.",
        &["GET /{VatReport,Asset,TaxSet}", "GET /AccountingType/{id}"],
    ),
    ("The spec has no way to fetch a voucher's receipt.", &["GET /Document/{id}/download"]),
    ("This log is the only link from a transaction to the documents it paid.", &["GET /CheckAccountTransactionLog"]),
    (
        "The spec has this route for orders only. Invoices and credit notes answer it alike.",
        &["GET /{Invoice,CreditNote}/{id}/getDiscounts"],
    ),
    ("The default list hides reminders and templates, and this filter shows them.", &["GET /Invoice ?invoiceType"]),
    (
        "This filter finds a document's successors, such as an invoice's cancellation.",
        &["GET /{Invoice,CreditNote} ?origin[{id,objectName}]"],
    ),
    (
        "Addresses are filtered by contact, as communication ways are.",
        &["GET /ContactAddress ?contact[{id,objectName}]"],
    ),
    (
        "The spec's `isBooked=false` returns every transaction, but `status` works.",
        &["GET /CheckAccountTransaction ?status"],
    ),
    (
        "The contact's address is not copied, and its single fields are stored apart from the printed form.",
        &[
            "POST /Invoice/Factory/saveInvoice sends invoice.address{Name,Street,Zip,City}",
            "POST /CreditNote/Factory/saveCreditNote sends creditNote.address{Name,Street,Zip,City}",
            "POST /Order/Factory/saveOrder sends order.address{Name,Street,Zip,City}",
        ],
    ),
    (
        "These names are keys of the reply. A request carries its positions in `…PosSave`.",
        &[
            "POST /Invoice/Factory/saveInvoice omits invoicePos",
            "POST /CreditNote/Factory/saveCreditNote omits creditNotePos",
            "POST /Order/Factory/saveOrder omits orderPos",
            "POST /Voucher/Factory/saveVoucher omits voucherPos",
        ],
    ),
    (
        "Bookkeeping system 2.0 takes `taxRule` and `accountDatev` in their place.",
        &[
            "POST /Invoice/Factory/saveInvoice omits invoice.taxType",
            "POST /CreditNote/Factory/saveCreditNote omits creditNote.taxType",
            "POST /Order/Factory/saveOrder omits order.taxType",
            "POST /Voucher/Factory/saveVoucher omits {voucher.taxType,voucherPosSave.accountingType}",
        ],
    ),
    (
        "Orders and credit notes need a number from us, and only these calls move the counter.",
        &["GET /CreditNote/Factory/getNextCreditNoteNumber", "GET /Order/Factory/getNextOrderNumber"],
    ),
    (
        "The live API wants these on a credit note, where the spec has the invoice's type.",
        &[
            "POST /CreditNote/Factory/saveCreditNote omits creditNote.invoiceType",
            "POST /CreditNote/Factory/saveCreditNote sends \
             creditNote.{creditNoteType,deliveryDate,deliveryDateUntil,refSrcInvoice}",
        ],
    ),
    (
        "A credit note becomes an e-invoice by the same two keys as an invoice.",
        &["POST /CreditNote/Factory/saveCreditNote sends creditNote.{propertyIsEInvoice,paymentMethod}"],
    ),
    (
        "The days of an early-payment discount, and what every position and changed head carries.",
        &[
            "POST /Invoice/Factory/saveInvoice sends invoice.discountTime",
            "POST /Order/Factory/saveOrder sends {order.id,orderPosSave.mapAll,orderPosSave.objectName}",
        ],
    ),
    (
        "The spec marks the interval as read-only, and lacks the other keys of a recurring invoice. The live API \
         stores them, and keeps the status if a change names none.",
        &[
            "POST /Invoice/Factory/saveInvoice sends invoice.account{Intervall,StartDate,EndDate}",
            "POST /Invoice/Factory/saveInvoice sends invoice.propertyAutoGenerateRecurringInvoice",
            "POST /Invoice/Factory/saveInvoice omits invoice.status",
        ],
    ),
    (
        "The spec describes this key in its prose, but not in its models.",
        &[
            "POST /Invoice/Factory/saveInvoice sends invoice.deliveryAddressCountry",
            "POST /CreditNote/Factory/saveCreditNote sends creditNote.deliveryAddressCountry",
            "POST /Order/Factory/saveOrder sends order.deliveryAddressCountry",
        ],
    ),
    (
        "The spec has this route for invoices only. The others answer it alike.",
        &["POST /{CreditNote,Order}/{id}/render"],
    ),
    (
        "Orders take a discount on the whole as invoices do.",
        &[
            "POST /Order/Factory/saveOrder sends discount{Save,Delete}",
            "POST /Order/Factory/saveOrder sends discountSave.{discount,mapAll,objectName,percentage,text,value}",
        ],
    ),
];

pub fn listed() -> impl Iterator<Item = String> {
    DEPARTURES.iter().flat_map(|(_, patterns)| patterns.iter().flat_map(|pattern| expanded(pattern)))
}

fn expanded(pattern: &str) -> Vec<String> {
    let choice = pattern.match_indices('{').find_map(|(start, _)| {
        let (alternatives, after) = pattern[start + 1..].split_once('}')?;
        alternatives.contains(',').then_some((&pattern[..start], alternatives, after))
    });
    let Some((before, alternatives, after)) = choice else { return vec![pattern.to_owned()] };
    alternatives.split(',').flat_map(|alternative| expanded(&format!("{before}{alternative}{after}"))).collect()
}
