//! Decodes a PEM file in any of the encodings in which Windows may have saved it.

/// Notepad may add a byte order mark, and `>` in Windows PowerShell writes UTF-16.
pub(super) fn text(file: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>())
    };
    let text = match file {
        [0xff, 0xfe, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] => utf16(rest, u16::from_be_bytes),
        _ => String::from_utf8_lossy(file).into_owned(),
    };
    text.replace('\u{feff}', "").lines().flat_map(|line| [line.trim(), "\n"]).collect()
}
