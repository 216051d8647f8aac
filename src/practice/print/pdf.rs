//! A4 pages of Helvetica text, written as a PDF. Lengths are points from the bottom left corner.

/// The widths of the printable ASCII characters, in thousandths of the font size.
#[rustfmt::skip]
const WIDTHS: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278,
    556, 556, 556, 556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556,
    1015, 667, 667, 722, 722, 667, 611, 778, 722, 278, 500, 667, 556, 833, 722, 778,
    667, 778, 722, 667, 611, 722, 667, 944, 667, 667, 611, 278, 278, 278, 469, 556,
    333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500, 222, 833, 556, 556,
    556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];

/// The characters that WinAnsi has from 0x80 to 0x9F, with `?` in its gaps. Above that it agrees with Unicode.
const WIN_ANSI_EXTRAS: &str = "€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";

#[derive(Clone, Copy)]
pub struct Font {
    pub size: f32,
    pub bold: bool,
}

impl Font {
    /// The width is exact for amounts, and close enough for breaking lines of other text.
    pub fn width(self, text: &str) -> f32 {
        let width_of = |letter: char| {
            let regular = match win_ansi(letter) {
                byte @ 32..127 => WIDTHS[usize::from(byte - 32)],
                _ if letter.is_uppercase() => 778,
                _ => 556,
            };
            f32::from(regular) * if self.bold && letter.is_alphabetic() { 1.08 } else { 1.0 }
        };
        text.chars().map(width_of).sum::<f32>() * self.size / 1000.0
    }

    /// Breaks at spaces, and inside a word that is too long for a line of its own.
    pub fn wrap(self, text: &str, width: f32) -> Vec<String> {
        let mut lines = Vec::new();
        for paragraph in text.lines() {
            let mut line = String::new();
            for letter in paragraph.chars() {
                line.push(letter);
                if letter != ' ' && self.width(&line) > width {
                    let rest =
                        line.split_off(line.rfind(' ').map_or(line.len() - letter.len_utf8(), |space| space + 1));
                    lines.push(line.trim_end().to_owned());
                    line = rest;
                }
            }
            lines.push(line);
        }
        lines
    }
}

fn win_ansi(letter: char) -> u8 {
    match u8::try_from(letter) {
        Ok(b'\t') => b' ',
        Ok(byte @ (32..127 | 160..)) => byte,
        _ => WIN_ANSI_EXTRAS.chars().zip(0x80..).find(|(extra, _)| *extra == letter).map_or(b'?', |(_, byte)| byte),
    }
}

#[derive(Default)]
pub struct PdfPage(String);

impl PdfPage {
    pub fn text(&mut self, x: f32, y: f32, font: Font, text: &str) {
        // Hex strings need no escaping.
        let hex = hex::encode(text.chars().map(win_ansi).collect::<Vec<_>>());
        self.0 += &format!("BT /F{} {} Tf {x:.1} {y:.1} Td <{hex}> Tj ET\n", u8::from(font.bold), font.size);
    }

    pub fn text_ending_at(&mut self, x: f32, y: f32, font: Font, text: &str) {
        self.text(x - font.width(text), y, font, text);
    }

    pub fn horizontal_line(&mut self, from_x: f32, to_x: f32, y: f32) {
        self.0 += &format!("0.5 w {from_x:.1} {y:.1} m {to_x:.1} {y:.1} l S\n");
    }
}

pub fn file(pages: &[PdfPage], invoice_xml: Option<&str>) -> Vec<u8> {
    const FIRST_PAGE_OBJECT: usize = 5;
    let page_objects = || (FIRST_PAGE_OBJECT..).step_by(2).zip(pages);
    let kids: Vec<_> = page_objects().map(|(number, _)| format!("{number} 0 R")).collect();
    let font = |name| format!("<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>");
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        format!("<</Type/Pages/Kids[{}]/Count {}>>", kids.join(" "), pages.len()),
        font("Helvetica"),
        font("Helvetica-Bold"),
    ];
    for (number, PdfPage(content)) in page_objects() {
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F0 3 0 R/F1 4 0 R>>>>\
             /Contents {} 0 R>>",
            number + 1
        ));
        objects.push(format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()));
    }
    if let Some(xml) = invoice_xml {
        let (stream, specification) = (objects.len() + 1, objects.len() + 2);
        let digits = hex::encode(xml) + ">";
        objects.push(format!(
            "<</Type/EmbeddedFile/Subtype/text#2Fxml/Filter/ASCIIHexDecode/Length {}>>\nstream\n{digits}\nendstream",
            digits.len()
        ));
        objects.push(format!(
            "<</Type/Filespec/F(xrechnung.xml)/UF(xrechnung.xml)/AFRelationship/Alternative/EF<</F {stream} 0 R>>>>"
        ));
        let names = format!("<</EmbeddedFiles<</Names[(xrechnung.xml) {specification} 0 R]>>>>");
        objects[0] = format!("<</Type/Catalog/Pages 2 0 R/Names{names}/AF[{specification} 0 R]>>");
    }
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
