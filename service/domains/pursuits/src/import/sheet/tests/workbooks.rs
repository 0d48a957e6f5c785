use carryover_kernel::testing::package;

use super::super::read_workbook;
use super::*;

/// A cell is text, unless it starts with `=` for a number, `@` for a date's serial number, or
/// `e` or `%` for a number formatted as euros or as a percentage.
fn excel(counts_from_1904: bool, sheets: &[(&str, &[&str])]) -> Vec<u8> {
    let cell = |cell: &str| match cell.split_at(1) {
        ("=", number) => format!("<c><v>{number}</v></c>"),
        ("@", serial) => format!(r#"<c s="1"><v>{serial}</v></c>"#),
        ("e", number) => format!(r#"<c s="2"><v>{number}</v></c>"#),
        ("%", number) => format!(r#"<c s="3"><v>{number}</v></c>"#),
        _ => format!(r#"<c t="inlineStr"><is><t>{cell}</t></is></c>"#),
    };
    let row = |row: &&str| format!("<row>{}</row>", row.split(';').map(cell).collect::<String>());
    let (mut listed, mut related, mut parts) = (String::new(), String::new(), Vec::new());
    for (n, (name, rows)) in sheets.iter().enumerate() {
        listed += &format!(r#"<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>"#);
        related += &format!(
            r#"<Relationship Id="r{n}" Type="{RELATIONSHIPS}/worksheet" Target="worksheets/{n}.xml"/>"#
        );
        let rows: String = rows.iter().map(row).collect();
        let sheet = format!("<worksheet><sheetData>{rows}</sheetData></worksheet>");
        parts.push((format!("xl/worksheets/{n}.xml"), sheet));
    }
    let workbook = format!(
        r#"<workbook xmlns:r="{RELATIONSHIPS}"><workbookPr date1904="{counts_from_1904}"/><sheets>{listed}</sheets></workbook>"#
    );
    let root = format!(
        r#"<Relationships><Relationship Id="r" Type="{RELATIONSHIPS}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
    );
    let styles = r#"<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[$€-1809]#,##0"/></numFmts>
        <cellXfs><xf numFmtId="0"/><xf numFmtId="22"/><xf numFmtId="164"/><xf numFmtId="9"/></cellXfs></styleSheet>"#;
    parts.extend([
        ("_rels/.rels".into(), root),
        ("xl/workbook.xml".into(), workbook),
        ("xl/_rels/workbook.xml.rels".into(), format!("<Relationships>{related}</Relationships>")),
        ("xl/styles.xml".into(), styles.into()),
    ]);
    package(&parts.iter().map(|(name, xml)| (name.as_str(), xml.as_str())).collect::<Vec<_>>())
}

const RELATIONSHIPS: &str = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

fn open_document(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="Bids">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    package(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", "<manifest:manifest></manifest:manifest>"),
        ("content.xml", &content),
    ])
}

fn texts(cells: &[&str]) -> String {
    let cell = |text| {
        format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        )
    };
    cells.iter().map(cell).collect()
}

fn first(workbook: &[u8], context: &Context) -> Result<Tender, Trouble> {
    read_workbook(workbook, context).map(|reading| reading.notices[0].merge(None).tender)
}

#[test]
fn a_workbook_gives_the_same_tender_whichever_day_it_counts_from() {
    let header = "Title;Buyer;Value (£m);Deadline";
    let cells = r#"<table:table-cell office:value-type="float" office:value="1.2"/><table:table-cell office:value-type="date" office:date-value="2027-03-31T17:00:00"/>"#;
    for workbook in [
        excel(false, &[("Bids", &[header, "Roofs, flat;Ashby;=1.2;@46477.708333333336"])]),
        excel(
            true,
            &[("Bids", &["Our bids", header, "Roofs, flat;Ashby;=1.2;@45015.708333333336"])],
        ),
        open_document(&format!(
            "<table:table-row>{}</table:table-row><table:table-row>{}{cells}</table:table-row>",
            texts(&header.split(';').collect::<Vec<_>>()),
            texts(&["Roofs, flat", "Ashby"]),
        )),
    ] {
        assert_eq!(first(&workbook, &context()).unwrap(), roofs());
    }
}

#[test]
fn a_cells_format_gives_its_currency_or_makes_it_a_percentage() {
    let cells = r#"<table:table-cell office:value-type="currency" office:currency="EUR" office:value="5000"/><table:table-cell office:value-type="percentage" office:value="1"/>"#;
    for workbook in [
        excel(false, &[("Bids", &["Title;Value;Win chance", "Roofs;e5000;%1"])]),
        open_document(&format!(
            "<table:table-row>{}</table:table-row><table:table-row>{}{cells}</table:table-row>",
            texts(&["Title", "Value", "Win chance"]),
            texts(&["Roofs"]),
        )),
    ] {
        let Tender { value, win_chance, .. } = first(&workbook, &context()).unwrap();
        assert_eq!((value, win_chance), (money("€5,000", None).ok(), Some(100)));
    }
}

#[test]
fn a_number_with_three_decimals_is_not_taken_for_thousands() {
    let workbook = excel(false, &[("Bids", &["Title;Value (£m)", "Roofs;=1.125"])]);
    assert_eq!(first(&workbook, &context()).unwrap().value.unwrap().to_string(), "£1,125,000");
}

#[test]
fn the_sheet_is_asked_for_only_if_several_hold_tenders() {
    let notes = ("Notes", &["Who;What", "Jo;Call Ashby"][..]);
    let live = ("Live", &["Title;Value", "Roofs;=5"][..]);
    let lost = ("Lost", &["Title;Value", "Drains;=6"][..]);
    assert_eq!(first(&excel(false, &[notes, live]), &context()).unwrap().title, "Roofs");
    let contacts = ("Contacts", &["Name;Title", "Jo;Head of bids"][..]);
    assert!(matches!(
        first(&excel(false, &[notes, contacts]), &context()),
        Err(Trouble::Unclear(_))
    ));

    let (workbook, mut context) = (excel(false, &[notes, live, lost]), context());
    let Err(Trouble::Unclear(questions)) = first(&workbook, &context) else { panic!("not asked") };
    let choices: Vec<_> = questions[0].choices.iter().map(|it| it.answer.as_str()).collect();
    assert_eq!((questions[0].field.as_str(), choices), ("sheet", vec!["Live", "Lost"]));
    context.answers.sheet = Some("lost".into());
    assert_eq!(first(&workbook, &context).unwrap().title, "Drains");
}

#[test]
fn a_workbook_that_is_cut_off_or_swells_is_refused() {
    let whole = excel(false, &[("Bids", &["Title", "Roofs"])]);
    let swelling = open_document(
        r#"<table:table-row table:number-rows-repeated="1000000"><table:table-cell table:number-columns-repeated="1000" office:value-type="float" office:value="1"/></table:table-row>"#,
    );
    for (bytes, cause) in [(&whole[..whole.len() / 2], "cut off"), (&swelling, "3 million cells")] {
        let Err(Trouble::Unreadable(sentences)) = first(bytes, &context()) else {
            panic!("{cause}")
        };
        assert!(sentences.contains(cause), "{sentences}");
    }
}
