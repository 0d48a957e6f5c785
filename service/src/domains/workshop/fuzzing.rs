pub fn workshop_command(line: &str) {
    let _ = super::grammar::parse(line);
}
