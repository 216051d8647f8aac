//! A one-page PDF that carries a title.

pub fn titled_page(title: &str) -> Vec<u8> {
    let content = format!(
        "BT /F1 16 Tf 72 770 Td <{}> Tj /F1 10 Tf 0 -24 Td <{}> Tj ET",
        win_ansi_hex(title),
        win_ansi_hex("Übungsfirma: kein echter Beleg"),
    );
    let objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 4 0 R>>>>/Contents 5 0 R>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
        &format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()),
    ];
    let size = objects.len() + 1;
    let mut file = String::from("%PDF-1.4\n");
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (object, number) in objects.iter().zip(1..) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let table_offset = file.len();
    format!("{file}{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{table_offset}\n%%EOF\n").into_bytes()
}

/// Hex strings need no escaping, and WinAnsi agrees with Unicode on German letters.
fn win_ansi_hex(text: &str) -> String {
    let bytes: Vec<u8> = text.chars().map(|letter| u8::try_from(letter).unwrap_or(b'?')).collect();
    hex::encode(bytes)
}
