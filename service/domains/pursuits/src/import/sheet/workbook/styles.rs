//! How large an Excel workbook's styles become. calamine gives each its own copy of its font's name
//! and its number format, so a small file could ask for gigabytes.

use std::io::{BufReader, Read};

use carryover_view::upload::Package;
use quick_xml::Reader;
use quick_xml::events::Event;

/// Excel's own limit of 65,490 styles fits.
const MOST_BYTES: usize = 48 * 1024 * 1024;
const BYTES_OF_A_STYLE: usize = 300;

pub fn fit(package: &mut Package) -> bool {
    // calamine finds the part whatever its case.
    let names = package.names().filter(|name| name.to_ascii_lowercase().contains("styles"));
    let names: Vec<_> = names.collect();
    names.iter().all(|name| package.part(name).is_none_or(|part| most_bytes(part) <= MOST_BYTES))
}

fn most_bytes(part: impl Read) -> usize {
    let (mut reader, mut buffer) = (Reader::from_reader(BufReader::new(part)), Vec::new());
    // As calamine reads it, so that a mismatched tag cannot hide what follows.
    reader.config_mut().check_end_names = false;
    let (mut styles, mut longest) = (0_usize, 0);
    while let Ok(event) = reader.read_event_into(&mut buffer) {
        match event {
            Event::Eof => break,
            Event::Start(element) | Event::Empty(element) => match element.local_name().as_ref() {
                "xf" | "font" | "fill" | "border" => styles += 1,
                "numFmt" | "name" => longest = longest.max(element.len()),
                _ => {}
            },
            _ => {}
        }
        buffer.clear();
    }
    styles.saturating_mul(BYTES_OF_A_STYLE + 2 * longest)
}

#[cfg(test)]
mod tests {
    use carryover_kernel::testing::package;

    use super::*;

    #[test]
    fn many_styles_fit_unless_each_would_copy_something_long() {
        let fits = |format: usize| {
            let format = format!("<numFmt formatCode='{}'/>", "0".repeat(format));
            let file = package(&[("XL/Styles.xml", &(format + &"<xf/>".repeat(65_490)))]);
            fit(&mut Package::open(&file).unwrap())
        };
        assert_eq!([fits(100), fits(10_000)], [true, false]);
    }
}
