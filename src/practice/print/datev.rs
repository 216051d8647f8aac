//! The archives of the DATEV export. They say that they are practice, and DATEV cannot import them.

use std::io::{Cursor, Write};

use rust_decimal::Decimal;
use zip::ZipWriter;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;

use super::letter;
use super::receipts::receipt_content;
use super::xrechnung::escaped;
use crate::practice::database::Database;
use crate::practice::database::document::Document;
use crate::practice::database::export::Selection;
use crate::practice::database::kind::Kind;
use crate::practice::moment::Moment;

const PRACTICE_MARK: &str = "Übungsfirma: keine echten Buchungen";
const COLUMNS: [&str; 7] = ["Art", "Datum", "Belegnummer", "Name", "Netto", "Steuer", "Brutto"];

pub struct ArchiveContents {
    /// The archive holds one list of all bookings.
    pub csv: bool,
    /// The archive holds one file of data for each document.
    pub xml: bool,
    pub images: bool,
}

pub fn archive(database: &Database, selection: &Selection, contents: &ArchiveContents) -> ZipResult<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, content: &[u8]| -> ZipResult<()> {
        zip.start_file(name, SimpleFileOptions::default())?;
        Ok(zip.write_all(content)?)
    };
    let documents = selection.documents(database);
    let mut index = String::new();
    for document in &documents {
        let stem = format!("{}_{}", document.kind.model(), document.id);
        let image = if contents.images { image(database, document) } else { None };
        let data = contents.xml.then(|| ("data.xml", document_xml(document).into_bytes()));
        for (extension, content) in image.into_iter().chain(data) {
            add(&format!("{stem}.{extension}"), &content)?;
            index += &format!("<file name=\"{stem}.{extension}\"/>");
        }
    }
    if contents.csv {
        add("UEBUNG_Buchungsstapel.csv", bookings(database, selection, &documents).as_bytes())?;
    } else {
        add("document.xml", xml("archive", &index).as_bytes())?;
    }
    Ok(zip.finish()?.into_inner())
}

fn image(database: &Database, document: &Document) -> Option<(&'static str, Vec<u8>)> {
    if document.kind != Kind::Voucher {
        return Some(("pdf", letter::sales_document(database, document)));
    }
    let receipt = database.receipts.get(&document.head.voucher.receipt?)?;
    Some((receipt.file_type.extension(), receipt_content(receipt, Some(document))))
}

fn bookings(database: &Database, selection: &Selection, documents: &[&Document]) -> String {
    let payments = selection.transactions(database).into_iter().map(|(_, transaction)| {
        let movement = &transaction.movement;
        let [purpose, name] = [&movement.purpose, &movement.counterparty].map(|text| text.clone().unwrap_or_default());
        [
            "Zahlung".into(),
            day(movement.value_date),
            purpose,
            name,
            String::new(),
            String::new(),
            money(movement.amount),
        ]
    });
    let rows = [COLUMNS.map(String::from)].into_iter().chain(documents.iter().map(|row| cells(row))).chain(payments);
    let mut csv = format!("\u{feff}\"{PRACTICE_MARK}\"\r\n");
    for row in rows {
        csv += &row.map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).join(";");
        csv += "\r\n";
    }
    csv
}

/// Money that leaves the firm is negative.
fn cells(document: &Document) -> [String; COLUMNS.len()] {
    let (head, sums) = (&document.head, document.totals.euros);
    let names = [&head.address.name, &head.voucher.supplier_name, &head.voucher.supplier_name_at_save];
    let name = names.into_iter().flatten().next().cloned().unwrap_or_default();
    let [net, tax, gross] = [sums.net, sums.tax, sums.gross()].map(|sum| money(sum * document.payment_sign()));
    [head.title().into(), day(head.date), head.number.clone().unwrap_or_default(), name, net, tax, gross]
}

fn document_xml(document: &Document) -> String {
    let fields = COLUMNS.iter().zip(cells(document)).map(|(name, cell)| format!("<{name}>{}</{name}>", escaped(&cell)));
    xml("Beleg", &fields.collect::<String>())
}

fn xml(root: &str, children: &str) -> String {
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<{root} note=\"{PRACTICE_MARK}\">{children}</{root}>\n")
}

fn day(moment: Moment) -> String {
    moment.day().strftime("%d.%m.%Y").to_string()
}

fn money(amount: Decimal) -> String {
    format!("{:.2}", amount.normalize()).replace('.', ",")
}
