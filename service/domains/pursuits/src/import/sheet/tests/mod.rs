mod columns;
mod workbooks;

use carryover_view::escape::csv_cell;

use super::super::tests::{context, refusal};
use super::super::{Answers, Context, Reading, Stamps, Trouble, key_of, read};
use crate::money::Currency;
use crate::rules::{Status, Tender};
use crate::spelling::{DateOrder, DecimalMark, money};

fn tenders(content: &str, context: &Context) -> Vec<Tender> {
    let reading = read(content, context).unwrap_or_else(|trouble| panic!("{content}: {trouble:?}"));
    reading.notices.iter().map(|notice| notice.merge(None).tender).collect()
}

/// Reads `cells` as one column beside made-up titles, and shows what became of each.
fn column<T: ToString>(name: &str, cells: &[&str], of: fn(Tender) -> Option<T>) -> Vec<String> {
    let rows: String = cells.iter().enumerate().map(|(n, it)| format!("Job {n};{it}\n")).collect();
    let tenders = tenders(&format!("Title;{name}\n{rows}"), &context());
    tenders.into_iter().map(|it| of(it).map(|it| it.to_string()).unwrap_or_default()).collect()
}

fn remarks(content: &str) -> Vec<String> {
    let reading = read(content, &context()).unwrap_or_else(|it| panic!("{content}: {it:?}"));
    reading.notices.iter().map(|notice| notice.remarks.join(" ")).collect()
}

fn roofs() -> Tender {
    Tender {
        title: "Roofs, flat".into(),
        buyer: Some("Ashby".into()),
        value: money("£1,200,000", None).ok(),
        deadline: "2027-03-31T16:00:00Z".parse().ok(),
        source: Some("pipeline.csv".into()),
        ..Tender::default()
    }
}

#[test]
fn every_layout_gives_the_same_tender() {
    for content in [
        "Title,Buyer,Value,Deadline\n\"Roofs, flat\",Ashby,\"£1,200,000\",31/03/2027 17:00",
        "\u{feff}sep=;\r\nName;Client;Amount;Due\r\nRoofs, flat;Ashby;1.200.000,00;31.03.27 5pm\r\n",
        "[Draft] Tenders, 2027\r\rTITLE\tBuyer\tValue (£m)\tCloses\rRoofs, flat\tAshby\t1.2\t46477.708333\r",
        "Title | Buyer | Value | Deadline (UTC)\n\"Roofs,\nflat\" | Ashby | 1.2m | 2027-03-31 16:00\n",
        "Tender;;;\n;;;\n;Title;Buyer;Value £'000;Closing date;Closing time\n;Roofs, flat;Ashby;1200;31 Mar 2027;17:00\n",
        "tender/title;buyer/name;tender/value/amount;tender/tenderPeriod/endDate\nRoofs, flat;Ashby;1.2E+06;2027-03-31T16:00:00Z;\n",
    ] {
        assert_eq!(tenders(content, &context()), [roofs()], "{content}");
    }
}

#[test]
fn a_column_settles_its_doubtful_cells() {
    let values = |name, cells| column(name, cells, |tender| tender.value);
    assert_eq!(values("Value", &["750.000", "12,5", "TBC", "0"]), ["£750,000", "£12.50", "", ""]);
    assert_eq!(values("Value", &["£750,000", "1.2m", "9,5"]), ["£750,000", "£1,200,000", "£9.50"]);
    assert_eq!(values("Value kEUR", &["750", "1.2m", "£5k"]), ["€750,000", "€1,200,000", "£5,000"]);
    assert_eq!(values("Value (all lots)", &["5"]), ["£5"]);
    assert_eq!(values("Value (US$)", &["$5", "6"]), ["USD 5", "USD 6"]);

    let days = |cells| column("Deadline", cells, |tender| Some(tender.deadline?.date_naive()));
    assert_eq!(days(&["01/02/2027", "13/02/2027"]), ["2027-02-01", "2027-02-13"]);
    assert_eq!(days(&["01/02/2027", "02/13/2027"]), ["2027-01-02", "2027-02-13"]);

    let chances = |cells| column("Win chance", cells, |tender| tender.win_chance);
    assert_eq!(chances(&["0,4", "1", "0", "35%"]), ["40", "100", "0", "35"]);
    assert_eq!(chances(&["40", "1", "12,5"]), ["40", "1", "13"]);
    assert_eq!(column("Effort", &["7,5", "32 hrs", "-"], |it| it.effort_hours), ["8", "32", ""]);
}

#[test]
fn what_nothing_settles_is_asked_all_at_once() {
    let content = "Title;Value;Deadline\nRoofs;1.234;01/02/2027\n";
    let mut context = Context { usual_currency: None, ..context() };
    let Err(Trouble::Unclear(questions)) = read(content, &context) else { panic!("not asked") };
    let fields: Vec<_> = questions.iter().map(|question| question.field.as_str()).collect();
    assert_eq!(fields, ["decimal_mark", "currency", "date_order"]);
    assert_eq!(
        questions[2].question,
        "Row 2: Deadline “01/02/2027” could be 1 February 2027 or 2 January 2027. Which is it?"
    );

    context.answers = Answers {
        date_order: Some(DateOrder::MonthFirst),
        decimal_mark: Some(DecimalMark::Comma),
        currency: Some(Currency::EUR),
        ..Answers::default()
    };
    let tender = tenders(content, &context).remove(0);
    assert_eq!(tender.value.unwrap().to_string(), "€1,234");
    assert_eq!(tender.deadline, "2027-01-02T23:59:59Z".parse().ok());
}

#[test]
fn a_currency_is_assumed_only_when_one_fits() {
    for content in ["Title,Value\nRoofs,$5\n", "Title,Value\nRoofs,€5\nDrains,6\n"] {
        assert!(matches!(read(content, &context()), Err(Trouble::Unclear(_))), "{content}");
    }
    let Reading { notes, .. } = read("Title,Value,Owner\nRoofs,5,Jo\n", &context()).unwrap();
    let assumed = "Values that name no currency are read as GBP.";
    assert_eq!(notes, ["Kept as details: “Owner”.", assumed]);
}

#[test]
fn a_column_that_is_written_both_ways_settles_none_of_its_cells() {
    for (content, field) in [
        ("Title,Deadline\nA,13/01/2027\nB,01/13/2027\nC,01/02/2027\n", "date_order"),
        ("Title;Value\nA;1,5\nB;1.5\nC;1.500\n", "decimal_mark"),
    ] {
        let Err(Trouble::Unclear(asked)) = read(content, &context()) else { panic!("{content}") };
        assert_eq!((&*asked[0].field, &asked[0].question[..5]), (field, "Row 4"));
    }
}

#[test]
fn a_bad_file_is_refused_by_its_row() {
    for (content, expected) in [
        ("Title,Value\nA,1\n\"B,2\nC,3\n", "Row 3 opens a quotation mark"),
        ("Title,Value\n\"A,1\n\"B\",2\n", "Row 2 has a stray quotation mark"),
        ("Title,Value\nA,£1,200\n", "Row 2 has 3 cells, but the header has 2"),
        ("Title,Value,Notes\nA,5,\nB,1,200,\n", "Row 3 has 4 cells"),
        ("Title,Value,Deadline\nA,1,\nB,12", "Row 3 ends after 2 cells of 3"),
        ("Title,Buyer\n,Ashby\n", "Row 2 has no title"),
        ("Ref,Title,Buyer\n\u{200b},,Ashby\n", "Row 2 has no title"),
        ("Title,Value\nA,1\na,2\n", "Rows 2 and 3 share their title and buyer"),
        ("Title,Buyer\n,A\n,B\n,C\n,D\n,E\n,F\n,G\n", "2 more rows cannot be read either."),
        ("Roofs,Ashby,5\n", "no row that names its columns"),
        ("Title,Value\n", "no rows below its header"),
    ] {
        let sentences = refusal(content);
        assert!(sentences.contains(expected), "{content:?}: {sentences}");
    }
}

#[test]
fn an_unreadable_cell_costs_only_itself_and_its_row_is_named() {
    for (content, expected) in [
        ("Bids\n\nTitle,Value\n\"A\nB\",1\n\nC,lots\n", "Row 6: Value “lots” is left out."),
        ("sep=;\r\nTitle;Value\r\nC;-5\r\n", "must not be negative"),
        ("Title,Deadline\nC,31/02/2027\n", "Row 2: Deadline “31/02/2027” is left out."),
        ("Title,Value,Currency\nC,£5,EUR\n", "is not in the currency that its row names"),
        ("Title,Status\nC,maybe\n", "must be planned, open or closed"),
        ("Title,Effort\nC,3 days\n", "must be a number of hours"),
        ("Title,Chance\nA,40\nC,0.4\n", "is a fraction among percentages"),
        ("Title,Chance\nC,1\n", "could be 1% or 100%"),
        ("Title,Chance\nC,140%\n", "from 0% to 100%"),
    ] {
        let remark = remarks(content).pop().unwrap();
        assert!(remark.contains(expected), "{content:?}: {remark}");
        let bare = Tender { title: "C".into(), source: roofs().source, ..Tender::default() };
        assert_eq!(tenders(content, &context()).pop(), Some(bare), "{content:?}");
    }
}

#[test]
fn a_range_is_worth_its_top_and_says_so() {
    let ranges =
        ["£100000-£250000", "£100k – £250k", "100000 to 250000", "£100-250k", "up to £250k"];
    assert_eq!(column("Value", &ranges, |tender| tender.value), ["£250,000"; 5]);
    let remarks = remarks("Title,Value\nRoofs,£70000\nDrains,£100000-£250000\n");
    assert!(remarks[0].is_empty() && remarks[1].contains("range"), "{remarks:?}");
}

#[test]
fn a_full_amount_under_a_header_in_millions_is_not_multiplied() {
    let values = column("Value (£m)", &["1.2", "£750,000"], |tender| tender.value);
    assert_eq!(values, ["£1,200,000", "£750,000"]);
}

#[test]
fn a_deadline_takes_its_time_and_zone_from_wherever_they_stand() {
    for content in [
        "Title,Deadline,Time\nRoofs,31/03/2027,17:00\n",
        "Title,Deadline\nRoofs,31 March 2027 17:00 BST\n",
        "Title,Deadline\nRoofs,31/03/2027 18:00 CEST\n",
        "Title,Deadline\nRoofs,31 Mar 2027 12:00 (UTC-4)\n",
        "Title,Deadline\nRoofs,31/03/2027 21:30 +05:30\n",
        "Title,Deadline (EDT)\nRoofs,31/03/2027 12 noon\n",
    ] {
        assert_eq!(tenders(content, &context())[0].deadline, roofs().deadline, "{content}");
    }
}

#[test]
fn a_total_is_no_tender_whatever_it_is_called() {
    for total in ["Total pipeline,,750", "Grand total,,750", "All bids,,750", ",Total,750"] {
        let content =
            format!("Title,Buyer,Value\nTotal care,Ashby,500\nDrains,Brill,250\n{total}\n");
        let titles: Vec<_> = tenders(&content, &context()).into_iter().map(|it| it.title).collect();
        assert_eq!(titles, ["Total care", "Drains"], "{total}");
    }
}

#[test]
fn an_edit_stands_until_the_sheet_itself_changes_that_field() {
    let notice = |value| {
        let content = format!("Title,Value,Effort\nRoofs,{value},30\n");
        read(&content, &context()).unwrap().notices.remove(0)
    };
    let first = notice(500).merge(None);
    let edited =
        Tender { value: money("£450", None).ok(), effort_hours: Some(45), ..first.tender };
    let after = |value| notice(value).merge(Some((&edited, &first.stamps))).tender;
    assert_eq!(after(500), edited);
    assert_eq!(after(600), Tender { value: money("£600", None).ok(), ..edited.clone() });
}

#[test]
fn rows_that_are_no_opportunities_are_skipped() {
    let content =
        "Title,Value\nTotal cleaning,1\n,\nTitle,Value\nTotal cleaning,1.00\nTotal:,2\n,2\nBy Jo\n";
    let Reading { notices, skipped, .. } = read(content, &context()).unwrap();
    let places: Vec<_> = skipped.iter().map(|skipped| skipped.place.as_str()).collect();
    assert_eq!((notices.len(), places), (1, vec!["Row 4", "Row 5", "Row 6", "Row 7", "Row 8"]));
}

#[test]
fn a_row_that_may_be_misread_has_a_remark() {
    let content = "Ref,Title,Buyer\nA1,,Ashby\n,North region,\nA2,Roofs\nA3,Drains,Brill\n";
    let heading = "Its row has only a title, so it may be a heading.";
    assert_eq!(
        remarks(content),
        ["Its row has no title.", heading, "Its row has only 2 cells of 3.", ""]
    );
}

#[test]
fn a_blank_cell_leaves_what_is_known() {
    let known = Tender { value: money("€5", None).ok(), source: None, ..roofs() };
    let content = "Title;Buyer;Value;Currency;Deadline;Status\nRoofs, flat;Ashby;6;;n/a;Won\n";
    let merged =
        read(content, &context()).unwrap().notices[0].merge(Some((&known, &Stamps::default())));
    let expected = Tender { value: money("€6", None).ok(), status: Status::Closed, ..known };
    assert_eq!(merged.tender, expected);
}

#[test]
fn an_export_comes_back_unchanged() {
    let known = Tender {
        title: "=Roofs  \"flat\"".into(),
        buyer: Some("TBC".into()),
        description: Some("- One\r\n- Two".into()),
        value: money("KWD 1.2340", None).ok(),
        effort_hours: Some(32),
        win_chance: Some(1),
        ..roofs()
    };
    let mut export = csv::Writer::from_writer(Vec::new());
    let header = "Reference,Title,Buyer,Value,Currency,Deadline,Status,Effort hours,Win chance,\
                  Source,Description,Rank,Eligibility,Why";
    export.write_record(header.split(',')).unwrap();
    let (amount, deadline) =
        (known.value.unwrap().amount.plain(), known.deadline.unwrap().to_rfc3339());
    let facts = ["", &known.title, "TBC", &amount, "KWD", &deadline, "open", "32", "1%"];
    let rest = ["pipeline.csv", known.description.as_deref().unwrap(), "1", "eligible", "Best"];
    export.write_record(facts.into_iter().chain(rest).map(csv_cell)).unwrap();

    let content = String::from_utf8(export.into_inner().unwrap()).unwrap();
    let notice = read(&content, &context()).unwrap().notices.remove(0);
    assert_eq!(notice.key, key_of(&known));
    assert_eq!(notice.merge(Some((&known, &Stamps::default()))).tender, known);
}
