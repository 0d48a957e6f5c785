//! Files as people's programs save them.

mod package;

use compact_enc_det::{DetectHints, detect_encoding};
use encoding_rs::{Encoding, UTF_8};
pub use package::Package;

/// The file's text. The error completes a sentence that begins with the field's name.
pub fn decode(bytes: &[u8]) -> Result<String, &'static str> {
    const NOT_TEXT: &str = "is not a plain text file; save it as text, such as .txt or .csv";
    const UNCLEAR: &str = "is in an encoding that cannot be told for sure; save it as UTF-8";

    if is_document(bytes) {
        return Err(NOT_TEXT);
    }
    let (text, _, is_malformed) = encoding_of(bytes).ok_or(UNCLEAR)?.decode(bytes);
    // Old DOS editors end a file with Ctrl-Z.
    match text.trim_end_matches('\u{1a}') {
        _ if is_malformed => Err(UNCLEAR),
        text if text.trim().is_empty() => Err("is empty"),
        text if text.contains('\0') => Err(NOT_TEXT),
        text => Ok(text.to_owned()),
    }
}

/// Whether it is an office program's own file, or a PDF.
pub fn is_document(bytes: &[u8]) -> bool {
    [&b"PK\x03\x04"[..], b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0"]
        .iter()
        .any(|mark| bytes.starts_with(mark))
}

/// This is Chromium's detector. Firefox's, chardetng, takes "£5" for "Ł5" and knows no UTF-16.
fn encoding_of(bytes: &[u8]) -> Option<&'static Encoding> {
    // The detector samples only the start of a long file, so it is not asked about valid UTF-8.
    if !bytes.contains(&0) && str::from_utf8(bytes).is_ok() {
        return Some(UTF_8);
    }
    // Where the bytes leave it open, the text is Western European.
    let western = DetectHints {
        url_hint: "https://example.ie/",
        http_charset_hint: "iso-8859-1",
        ..DetectHints::default()
    };
    Encoding::for_label(detect_encoding(bytes, western).mime_name.as_bytes())
}

#[cfg(test)]
mod tests {
    use encoding_rs::{WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

    use super::*;

    const TEXT: &str = "Venue: Café “Möwe”\r\nFee: £5";

    #[test]
    fn every_way_that_notepad_saves_gives_the_same_text() {
        let wide = |to_bytes: fn(u16) -> [u8; 2], text: &str| {
            text.encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()
        };
        let marked = format!("\u{feff}{TEXT}");
        for file in [
            TEXT.into(),
            marked.clone().into(),
            wide(u16::to_le_bytes, &marked),
            wide(u16::to_be_bytes, &marked),
            wide(u16::to_le_bytes, TEXT),
            wide(u16::to_be_bytes, TEXT),
            WINDOWS_1252.encode(TEXT).0.into_owned(),
        ] {
            assert_eq!(decode(&file).unwrap(), TEXT, "{file:?}");
        }
    }

    #[test]
    fn code_pages_that_share_bytes_are_told_apart() {
        let late = format!("{}Roof,£5", "Title,Value\n".repeat(50_000));
        for (encoding, text) in [
            (WINDOWS_1252, "Fee: £5"),
            (WINDOWS_1252, "Title,Value (£k)\nRoof,£5"),
            (WINDOWS_1252, "Title,Value\nRoof,£250M\nWall,£100000-£250000"),
            (WINDOWS_1252, &late),
            (UTF_8, &late),
            (WINDOWS_1250, "Łódź"),
            (WINDOWS_1250, "Title;Buyer\nRemont szkoły;Urząd Miasta Łodzi"),
            (WINDOWS_1251, "Место: школа номер пять, вход со двора"),
        ] {
            assert!(decode(&encoding.encode(text).0).unwrap() == text, "{text:.40}");
        }
    }

    #[test]
    fn what_is_not_text_is_named() {
        assert!(decode(b"\xff\xfeV\0e").unwrap_err().contains("UTF-8"));
        assert_eq!(decode(b"\xef\xbb\xbf\r\n"), Err("is empty"));
        assert!(decode(b"%PDF-1.7").unwrap_err().contains("plain text"));
    }
}
