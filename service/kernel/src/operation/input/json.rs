//! Limits on JSON besides its length. Two bytes make a value, and a value takes a hundred in memory.

use serde::de::DeserializeOwned;

use crate::{Kind, Refusal, Result};

/// Names of fields count as values too.
pub const MOST_VALUES: usize = 20_000;
/// For a caller who has shown no credential.
pub const MOST_VALUES_OF_STRANGERS: usize = 2_000;

/// Looks only at the punctuation, so it takes no memory. Faults are left for the parser to find,
/// and so is nesting, which serde_json stops at 128 levels.
pub fn check_values(json: &[u8], most: usize) -> Result<()> {
    let (mut bytes, mut values, mut is_in_text) = (json.iter(), 0, false);
    while let Some(byte) = bytes.next() {
        match (is_in_text, byte) {
            (_, b'"') => is_in_text = !is_in_text,
            (true, b'\\') => drop(bytes.next()),
            (false, b'[' | b'{' | b',' | b':') if values == most => {
                return Err(too_many_values(most));
            }
            (false, b'[' | b'{' | b',' | b':') => values += 1,
            _ => {}
        }
    }
    Ok(())
}

pub fn too_many_values(limit: usize) -> Refusal {
    let message = format!("The request holds more than {limit} values, so nothing was done.");
    Refusal::new(Kind::TooLarge, "too_large", message).with("limit", limit)
}

/// JSON that was sent as a text, inside the input.
pub(super) fn nested<T: DeserializeOwned>(text: &str) -> Option<T> {
    check_values(text.as_bytes(), MOST_VALUES).ok()?;
    serde_json::from_str(text).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_counted_and_what_texts_hold_is_not() {
        let json = br#"{"a": [1, 2, 3], "b,[": "\\\",{[,:,", "c\\": {}}"#;
        assert!(serde_json::from_slice::<serde_json::Value>(json).is_ok());
        assert!(check_values(json, 10).is_ok());
        assert_eq!(check_values(json, 9).unwrap_err().code, "too_large");
    }
}
