//! Builds small PDFs for tests.

use std::io::Write;

use flate2::Compression;
use flate2::write::ZlibEncoder;

/// The objects are numbered from 1: the catalog, the page tree, the page, its contents, and then `more`.
#[derive(Clone)]
pub struct Pdf {
    pub catalog: String,
    pub page: String,
    pub trailer: String,
    pub contents: Vec<u8>,
    pub more: Vec<Vec<u8>>,
}

impl Pdf {
    pub fn plain() -> Self {
        Self {
            catalog: String::new(),
            page: "/MediaBox[0 0 595 842]/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
                .into(),
            trailer: String::new(),
            contents: pdf_stream("", b"BT /F 60 Tf 50 700 Td (Rechnung) Tj ET"),
            more: Vec::new(),
        }
    }

    /// Each attachment is a name in PDF's notation and a stream.
    pub fn with_attachments(attachments: &[(&str, Vec<u8>)]) -> Self {
        let entry = |(place, (name, _)): (usize, &(&str, _))| format!("{name}<</F{name}/EF<</F {} 0 R>>>>", place + 5);
        let names: String = attachments.iter().enumerate().map(entry).collect();
        Self {
            catalog: format!("/Names<</EmbeddedFiles<</Names[{names}]>>>>"),
            more: attachments.iter().map(|(_, stream)| stream.clone()).collect(),
            ..Self::plain()
        }
    }

    pub fn bytes(self) -> Vec<u8> {
        let first = [
            format!("<</Type/Catalog/Pages 2 0 R{}>>", self.catalog).into_bytes(),
            b"<</Type/Pages/Kids[3 0 R]/Count 1>>".to_vec(),
            format!("<</Type/Page/Parent 2 0 R/Contents 4 0 R{}>>", self.page).into_bytes(),
            self.contents,
        ];
        let size = first.len() + self.more.len() + 1;
        let (mut pdf, mut table) = (b"%PDF-1.7\n".to_vec(), format!("xref\n0 {size}\n0000000000 65535 f \n"));
        for (number, object) in (1..).zip(first.into_iter().chain(self.more)) {
            table += &format!("{:010} 00000 n \n", pdf.len());
            pdf.extend([format!("{number} 0 obj\n").as_bytes(), &object, b"\nendobj\n"].concat());
        }
        let end =
            format!("{table}trailer\n<</Size {size}/Root 1 0 R{}>>\nstartxref\n{}\n%%EOF", self.trailer, pdf.len());
        [pdf, end.into_bytes()].concat()
    }
}

pub fn pdf_stream(entries: &str, data: impl AsRef<[u8]>) -> Vec<u8> {
    let data = data.as_ref();
    [format!("<<{entries}/Length {}>>\nstream\n", data.len()).as_bytes(), data, b"\nendstream"].concat()
}

/// Returns a stream that unpacks to this many mebibytes of spaces, from about a thousandth of that size.
pub fn compression_bomb(mebibytes: usize) -> Vec<u8> {
    let (mut packed, spaces) = (ZlibEncoder::new(Vec::new(), Compression::default()), vec![b' '; 1 << 20]);
    (0..mebibytes).for_each(|_| packed.write_all(&spaces).expect("room"));
    pdf_stream("/Filter/FlateDecode", packed.finish().expect("room"))
}
