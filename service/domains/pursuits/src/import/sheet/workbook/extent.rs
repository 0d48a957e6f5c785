//! How much memory calamine would take for a workbook, found out while holding next to none.
//!
//! It keeps every shared text, gives each style its own copy of a font's name and a number format,
//! and reads any one cell whole. So a small file could ask for gigabytes.

use std::io::{self, BufReader, Read};

use carryover_view::upload::Package;
use quick_xml::Reader;
use quick_xml::events::Event;

const MEGABYTE: u64 = 1024 * 1024;
/// Excel's own limit of 65,490 styles fits.
const MOST_HELD: u64 = 48 * MEGABYTE;
/// Of one cell, one shared text, or one tag.
const LONGEST_ITEM: u64 = MEGABYTE;
/// Pictures hardly shrink, so they are about as large as the file at most.
const MOST_BESIDE_XML: u64 = 24 * MEGABYTE;
const BYTES_OF_A_STYLE: u64 = 300;
const BYTES_OF_AN_ENTRY: u64 = 24;

#[derive(Default)]
struct Extent {
    entries: u64,
    styles: u64,
    /// Of the texts that styles copy.
    longest_copied: u64,
    beside_xml: u64,
    has_long_item: bool,
}

/// It goes by the elements and not by the parts' names, which a file may choose.
pub fn fits(package: &mut Package) -> bool {
    let mut extent = Extent::default();
    for name in package.names().collect::<Vec<_>>() {
        match package.part(&name) {
            Some(part) if name.ends_with(".xml") || name.ends_with(".rels") => extent.add(part),
            Some(mut part) => {
                extent.beside_xml += io::copy(&mut part, &mut io::sink()).unwrap_or(0)
            }
            None => {}
        }
    }
    let styles = extent.styles.saturating_mul(BYTES_OF_A_STYLE + 2 * extent.longest_copied);
    !extent.has_long_item
        && extent.beside_xml <= MOST_BESIDE_XML
        && styles.saturating_add(extent.entries) <= MOST_HELD
}

impl Extent {
    fn add(&mut self, part: impl Read) {
        let mut reader = Reader::from_reader(BufReader::new(part).take(LONGEST_ITEM));
        // As calamine reads it, so that a mismatched tag cannot hide what follows.
        reader.config_mut().check_end_names = false;
        // Of the item that is being read: whether it is kept, and how deep inside it we are.
        let (mut is_kept, mut depth, mut buffer) = (false, 0_usize, Vec::new());
        loop {
            match reader.read_event_into(&mut buffer) {
                Ok(Event::Eof) | Err(_) => break,
                Ok(ref event @ (Event::Start(ref element) | Event::Empty(ref element))) => {
                    let name = element.local_name();
                    let is_entry = self.note(name.as_ref(), element.len() as u64);
                    is_kept |= is_entry;
                    let opens = depth > 0 || is_entry || name.as_ref() == "c";
                    depth += usize::from(opens && matches!(event, Event::Start(_)));
                }
                Ok(Event::End(_)) => depth = depth.saturating_sub(1),
                Ok(_) => {}
            }
            if depth == 0 {
                if std::mem::take(&mut is_kept) {
                    self.entries += BYTES_OF_AN_ENTRY + LONGEST_ITEM - reader.get_ref().limit();
                }
                reader.get_mut().set_limit(LONGEST_ITEM);
            }
            buffer.clear();
        }
        self.has_long_item |= reader.get_ref().limit() == 0;
    }

    /// Says whether calamine keeps such an element whole.
    fn note(&mut self, name: &str, length: u64) -> bool {
        if matches!(name, "xf" | "font" | "fill" | "border") {
            self.styles += 1;
        }
        if matches!(name, "numFmt" | "name") {
            self.longest_copied = self.longest_copied.max(length);
        }
        matches!(name, "si" | "numFmt" | "sheet" | "definedName" | "Relationship")
    }
}

#[cfg(test)]
mod tests {
    use carryover_kernel::testing::package;

    use super::*;

    fn fit(xml: String) -> bool {
        fits(&mut Package::open(&package(&[("any.xml", &xml)])).unwrap())
    }

    #[test]
    fn many_styles_fit_unless_each_would_copy_something_long() {
        let styles = |format| {
            format!("<numFmt formatCode='{}'/>{}", "0".repeat(format), "<xf/>".repeat(65_490))
        };
        assert_eq!([fit(styles(100)), fit(styles(10_000))], [true, false]);
    }

    #[test]
    fn cells_may_be_many_but_none_may_be_huge_and_shared_texts_add_up() {
        let run = format!("<t>{}</t>", "a".repeat(500_000));
        assert!(fit(format!("<c>{run}</c>").repeat(100)));
        assert!(!fit(format!("<c>{}</c>", run.repeat(3))));
        assert!(!fit(format!("<si>{run}</si>").repeat(101)));
    }
}
