//! The parsers written here, by the names that `tests/fuzz` knows them by. None may panic or hang.

use between_protocol::Offer;

use crate::kernel::{Key, PublicUrl};
use crate::view::upload;
use crate::{domains, workspace};

pub fn parser(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        "calendar" => |bytes| as_upload(bytes, domains::calendar),
        "tenders" => |bytes| as_upload(bytes, domains::tenders),
        "workbook" => domains::workbook,
        "source" => |bytes| as_upload(bytes, domains::source),
        "word" => domains::word_file,
        "guide" => |bytes| as_upload(bytes, domains::guide),
        "receipt" => |bytes| as_upload(bytes, |text| drop(domains::verify_receipt(text, None))),
        "line" => |bytes| as_upload(bytes, line),
        "offer" => offer,
        "export" => workspace::archive::fuzz,
        _ => return None,
    })
}

fn as_upload(bytes: &[u8], read: fn(&str)) {
    if let Ok(text) = upload::decode(bytes) {
        read(&text);
    }
}

fn line(text: &str) {
    domains::workshop_command(text);
    domains::plea(text);
    let _ = (Key::parse_access_token(text), text.parse::<PublicUrl>());
}

fn offer(bytes: &[u8]) {
    if let Ok(offer) = Offer::parse(bytes) {
        assert_eq!(Offer::parse(&offer.to_body()), Ok(offer));
    }
}
