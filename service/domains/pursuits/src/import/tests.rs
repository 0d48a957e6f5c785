use carryover_kernel::testing::seeded;
use proptest::prelude::*;

use super::*;
use crate::rules::{MOST_OPPORTUNITIES, Tender};

pub fn context() -> Context {
    Context {
        file_name: "pipeline.csv".into(),
        zone: Zone::named(Some("Europe/London")),
        usual_currency: Some(Currency::GBP),
        answers: Answers::default(),
        remembered: HashMap::new(),
    }
}

pub fn refusal(content: &str) -> String {
    match read(content, &context()) {
        Err(Trouble::Unreadable(sentences)) => sentences,
        other => panic!("{content:?} gave {other:?}"),
    }
}

#[test]
fn a_file_past_a_limit_is_refused() {
    let numbers = || 0..=MOST_OPPORTUNITIES;
    let rows: String = numbers().map(|n| format!("Job {n}\n")).collect();
    let releases = numbers().map(|n| format!(r#"{{"ocid":"{n}","date":"2027-01-01T00:00:00Z"}}"#));
    for content in [format!("Title\n{rows}"), releases.collect()] {
        assert!(matches!(read(&content, &context()), Err(Trouble::TooMany)));
    }
}

#[test]
fn a_key_is_the_reference_or_else_the_title_and_buyer() {
    let key = |reference: Option<&str>, title: &str, buyer: &str| {
        let (reference, buyer) = (reference.map(Into::into), Some(buyer.into()));
        key_of(&Tender { reference, title: title.into(), buyer, ..Tender::default() })
    };
    assert_eq!(key(Some("AB-1"), "Roofs", "Ashby"), key(Some("ab-1"), "Gutters", "Brill"));
    assert_eq!(key(None, "Flat roofs", "Ashby"), "title:flatroofs | ashby");
    assert_eq!(key(Some("n/a"), "Roofs", "TBC"), key(None, "ROOFS", ""));
    assert!(key(None, &"é".repeat(300), "Ashby").len() <= 200);
}

#[test]
fn changes_are_named_in_words() {
    let after = Tender { title: "Roofs".into(), win_chance: Some(40), ..Tender::default() };
    assert_eq!(crate::rules::changes(&Tender::default(), &after), ["title", "win chance"]);
}

const SHEET: &str = "sep=;\nRef;Title;Buyer;Value (£k);Deadline;Effort;Win %\n\
    A1;\"Roofs; flat\";Ashby;1.200,5;31/03/2027 5pm;7,5;40\n;Café;;$2m CAD;46447;3h;5%\n";
const PACKAGE: &str = r#"{"records":[{"ocid":"a","releases":[{"date":"2027-01-01","tag":["tender"],
    "tender":{"title":"Café","lots":[{"value":{"amount":1e3,"currency":"GBP"}}]}}]}]}"#;

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_damaged_file_is_refused_or_read_soundly(
        file in prop::sample::select(vec![SHEET, PACKAGE]),
        edits in prop::collection::vec(
            (any::<prop::sample::Index>(), 0..6_usize, r#"[-0-9\x00\r\n";,.{}\[\]é€]{0,3}|\\u0000"#),
            1..4,
        ),
    ) {
        let mut text: Vec<char> = file.chars().collect();
        for (at, removed, added) in edits {
            let at = at.index(text.len());
            text.splice(at..text.len().min(at + removed), added.chars());
        }
        let outcome = read(&String::from_iter(text), &context());
        let shown = format!("{outcome:?}");
        // A backslash that stands before a zero in the text is no NUL.
        prop_assert!(!shown.replace(r"\\", "").contains(r"\0"), "{}", shown);
        for notice in outcome.map(|reading| reading.notices).unwrap_or_default() {
            let first = notice.merge(None);
            prop_assert_eq!(&key_of(&first.tender), &notice.key);
            prop_assert_eq!(notice.merge(Some((&first.tender, &first.stamps))), first);
        }
    }
}
