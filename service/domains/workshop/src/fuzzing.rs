pub fn command(line: &str) {
    let _ = super::grammar::parse(line);
}

pub fn guide(text: &str) {
    super::rules::Guide::read(text).reading();
}

pub fn photo(file: &[u8]) {
    let _ = carryover_photo::Picture::read(file);
}
