use serde_json::json;

use super::*;
use crate::{Id, Revision, Text, schema};

#[derive(JsonSchema)]
#[expect(dead_code, reason = "only its schema is used")]
struct Example {
    title: Text<5>,
    expected_revision: Option<Revision>,
    keep_others: Option<bool>,
    steps: Option<Vec<Text<20>>>,
    step_ids: Option<Vec<Id<()>>>,
}

fn tidy(input: Value) -> Result<Value> {
    Shape::of(&schema::of_input::<Example>(), &[("expected_revision", "revision")])
        .tidy(input)
        .map(Value::from)
}

fn message(input: Value) -> String {
    tidy(input).unwrap_err().message
}

#[test]
fn loose_spellings_become_the_canonical_input() {
    let id = "0198a7b2-0000-7000-8000-00000000000a";
    let loose = json!({
        "title": " Bike ", "revision": "3", "keepOthers": "True",
        "steps": "[\"a\", \"b\"]", "stepIds": format!("{}, {id}", id.to_uppercase()),
    });
    let canonical = json!({
        "title": "Bike", "expected_revision": 3, "keep_others": true,
        "steps": ["a", "b"], "step_ids": [id, id],
    });
    assert_eq!(tidy(loose).unwrap(), canonical);
}

#[test]
fn null_and_blank_mean_left_out() {
    let input = json!({ "title": "a", "steps": null, "revision": " " });
    assert_eq!(tidy(input).unwrap(), json!({ "title": "a" }));
    assert_eq!(message(json!({ "title": " " })), "`title` is required.");
}

#[test]
fn every_field_at_fault_is_named() {
    assert_eq!(
        message(json!({ "title": 7, "revision": 1.5, "steps": ["a", ""] })),
        "`title` must be text. `expected_revision` must be a whole number, 0 or more. \
         `steps[1]` must not be empty."
    );
    assert!(
        message(json!({ "title": "a", "colour": null }))
            .starts_with("`colour` is not a known field")
    );
}

#[test]
fn two_spellings_of_one_field_must_agree() {
    assert!(tidy(json!({ "title": "a", "revision": 2, "expected_revision": "2" })).is_ok());
    assert_eq!(
        message(json!({ "title": "a", "revision": 2, "expectedRevision": 3 })),
        "`expected_revision` is given twice, with different values."
    );
}

#[test]
fn a_pasted_list_loses_its_markers() {
    let pasted = "\u{feff}1. a\r\n2) b\r(3) c\n\n  - [ ] d\n* [x] e\n•f\u{2028}Step 7: g\n---\n\
                  8\th\n9 - i\n10.j\n☐ k\n-\n12. [ ] l\n13.) m";
    assert_eq!(pasted_list(pasted).concat(), "abcdefghijklm");
}

#[test]
fn a_pasted_list_keeps_what_only_looks_like_a_marker() {
    for line in [
        "1.5 mm hex key",
        "10 - 12 Nm on each bolt",
        "-5 degrees of camber",
        "2 coats of primer",
        "09:30 glue is dry",
        "1976. Check the date stamp",
        "*Never* force it",
        "Step back and look",
        "[optional] polish",
    ] {
        assert_eq!(pasted_list(line), [line]);
    }
    assert_eq!(pasted_list("1. 2 coats of primer"), ["2 coats of primer"]);
}
