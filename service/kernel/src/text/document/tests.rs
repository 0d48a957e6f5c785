use super::*;

/// A line for each block: its depth as dots, a sign for its kind, and its text.
fn outline(text: &str) -> Vec<String> {
    let line = |block: &Block| {
        let sign = match &block.kind {
            Kind::Heading(level) => format!("h{level} "),
            Kind::Paragraph => String::new(),
            Kind::Item { number, ticked } => {
                let tick = ticked.map_or("", |ticked| if ticked { "[x] " } else { "[ ] " });
                format!("<{}> {tick}", number.as_deref().unwrap_or("-"))
            }
            Kind::Row(row) => format!("{row:?} "),
            other => format!("{other:?} "),
        };
        let quote = if block.is_quoted { "> " } else { "" };
        format!("{quote}{}{sign}{}", ".".repeat(block.depth.into()), block.text())
    };
    blocks(text).iter().map(line).collect()
}

#[test]
fn a_wrapped_sentence_is_one_block_and_lines_of_their_own_are_not() {
    let text = "Parking: cars may use the lower field, but\nNOT on Sunday.\nSaturday\nGate: Ines\n\
                9:30 doors open\n10:00 tea\n\nbring the urn and the cups\nask about bunting\n\n\
                Sign up at\nhttps://a.example/rota\n\nThings we need\ntea";
    assert_eq!(
        outline(text),
        [
            "Parking: cars may use the lower field, but NOT on Sunday.",
            "Saturday",
            "Gate: Ines",
            "9:30 doors open",
            "10:00 tea",
            "bring the urn and the cups",
            "ask about bunting",
            "Sign up at https://a.example/rota",
            "Things we need\ntea",
        ]
    );
    let mail = "Thank you all for offering to help on the day. We open the hall for\r\n\
                everyone at nine, and the first visitors come about an hour later.\r\n\
                Please bring an apron.";
    let [only] = blocks(mail).try_into().unwrap();
    assert_eq!((only.line, only.last_line, only.text()), (1, 3, mail.replace("\r\n", " ")));
}

#[test]
fn lists_keep_their_numbers_boxes_and_nesting_however_they_are_typed() {
    let text = "Dates\n3. Mai: Aufbau\n4) Markt\n  - [x] Zelt\n    • Heringe\n\n    Im Keller.\n\
                a) Strom\n☐ Abbau\nEnde";
    assert_eq!(
        outline(text),
        [
            "Dates",
            "<3.> Mai: Aufbau",
            "<4)> Markt",
            ".<-> [x] Zelt",
            "..<-> Heringe",
            "..Im Keller.",
            ".<a)> Strom",
            "<-> [ ] Abbau",
            "Ende",
        ]
    );
}

#[test]
fn what_only_looks_like_a_marker_or_a_style_stays() {
    for line in [
        "1.5 mm hex key",
        "10 - 12 Nm on each bolt",
        "-5 degrees",
        "(4) bolts hold the tray",
        "+ terminal second",
        ">50 people need a licence",
        "Password: a*b*c",
        "Between ~5~ and 2*3*4",
        "Don`t say can`t",
        "[Note]: bring",
        "Ask <name> about <b>it</b>",
        "#1 priority",
    ] {
        assert_eq!(outline(line), [line]);
    }
}

#[test]
fn tables_keep_every_cell_with_or_without_a_header() {
    let text = "Time | Gate\n--- | ---\n10:00 | **Ines** | and Bo\nThanks\n\n| a \\| b | | c |\n\n\
                \tSat\tSun\nGate\tInes\tBo";
    assert_eq!(
        outline(text),
        [
            "Header Time | Gate",
            "Body 10:00 | Ines | and Bo",
            "Thanks",
            "Body a | b |  | c",
            "Tabbed  | Sat | Sun",
            "Tabbed Gate | Ines | Bo",
        ]
    );
}

#[test]
fn all_else_that_markdown_has_is_a_block_with_its_lines() {
    let text = "---\nlayout: page\n---\nHall: Mill\nFair\n====\n> Old\nNew <!-- ask\nBo -->\n\n\
                ```sh\n- ls\n```\n<div>\n    See [the map](https://a.example \"North\") ![](b.png)";
    assert_eq!(
        outline(text),
        [
            "FrontMatter layout: page",
            "Hall: Mill",
            "h1 Fair",
            "> Old",
            "New",
            "Comment ask\nBo",
            "Markup ```sh",
            "Code - ls",
            "Markup <div>",
            "See the map (https://a.example North) Picture (b.png)",
        ]
    );
    let lines: Vec<_> = blocks(text).iter().map(|block| (block.line, block.last_line)).collect();
    assert_eq!(
        lines,
        [(1, 3), (4, 4), (5, 5), (7, 7), (8, 8), (8, 9), (11, 11), (12, 13), (14, 14), (15, 15)]
    );
}
