//! No word of a source is lost, and no hidden one goes out.

use std::collections::BTreeSet;

use carryover_kernel::testing::seeded;
use lazy_regex::regex;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use pulldown_cmark::{Event, Options, Parser};

use super::document::{self, Style};
use crate::rules::{
    Content, Draft, Note, Piece, Reading, Section, Source, SourceId, handout, plain, tree,
};

const MARGINS: [&str; 20] = [
    "", "", "", "", "# ", "### ", "- ", "* ", "• ", "1. ", "7) ", "a. ", "- [ ] ", "[x] ", "> ",
    "  ", "    ", "\t", "  - ", "   2. ",
];

/// Each `W` becomes a word that stands nowhere else.
const LINES: [&str; 44] = [
    "",
    "",
    "",
    "W",
    "W W W.",
    "W W W W W W W W W W W W W W,",
    "W: W",
    "**W:** W",
    "W:",
    "W **W** _W_ ~~W~~",
    "`W` W",
    "[W](https://W.example/W \"W\")",
    "![W](W.png)",
    "<https://W.example>",
    "[W][W]",
    "[W]: https://W.example",
    "W[^W]",
    "[^W]: W",
    "| W | W |",
    "|---|---|",
    "| W | W | W |",
    "W\tW\tW",
    "---",
    "===",
    "```",
    "```W",
    "~~~",
    "<!-- W -->",
    "W <!-- W",
    "W --> W",
    "<b>W</b> <W>",
    "<div class=\"W\">W",
    "W \\* W &amp; W  ",
    "**W",
    "W (private)",
    "Private:",
    "Note to self: W",
    "W (don't share) W",
    "Code: 4821 W",
    "From: W <W@a.example>",
    "Subject: W",
    "To: W",
    "On 3 Jan 2027 W wrote:",
    "-----Original Message-----",
];

fn note() -> impl Strategy<Value = String> {
    let margins = prop::collection::vec(select(&MARGINS[..]), 0..3).prop_map(|it| it.concat());
    prop::collection::vec((margins, select(&LINES[..])), 1..14).prop_map(|lines| {
        let text: String = lines.iter().map(|(margin, line)| format!("{margin}{line}\n")).collect();
        text.split('W').zip(0..).map(|(part, n)| format!("{part}w{n}x")).collect()
    })
}

fn words(text: &str) -> BTreeSet<String> {
    regex!(r"w\d+x").find_iter(text).map(|word| word.as_str().into()).collect()
}

/// What a Markdown reader shows of it.
fn rendered(markdown: &str) -> String {
    let text = |event| match event {
        Event::Text(text) | Event::Code(text) => text.to_string(),
        _ => " ".into(),
    };
    Parser::new_ext(markdown, Options::all()).map(text).collect()
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn every_word_is_either_in_the_draft_or_listed_as_hidden(
        text in note(),
        verbatim in prop::bool::weighted(0.2),
        toggles in prop::collection::vec(any::<Index>(), 0..3),
    ) {
        let all = words(&text);
        let mut content = Content { title: "Note".into(), text, verbatim, ..Content::default() };
        for toggle in toggles {
            let passages = Note::read(&content).passages;
            let passage = toggle.get(&passages);
            let quoted = [passage.text()];
            let quoted = [quoted[0].as_str()];
            let (hide, show) = if passage.is_shown() { (&quoted[..], &[][..]) } else { (&[][..], &quoted[..]) };
            // A block with no words, or with those of several, is refused, which changes nothing.
            content.choices.choose(&content.text, hide, show, true).ok();
        }
        let source = Source::first(SourceId("note".into()), content, false).unwrap();
        let section = Section::of(&source, Note::read(&source.content).passages);
        let hidden: BTreeSet<_> = section.hidden().flat_map(|it| words(&it.text())).collect();
        let expected: BTreeSet<_> = all.difference(&hidden).cloned().collect();

        let printed = section.verbatim.clone().unwrap_or_else(|| section.html(2, false).unwrap());
        let draft = Draft::write("Fair", false, vec![section.rendered()]).text();
        let handed_out = handout::passages(Piece::all_of(&Reading::of(section)));
        let clean = document::html(&handed_out, 1, Style::Clean).unwrap();
        for output in [&printed, &draft, &rendered(&draft), &clean, &plain::nodes(&tree::of(&handed_out))] {
            prop_assert_eq!(&words(output), &expected, "{}", output);
        }
    }
}
