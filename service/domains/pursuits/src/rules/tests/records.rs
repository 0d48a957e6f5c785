use carryover_kernel::Digest;

use super::*;

/// Signed by the first release. It must go on verifying in every later one.
const FIRST_RECEIPT: &str = include_str!("receipt.json");

fn line(description: &str) -> EntryBody {
    EntryBody::new(
        Deed::Refused,
        description.into(),
        ("assistant", "Helper"),
        Timestamp::UNIX_EPOCH,
    )
}

#[test]
fn an_entrys_hash_is_of_its_number_the_hash_before_and_its_sorted_fields() {
    let link = Head::default().append(line("No"));
    let hashed = format!(
        r#"[1,"{}",{{"actor":"Helper","at":"1970-01-01T00:00:00Z","deed":"refused","description":"No","last_at":"1970-01-01T00:00:00Z","role":"assistant","times":1}}]"#,
        Digest::of("")
    );
    assert_eq!(link.hash, Digest::of(hashed));
}

#[test]
fn a_repeat_is_folded_but_never_into_an_altered_entry() {
    let mut head = Head::default();
    let first = head.append(line("No"));
    let folded = head.append_or_fold(line("No"), Some(first));
    assert_eq!((folded.number, folded.line.times), (1, 2));
    assert!(Head::default().follow(&folded));

    let altered = Link { line: EntryBody { times: 9, ..folded.line.clone() }, ..folded.clone() };
    assert!(!Head::default().follow(&altered));
    assert_eq!(head.clone().append_or_fold(line("No"), Some(altered)).number, 2);
    assert_eq!(head.append_or_fold(line("Another"), Some(folded)).number, 2);
}

#[test]
fn the_first_receipt_verifies_and_its_digest_is_that_of_its_terms() {
    let receipt = verify(FIRST_RECEIPT, None).unwrap();
    assert_eq!(receipt.terms.digest(), receipt.approval.digest);
    let reformatted = serde_json::from_str::<serde_json::Value>(FIRST_RECEIPT).unwrap().to_string();
    assert_eq!(verify(&reformatted, Some(&receipt.public_key.to_uppercase())), Ok(receipt));
}

#[test]
fn a_receipt_that_is_altered_anywhere_is_rejected() {
    let key = verify(FIRST_RECEIPT, None).unwrap().public_key;
    let file = serde_json::from_str::<serde_json::Value>(FIRST_RECEIPT).unwrap().to_string();
    for at in (0..file.len()).filter(|at| file.as_bytes()[*at].is_ascii_alphanumeric()).step_by(3) {
        let mut altered = file.clone();
        altered.replace_range(at..=at, if file.as_bytes()[at] == b'1' { "2" } else { "1" });
        assert!(verify(&altered, Some(&key)).is_err(), "{altered}");
    }
    for extra in [r#"{"note":"x","#, r#"{"sample":false,"#] {
        assert!(verify(&file.replacen('{', extra, 1), Some(&key)).unwrap_err().contains("altered"));
    }
    let forged = verify(FIRST_RECEIPT, None).unwrap().sign(&[7; 32]);
    assert!(verify(&forged, Some(&key)).unwrap_err().contains("another key"));
}
