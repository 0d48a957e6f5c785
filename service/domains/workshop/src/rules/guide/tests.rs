use carryover_kernel::Id;
use carryover_kernel::testing::seeded;
use proptest::prelude::*;

use super::*;

const GUIDE: &str = "# Change a brake pad\n\nAllow an hour.\n\n## What you will need\n\n1. Hex key\n2. Rag\n\n\
    | Part | Count |\n|---|---|\n| Pad | 2 |\n\n## Removal\n\n\
    1. Take the wheel out, and do not\n   squeeze the lever until it is back.\n\
    2. Pull the pin. Then lift the pads out.\n  - The clip is **tiny**.\n\n   ![](pin.jpg)\n\n\
    Warning: the disc is sharp.\n\n## Refitting\n\nWash your hands first.\n\n1) Push the new pads in.\n\n\
    ## Credits\n\nThe bike kitchen.";

fn plan(text: &str, adjustments: &[&str]) -> Result<Plan> {
    let adjustments: Vec<Adjustment> =
        adjustments.iter().map(|it| it.to_string().try_into().unwrap()).collect();
    Plan::of(Pasted::Text(text.into()), &adjustments, "steps", Id::generate)
}

/// "section: text / detail".
fn steps(text: &str, adjustments: &[&str]) -> Vec<String> {
    let shown = |Step { section, text, detail, .. }| {
        let section = section.map(|section| format!("{section}: ")).unwrap_or_default();
        format!(
            "{section}{text}{}",
            detail.map(|detail| format!(" / {detail}")).unwrap_or_default()
        )
    };
    plan(text, adjustments).unwrap().steps.into_iter().map(shown).collect()
}

#[test]
fn a_boxed_warning_is_kept_without_its_markup() {
    for boxed in [
        "{% hint style=\"warning\" %}\nIt is hot.\n{% endhint %}",
        "!!! warning\n    It is hot.",
        ":::warning\nIt is hot.\n:::",
        "> [!WARNING]\n> It is hot.",
    ] {
        let read = steps(&format!("## Steps\n\n1. Open it.\n\n{boxed}\n\n2. Wait."), &[]);
        assert_eq!(read.join("; ").replace('\n', " "), "Open it. / Warning: It is hot.; Wait.");
    }
}

#[test]
fn the_authors_numbered_items_are_the_steps() {
    assert_eq!(
        steps(GUIDE, &[]),
        [
            "Removal: Take the wheel out, and do not squeeze the lever until it is back.",
            "Removal: Pull the pin. Then lift the pads out. / - The clip is tiny.\nWarning: the disc is sharp.",
            "Refitting: Push the new pads in. / Wash your hands first.",
        ]
    );
    let Plan { about, pasted, .. } = plan(GUIDE, &[]).unwrap();
    assert_eq!(
        about.unwrap(),
        "Change a brake pad\nAllow an hour.\nWhat you will need\n1. Hex key\n2. Rag\nPart | Count\n\
         Pad | 2\nCredits\nThe bike kitchen."
    );
    assert_eq!(pasted.unwrap(), GUIDE);
}

#[test]
fn steps_are_found_however_the_author_marks_them() {
    for text in [
        "## Step 1: Drain it\nUse a bucket.\n## Step 2 - Open it",
        "Step 1\nDrain it\n\nUse a bucket.\n\n**Step 2.** Open it",
        "# Pump\n## 1. Drain it\nUse a bucket.\n## 2. Open it",
        "Tools:\n1. Bucket\n2. Key\n\n1. Drain it\nUse a bucket.\n2. Open it",
        "You need:\nBucket\nKey\n(1) Drain it\n    Use a bucket.\n(2) Open it",
        "1.1 Drain it\n\nUse a bucket.\n\n1.2 Open it",
        "**1. Drain it**\n\nUse a bucket.\n\n**2. Open it**",
        "**1.** Drain it\n\nUse a bucket.\n\n**2.** Open it",
        "1\r\nDrain it\r\nUse a bucket.\r\n2\r\nOpen it",
        "1 Drain it\nUse a bucket.\n2 Open it",
        "#1 Drain it\nUse a bucket.\n#2 Open it",
        "1️⃣ Drain it\nUse a bucket.\n2️⃣ Open it",
        "Step One: Drain it\nUse a bucket.\nStep Two: Open it",
        "# Pump\n- Drain it\n\n  Use a bucket.\n- Open it",
    ] {
        assert_eq!(steps(text, &[]), ["Drain it / Use a bucket.", "Open it"], "{text}");
    }
    assert_eq!(
        steps("Front:\n1. a\n2. b\n\nBack:\n1. c", &[]),
        ["Front: a", "Front: b", "Back: c"]
    );
}

#[test]
fn text_copied_from_a_manual_keeps_its_sections_and_its_wrapped_lines() {
    let text = "5.2 Filter\n1. Set the dial to\n7. Then wait.\n2. Tilt the appli-\nance.\n\
                5.3 Inlet\n1. Close the tap.";
    assert_eq!(
        steps(text, &[]),
        [
            "5.2 Filter: Set the dial to 7. Then wait.",
            "5.2 Filter: Tilt the appli-ance.",
            "5.3 Inlet: Close the tap."
        ]
    );
    let first = "Shut the stopcock under the sink and open the tap until";
    let text = format!("Tools: spanner, rag\n{first}\nthe water stops.\n\nswap the washer");
    assert_eq!(steps(&text, &[]), [&format!("{first} the water stops."), "swap the washer"]);
    assert_eq!(plan(&text, &[]).unwrap().about.unwrap(), "Tools: spanner, rag");
}

#[test]
fn a_plain_list_gives_a_step_for_each_line_in_its_own_words() {
    let marked = "\u{feff}1. Unplug it\r\n\r\n- [ ] Open it\n•Look\n---\nStep 7: Wipe\n☐ Close\n-";
    assert_eq!(steps(marked, &[]), ["Unplug it", "Open it", "Look", "Wipe", "Close"]);
    assert_eq!(
        steps("- Open the\n  lid\n  - gently\n- Look", &[]),
        ["Open the lid / - gently", "Look"]
    );
    for list in [
        "- terminal comes off first\n+ terminal comes off second\n(4) bolts hold the tray",
        "Open the bonnet and prop it\nfind the battery\n- lead first\n(2) clips\n(1) strap",
        "1.5 mm hex key\n10 - 12 Nm on each bolt\n-5 degrees\n09:30 glue is dry\n*Never* force it",
        "2 Screws hold the lid\n1 Clip holds the tray\n#1 bit fits both\n4",
        "1976. Check the date stamp\nStep back.  Look\n[optional] polish\nTools\nParts",
    ] {
        assert_eq!(steps(list, &[]).join("\n"), list);
    }
    assert_eq!(steps("- terminal block off\n- clean it", &[]), ["terminal block off", "clean it"]);
    assert_eq!(steps("1. - terminal first\n2. (4) bolts", &[]), ["- terminal first", "(4) bolts"]);
}

#[test]
fn steps_can_be_joined_split_and_dropped() {
    let text = "Intro.\n1. One. Two.\n   - Three\n2. Four\n3. Five";
    assert_eq!(steps(text, &["split 3"]), ["One.", "Two. / - Three", "Four", "Five"]);
    assert_eq!(steps(text, &["split 4", "join 6"]), ["One. Two.", "Three", "Four Five"]);
    assert_eq!(steps(text, &["join 5"]), ["One. Two. / - Three\nFour", "Five"]);
    assert_eq!(steps(text, &["split 1", "drop 2", "join 5"]), ["Intro. Four", "Five"]);
    for wrong in ["join 3", "split 2", "drop 0", "drop 7"] {
        assert_eq!(plan(text, &[wrong]).err().unwrap().problems[0].field, "adjustments[0]");
    }
}

#[test]
fn a_long_step_goes_on_in_its_detail() {
    let sentence = "Turn it once more. ";
    let Step { text, detail, .. } = plan(&sentence.repeat(60), &[]).unwrap().steps.remove(0);
    assert_eq!(format!("{text} {} ", detail.unwrap()), sentence.repeat(60));
    assert_eq!(plan(&"x".repeat(1001), &[]).err().unwrap().problems[0].field, "steps[0]");
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn every_word_is_in_a_step_its_section_or_the_introduction(
        lines in prop::collection::vec("(|# |## |1\\. |2\\. |  - |- |   |Step 2: |Tools:\n|## Notes\n|\n|\\| )(W|w)(\\.|:|)", 1..12),
    ) {
        let numbered = lines.iter().enumerate().map(|(n, line)| line.replace('W', &format!("W{n}x")).replace('w', &format!("w{n}x")));
        let text = numbered.collect::<Vec<_>>().join("\n");
        let read = format!("{:?} {:?}", steps(&text, &[]), plan(&text, &[]).unwrap().about).to_lowercase();
        for n in 0..lines.len() {
            prop_assert!(read.contains(&format!("w{n}x")), "{text:?} gave {read}");
        }
    }
}
