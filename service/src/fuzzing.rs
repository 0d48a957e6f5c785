//! The parsers written here, by the names that `tests/fuzz` knows them by. None may panic or hang.

use between_protocol::Offer;
use carryover_briefings::fuzzing as briefings;
use carryover_household::fuzzing as household;
use carryover_kernel::{Key, PublicUrl};
use carryover_pursuits::fuzzing as pursuits;
use carryover_view::upload;
use carryover_workshop::fuzzing as workshop;

use crate::workspace;

pub fn parser(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        "calendar" => |bytes| as_upload(bytes, household::calendar),
        "tenders" => |bytes| as_upload(bytes, pursuits::tenders),
        "workbook" => pursuits::workbook,
        "source" => |bytes| as_upload(bytes, briefings::source),
        "word" => briefings::word_file,
        "photo" => workshop::photo,
        "guide" => |bytes| as_upload(bytes, workshop::guide),
        "receipt" => {
            |bytes| as_upload(bytes, |text| drop(carryover_pursuits::verify_receipt(text, None)))
        }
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
    workshop::command(text);
    household::plea(text);
    let _ = (Key::parse_access_token(text), text.parse::<PublicUrl>());
}

fn offer(bytes: &[u8]) {
    if let Ok(offer) = Offer::parse(bytes) {
        assert_eq!(Offer::parse(&offer.to_body()), Ok(offer));
    }
}
