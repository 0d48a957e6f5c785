//! The code that lets another browser in: short enough to type, and too long to guess.

use carryover_kernel::directory::Label;
use carryover_kernel::{Refusal, Result};

/// Crockford's, which leaves out the letters that look like digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// Eighty bits.
const LENGTH: usize = 16;

#[derive(PartialEq, Eq)]
pub struct Code(String);

impl Code {
    pub fn generate() -> Result<Self> {
        let mut random = [0; LENGTH];
        getrandom::fill(&mut random).map_err(Refusal::internal)?;
        let letters = random.iter().filter_map(|byte| ALPHABET.get(usize::from(byte % 32)));
        Ok(Self(letters.copied().map(char::from).collect()))
    }

    /// However it was typed, or the whole link.
    pub fn read(typed: &str) -> Self {
        let last = typed.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
        let letters = last.chars().filter(char::is_ascii_alphanumeric);
        let unconfused = letters.map(|letter| match letter.to_ascii_uppercase() {
            'O' => '0',
            'I' | 'L' => '1',
            other => other,
        });
        Self(unconfused.collect())
    }

    /// In groups of four.
    pub fn reveal(&self) -> String {
        let groups = self.0.as_bytes().chunks(4).map(String::from_utf8_lossy);
        groups.collect::<Vec<_>>().join("-")
    }

    pub fn label(&self) -> Label {
        Label::of("device", &self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_survives_being_read_out_and_typed() {
        for typed in [
            "10ab-cdef-0123-4567",
            "lOAB CDEF oI23 4567",
            "https://a.example/join/10AB-CDEF-0123-4567/",
        ] {
            assert_eq!(Code::read(typed).reveal(), "10AB-CDEF-0123-4567");
        }
        let code = Code::generate().unwrap();
        assert!(code.reveal().len() == 19 && Code::read(&code.reveal()) == code);
    }
}
