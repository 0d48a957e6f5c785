use carryover_kernel::testing::seeded;
use proptest::prelude::*;
use serde_json::{Value, json};

use super::super::notice::Merged;
use super::super::tests::{context, refusal};
use super::super::{Reading, Stamps, read};
use crate::rules::{Status, Tender};

fn release(day: u8, tag: &str, tender: Value) -> Value {
    let date = format!("2027-01-{day:02}T09:00:00Z");
    json!({ "ocid": "ocds-demo-1", "date": date, "tag": [tag], "tender": tender })
}

fn pounds(amount: impl Into<Value>) -> Value {
    json!({ "amount": amount.into(), "currency": "GBP" })
}

fn advert() -> Value {
    let mut advert = release(
        1,
        "tender",
        json!({
            "title": "Footbridge repairs",
            "description": "Two spans.",
            "status": "active",
            "value": pounds(400_000),
            "tenderPeriod": { "endDate": "2027-06-01T12:00:00" },
            "documents": [{ "documentType": "tenderNotice", "url": "https://notices.example/1" }],
        }),
    );
    advert["buyer"] = json!({ "id": 7 });
    advert["parties"] = json!([{ "id": "7", "name": "Ashby Council" }]);
    advert
}

fn reading(releases: &[Value]) -> Reading {
    read(&json!({ "releases": releases }).to_string(), &context()).unwrap()
}

/// Imports each file in turn, with the stamps stored as JSON in between.
fn imported<'a>(files: impl IntoIterator<Item = &'a [Value]>) -> (Tender, Stamps) {
    let last = files.into_iter().fold(None, |known: Option<(Tender, Stamps)>, file| {
        let Merged { tender, stamps, .. } =
            reading(file).notices[0].merge(known.as_ref().map(|(t, s)| (t, s)));
        Some((tender, serde_json::from_value(json!(stamps)).unwrap()))
    });
    last.unwrap()
}

fn value(tender: &Tender) -> String {
    tender.value.map(|value| value.to_string()).unwrap_or_default()
}

#[test]
fn every_packaging_gives_the_same_tender() {
    let (expected, _) = imported([&[advert()][..]]);
    assert_eq!(expected.reference.as_deref(), Some("ocds-demo-1"));
    assert_eq!(expected.buyer.as_deref(), Some("Ashby Council"));
    assert_eq!(expected.source.as_deref(), Some("https://notices.example/1"));
    assert_eq!(expected.deadline, "2027-06-01T11:00:00Z".parse().ok());
    assert_eq!(value(&expected), "£400,000");

    let link = json!({ "url": "https://notices.example/1.json", "date": "2027-01-01T09:00:00Z" });
    for file in [
        format!("\u{feff}{}\r\n{}\r\n", advert(), advert()),
        json!([advert()]).to_string(),
        json!({ "records": [{ "ocid": "ocds-demo-1", "releases": [advert()] }] }).to_string(),
        json!({ "records": [{ "releases": [link], "compiledRelease": advert() }] }).to_string(),
        json!({ "results": [{ "releases": [advert()] }] }).to_string(),
    ] {
        let Reading { notices, skipped, .. } = read(&file, &context()).unwrap();
        assert_eq!((notices.len(), skipped.len()), (1, 0), "{file}");
        assert_eq!(notices[0].merge(None).tender, expected, "{file}");
    }
}

#[test]
fn values_are_read_as_publishers_give_them() {
    let lots =
        |values: [Value; 2]| json!({ "lots": values.map(|value| json!({ "value": value })) });
    let euros = json!({ "amount": 5, "currency": "EUR" });
    for (tender, expected, remark) in [
        (json!({}), "", ""),
        (json!({ "value": pounds("1,200.50") }), "£1,200.50", ""),
        (json!({ "value": pounds(1.234) }), "£1.2340", ""),
        (json!({ "value": { "amountGross": 120, "currency": "GBP" } }), "£120", "includes tax"),
        (json!({ "value": pounds(0) }), "", "published as 0"),
        (json!({ "value": pounds(-5) }), "", "“-5” cannot be read"),
        (json!({ "value": { "amount": 5 } }), "", "names its currency"),
        (json!({ "value": pounds(9), "lots": [{ "value": euros }] }), "£9", ""),
        (lots([pounds(0.1), pounds(0.2)]), "£0.30", "sum of its lots"),
        (lots([pounds(1), euros.clone()]), "", "two currencies"),
        (lots([pounds(1), Value::Null]), "", "Not all its lots"),
    ] {
        let notice = reading(&[release(1, "tender", tender.clone())]).notices.remove(0);
        assert_eq!(value(&notice.merge(None).tender), expected, "{tender}");
        let remarks = notice.remarks.concat();
        assert!(remarks.contains(remark) && remarks.is_empty() == remark.is_empty(), "{remarks}");
    }
}

#[test]
fn a_later_release_changes_only_what_it_speaks_of() {
    let after = |tag, tender| imported([&[release(2, tag, tender), advert()][..]]).0;
    let amended =
        after("tenderAmendment", json!({ "value": { "amount": 5 }, "description": null }));
    assert_eq!((value(&amended).as_str(), amended.description), ("£5", None));
    assert_eq!((amended.title.as_str(), amended.status), ("Footbridge repairs", Status::Open));
    assert_eq!(after("tenderUpdate", json!({ "value": null })).value, None);
    assert_eq!(value(&after("award", json!({ "lots": [{ "value": pounds(1) }] }))), "£400,000");

    for (tag, status) in [
        ("award", "planned"),
        ("contract", "active"),
        ("tenderCancellation", ""),
        ("tenderUpdate", "withdrawn"),
    ] {
        assert_eq!(after(tag, json!({ "status": status })).status, Status::Closed, "{tag}");
    }
}

#[test]
fn a_corrigendum_moves_the_deadline_and_any_other_correction_is_pointed_out() {
    let correcting = |section: &str, end: Value| {
        let (old, new) =
            (json!({ "date": "2027-06-01" }), json!({ "date": "2027-06-15T12:00:00Z" }));
        let change = json!({ "where": { "section": section }, "oldValue": old, "newValue": new });
        let tender =
            json!({ "amendments": [{ "unstructuredChanges": [change] }], "tenderPeriod": end });
        let merged =
            reading(&[advert(), release(2, "tenderUpdate", tender)]).notices[0].merge(None);
        (merged.tender.deadline.unwrap().date_naive().to_string(), merged.caution.is_some())
    };
    let until = |end: &str| json!({ "endDate": end });
    assert_eq!(correcting("IV.2.2", json!({})), ("2027-06-15".into(), false));
    assert_eq!(correcting("IV.2.2)", until("2027-06-01T11:00:00Z")), ("2027-06-15".into(), false));
    assert_eq!(correcting("IV.2.2", until("2027-06-30T11:00:00Z")), ("2027-06-30".into(), false));
    assert_eq!(correcting("IV.2.7", json!({})), ("2027-06-01".into(), true));
}

#[test]
fn a_release_about_one_lot_does_not_speak_for_the_others() {
    let lot = |value: i32, status: &str| json!({ "value": pounds(value), "status": status });
    let first = release(1, "tender", json!({ "lots": [lot(500, "active"), lot(400, "active")] }));
    let after = |tag, lots: Value| {
        let merged = reading(&[first.clone(), release(2, tag, json!({ "lots": lots }))]).notices[0]
            .merge(None);
        (value(&merged.tender), merged.tender.status, merged.caution.is_some())
    };
    let active = |value| lot(value, "active");
    assert_eq!(after("tenderAmendment", json!([active(450)])), ("£900".into(), Status::Open, true));
    assert_eq!(
        after("tenderAmendment", json!([active(500), active(450)])),
        ("£950".into(), Status::Open, false)
    );
    let one_left = json!([active(500), lot(400, "cancelled")]);
    assert_eq!(after("tenderCancellation", one_left), ("£500".into(), Status::Open, false));
}

#[test]
fn a_row_neither_reopens_an_awarded_tender_nor_takes_over_another_buyers() {
    let (tender, stamps) = imported([&[advert(), release(2, "award", Value::Null)][..]]);
    let after = |row: &str| {
        let sheet = format!("Reference,Title,Buyer,Status,Effort\nocds-demo-1,{row},open,8");
        let merged = read(&sheet, &context()).unwrap().notices[0].merge(Some((&tender, &stamps)));
        assert!(merged.caution.is_some());
        merged.tender
    };
    assert_eq!(
        after("Footbridge repairs,Ashby Council"),
        Tender { effort_hours: Some(8), ..tender.clone() }
    );
    assert_eq!(after("School meals,York"), tender);
}

#[test]
fn an_award_that_arrives_first_is_kept() {
    let mut award = release(9, "award", Value::Null);
    award["awards"] = json!([{ "value": pounds(380_000) }]);
    let (alone, _) = imported([&[award.clone()][..]]);
    assert_eq!((alone.title.as_str(), alone.value), ("Untitled notice ocds-demo-1", None));
    let (both, _) = imported([award, advert()].chunks(1));
    assert_eq!((both.title.as_str(), both.status), ("Footbridge repairs", Status::Closed));
}

#[test]
fn an_edit_stands_until_a_newer_release_speaks_of_its_field() {
    let (tender, stamps) = imported([&[advert()][..]]);
    let edited = Tender { title: "Bridge".into(), value: None, effort_hours: Some(8), ..tender };
    let after = |release| reading(&[release]).notices[0].merge(Some((&edited, &stamps))).tender;
    assert_eq!(after(advert()), edited);
    let renamed = after(release(2, "tenderUpdate", json!({ "title": "Footbridges" })));
    assert_eq!(renamed, Tender { title: "Footbridges".into(), ..edited.clone() });
}

#[test]
fn a_release_that_cannot_be_placed_is_skipped_with_its_reason() {
    let Reading { skipped, .. } = reading(&[
        advert(),
        json!({ "date": "2027-01-01" }),
        json!({ "ocid": "b", "date": "soon" }),
        json!({ "url": "https://notices.example/2.json" }),
    ]);
    let expected = ["no ocid", "date “soon”", "only a link"];
    assert_eq!(skipped.len(), expected.len());
    for ((skipped, reason), number) in skipped.iter().zip(expected).zip(2..) {
        assert_eq!(skipped.place, format!("Release {number}"));
        assert!(skipped.reason.contains(reason), "{skipped:?}");
    }
}

#[test]
fn a_malformed_field_is_named_only_if_it_is_needed() {
    let mut odd = advert();
    odd["tag"] = json!("tender");
    odd["tender"]["status"] = Value::Null;
    odd["tender"]["items"] = json!("none");
    odd["tender"]["documents"] = json!([5, odd["tender"]["documents"][0]]);
    assert_eq!(imported([&[odd.clone()][..]]).0, imported([&[advert()][..]]).0);
    assert!(reading(&[odd.clone()]).notices[0].remarks.is_empty());

    odd["tender"]["value"] = json!([400_000]);
    let notice = reading(&[odd]).notices.remove(0);
    assert_eq!(notice.merge(None).tender.value, None);
    assert!(notice.remarks.concat().contains("tender.value"), "{:?}", notice.remarks);
}

#[test]
fn the_deadline_is_the_first_that_must_be_met() {
    let (first, last) = ("2027-01-20T12:00:00Z", "2027-03-05T12:00:00Z");
    let period = |end| json!({ "endDate": end });
    for tender in [
        json!({ "expressionOfInterestDeadline": first, "tenderPeriod": period(last) }),
        json!({ "lots": [{ "tenderPeriod": period(last) }, { "tenderPeriod": period(first) }] }),
    ] {
        let (tender, _) = imported([&[release(1, "tender", tender)][..]]);
        assert_eq!(tender.deadline, first.parse().ok());
        assert_eq!(tender.details["Last deadline"], last);
    }
}

#[test]
fn a_release_that_lists_some_lots_moves_only_their_deadlines() {
    let [february, march, may] =
        ["02", "03", "05"].map(|month| format!("2027-{month}-01T12:00:00Z"));
    let lot = |id, end| json!({ "id": id, "tenderPeriod": { "endDate": end } });
    let both = release(1, "tender", json!({ "lots": [lot(1, &february), lot(2, &march)] }));
    let after = |lot: Value| {
        let update = release(2, "tenderUpdate", json!({ "lots": [lot] }));
        let (tender, _) = imported([both.clone(), update].chunks(1));
        (tender.deadline, tender.details.get("Last deadline").cloned())
    };
    assert_eq!(after(json!({ "id": "1", "status": "cancelled" })), (march.parse().ok(), None));
    assert_eq!(after(lot(2, &may)), (february.parse().ok(), Some(may.clone())));
}

#[test]
fn a_number_with_leading_zeros_costs_nothing() {
    let mut odd = advert();
    odd["tender"]["maximumLots"] = json!(987);
    odd["tender"]["description"] = json!("Spans: 007, 008");
    let file = json!({ "releases": [odd] }).to_string().replace("987", "000");
    let tender = read(&file, &context()).unwrap().notices[0].merge(None).tender;
    assert_eq!(tender.description.as_deref(), Some("Spans: 007, 008"));
}

#[test]
fn a_broken_file_is_refused_with_the_place() {
    assert!(refusal("{\"releases\": [\n{\"ocid\"").contains("cut off at line 2, column 7"));
    assert!(refusal("{\"releases\": [\n\n{,}]}").contains("broken at line 3, column 2"));
    assert!(refusal(r#"{"name": "x"}"#).contains("no OCDS release"));
    assert!(refusal(r#"{"releases": 5}"#).contains("not OCDS"));
}

fn any_release() -> impl Strategy<Value = Value> {
    let one_of = |values: Value| prop::sample::select(values.as_array().unwrap().clone());
    let field = |name: &'static str, values| prop::option::of((Just(name), one_of(values)));
    let fields = vec![
        field("title", json!(["Roofs", "Gutters", null])),
        field("description", json!(["Flat", "Pitched", null])),
        field("status", json!(["planned", "active", "complete"])),
        field(
            "value",
            json!([pounds(1), pounds(0), { "amount": 2 }, { "amount": 3, "currency": "EUR" }, null]),
        ),
        field(
            "lots",
            json!([
                [{ "value": pounds(4) }],
                [{ "value": pounds(5) }, { "tenderPeriod": { "endDate": "2027-04-01" } }],
                [{ "id": 2, "status": "cancelled" }, { "id": 3, "tenderPeriod": { "endDate": "2027-06-01" } }],
            ]),
        ),
        field("tenderPeriod", json!([{ "endDate": "2027-05-01" }, { "endDate": null }, {}])),
    ];
    let tag = prop::sample::select(vec!["planning", "tender", "tenderUpdate", "award", "compiled"]);
    (1..4_u8, tag, fields)
        .prop_map(|(day, tag, fields)| release(day, tag, fields.into_iter().flatten().collect()))
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn any_order_and_grouping_ends_the_same(
        (releases, shuffled) in prop::collection::vec(any_release(), 1..7)
            .prop_flat_map(|releases| (Just(releases.clone()), Just(releases).prop_shuffle())),
        per_file in 1..4_usize,
    ) {
        let at_once = imported([releases.as_slice()]);
        prop_assert_eq!(&imported(shuffled.chunks(per_file)), &at_once);
        prop_assert_eq!(&imported(shuffled.chunks(per_file).chain(releases.chunks(1))), &at_once);
    }
}
