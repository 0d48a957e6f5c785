use carryover_kernel::testing::package;

use super::*;

/// Every name is in Word's namespace.
fn part(root: &str, inside: &str) -> String {
    format!(
        r#"<{root} xmlns="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{inside}</{root}>"#
    )
}

fn paragraph(properties: &str, text: &str) -> String {
    format!("<p><pPr>{properties}</pPr><r><t>{text}</t></r></p>")
}

fn markdown_of(body: &str) -> Result<String, &'static str> {
    let numbering = r#"<abstractNum abstractNumId="0">
          <lvl ilvl="0"><start val="3"/><numFmt val="decimal"/></lvl><lvl ilvl="1"><numFmt val="bullet"/></lvl>
        </abstractNum>
        <num numId="1"><abstractNumId val="0"/></num>
        <num numId="2"><abstractNumId val="0"/><lvlOverride ilvl="0"><startOverride val="1"/></lvlOverride></num>"#;
    let styles = r#"<style styleId="berschrift2"><name val="heading 2"/></style>
        <style styleId="Unseen"><rPr><vanish/></rPr></style><style styleId="Mine"><basedOn val="Unseen"/></style>
        <style styleId="Inner"><name val="List Number 2"/><pPr><numPr><numId val="2"/></numPr></pPr></style>"#;
    read(&package(&[
        ("word/document.xml", &part("document", &format!("<body>{body}</body>"))),
        ("word/styles.xml", &part("styles", styles)),
        (
            "word/footnotes.xml",
            &part(
                "footnotes",
                &format!(r#"<footnote id="20">{}</footnote>"#, paragraph("", "If dry")),
            ),
        ),
        ("word/numbering.xml", &part("numbering", numbering)),
        ("word/footer1.xml", &part("ftr", &paragraph("", "Page 1 of 2"))),
        (
            "word/_rels/document.xml.rels",
            r#"<all><one Id="r1" Target="https://a.example/rota"/></all>"#,
        ),
    ]))
}

#[test]
fn headings_lists_and_tables_come_out_as_word_draws_them() {
    let item = |list, level, text| {
        paragraph(&format!(r#"<numPr><ilvl val="{level}"/><numId val="{list}"/></numPr>"#), text)
    };
    let cell = |properties: &str, text| {
        format!("<tc><tcPr>{properties}</tcPr>{}</tc>", paragraph("", text))
    };
    let body = [
        paragraph(r#"<pStyle val="berschrift2"/>"#, "Saturday"),
        item(1, 0, "Unlock"),
        item(1, 1, "both doors"),
        item(1, 0, "Sweep"),
        item(2, 0, "Again"),
        item(2, 0, "And again"),
        format!("<tbl><tr>{}{}</tr>", cell(r#"<gridSpan val="2"/>"#, "Time"), cell("", "Who")),
        format!("<tr>{}{}{}</tr></tbl>", cell("", "9"), cell("", "10"), cell("", "Al | Bo")),
    ];
    assert_eq!(
        markdown_of(&body.concat()).unwrap(),
        "## Saturday\n\n3. Unlock\n    - both doors\n4. Sweep\n1. Again\n2. And again\n\n\
         | Time |  | Who |\n|---|---|---|\n| 9 | 10 | Al \\| Bo |\n"
    );
}

#[test]
fn changes_are_accepted_and_what_its_writer_hid_becomes_a_comment() {
    let body = r#"<p><r><rPr><b/></rPr><t>Doors: </t></r><del><r><delText>7.30</delText></r></del>
        <ins><r><t>8.15 *sharp*, see </t></r></ins><moveFrom><r><t>moved</t></r></moveFrom>
        <hyperlink id="r1"><r><t>the rota</t></r></hyperlink><r><rPr><vanish/></rPr><t>ask Bo</t></r>
        <r><AlternateContent><Choice><txbxContent><p><r><t>Boxed</t></r></p></txbxContent></Choice>
        <Fallback><txbxContent><p><r><t>Boxed</t></r></p></txbxContent></Fallback></AlternateContent></r></p>"#;
    assert_eq!(
        markdown_of(body).unwrap(),
        "**Doors:** 8.15 \\*sharp\\*, see the rota (https://a.example/rota)\n\n<!-- ask Bo -->\n\nBoxed\n"
    );
}

#[test]
fn a_style_can_hide_text_or_nest_an_item_and_footnotes_count_from_one() {
    let body = [
        paragraph(r#"<pStyle val="Mine"/>"#, "ask Bo"),
        r#"<p><r><t>Lawn</t><footnoteReference id="20"/></r><r><rPr><rStyle val="Unseen"/></rPr><t>£5</t></r></p>"#.into(),
        paragraph(r#"<pStyle val="Inner"/>"#, "Mow"),
    ];
    assert_eq!(
        markdown_of(&body.concat()).unwrap(),
        "<!-- ask Bo -->\n\nLawn\\[1\\]\n\n<!-- £5 -->\n\n    1. Mow\n\n\\[1\\] If dry\n"
    );
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_the_cause() {
    assert_eq!(read(b"PK\x03\x04"), Err(NOT_WORD));
    assert_eq!(read(&package(&[("content.xml", "<a/>")])), Err(NOT_WORD));
    assert_eq!(markdown_of("<p>"), Err(NOT_WORD));
    assert_eq!(markdown_of("<p/>"), Err("is empty"));
    assert_eq!(markdown_of(&paragraph("", &"a".repeat(500_000))), Err(TOO_LONG));
    assert_eq!(
        markdown_of(&format!("{}{}", "<sdt>".repeat(9_000), "</sdt>".repeat(9_000))),
        Err("is empty")
    );
}
