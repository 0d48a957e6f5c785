use carryover_kernel::testing::seeded;
use proptest::prelude::*;

use super::*;

/// The operation and its non-empty arguments, joined with `/`. A flag shows as its name.
fn read(line: &str) -> String {
    let Command { operation, arguments } = parse(line).unwrap();
    let values = arguments.iter().map(|(name, value)| match value.as_str().unwrap() {
        "true" => name.as_str(),
        value => value,
    });
    let words: Vec<_> = [operation].into_iter().chain(values).filter(|it| !it.is_empty()).collect();
    words.join("/").replace("stash_part/", "")
}

fn assert_reads(lines: &[(&str, &str)]) {
    for (line, meaning) in lines {
        assert_eq!(read(line), *meaning, "{line}");
    }
}

#[test]
fn the_examples_shown_on_the_page_mean_what_they_say() {
    assert_eq!(
        EXAMPLES.iter().map(|line| read(line)).collect::<Vec<_>>(),
        [
            "get_resume_briefing",
            "complete_step",
            "undo_completion",
            "brass screws/blue tray/6",
            "brass screws/jam jar/2/keep_other_places",
            "find_parts/brass screws",
            "put_back_part/stem cap",
            "add_note/the stem bolts take 5 Nm",
            "pause_project/the phone rang/label the tray",
            "resume_project",
            "start_reassembly",
        ]
    );
}

#[test]
fn case_spacing_and_final_punctuation_are_forgiven() {
    assert_reads(&[
        ("  Where  did I LEAVE off ?!", "get_resume_briefing"),
        ("DONE.", "complete_step"),
        ("OK, next", "complete_step"),
        ("Stash  Stem cap@Blue tray.", "Stem cap/Blue tray/keep_quantity"),
        ("PAUSE : tea|NEXT :sand it", "pause_project/tea/sand it"),
    ]);
}

#[test]
fn notes_keep_their_exact_words() {
    assert_reads(&[
        ("note: is it 5 Nm?", "add_note/is it 5 Nm?"),
        ("note : that", "add_note/that"),
        ("note 3 threads showing", "add_note/3 threads showing"),
        ("pause: a | b | next: c | d!", "pause_project/a | b/c | d!"),
    ]);
    assert_eq!(parse("pause: next: sand it").unwrap().arguments["next_action"], "sand it");
}

#[test]
fn a_pause_needs_no_commas() {
    assert_reads(&[
        ("pause", "pause_project/No reason given"),
        ("pause next sand it", "pause_project/sand it"),
        (
            "pause because the phone rang next label the tray",
            "pause_project/the phone rang/label the tray",
        ),
        (
            "pause because the man next door rang and next sand it",
            "pause_project/the man next door rang/sand it",
        ),
        ("pause because I need the next size up", "pause_project/I need the next size up"),
        (
            "pause because dinner next step is grease the cones",
            "pause_project/dinner/grease the cones",
        ),
        ("pause for lunch", "pause_project/lunch"),
    ]);
}

#[test]
fn articles_are_no_part_of_a_name_and_moving_does_not_recount() {
    assert_reads(&[
        ("stash the stem cap in my pocket", "stem cap/my pocket/keep_quantity"),
        ("put the lockring in the blue tub", "lockring/blue tub/keep_quantity"),
        ("move the cones to the jar", "cones/jar/keep_quantity"),
        ("put the cone back in the tub", "cone/tub/keep_quantity"),
        ("I put a washer under the bench", "washer/under the bench/1"),
        ("move the cone from the tub to the tin", "cone/tin/keep_quantity"),
        ("stash the cone on the left side in the tub", "cone on the left side/tub/keep_quantity"),
        ("stash two more washers in the tin", "stash_another_part/washers/tin/2"),
        ("put another washer in the tin", "stash_another_part/washer/tin/keep_quantity"),
        ("put back cone", "put_back_part/cone"),
        ("put the two cones back on", "put_back_part/cones/2"),
        ("put back 608 bearing", "put_back_part/608 bearing"),
        ("where did I put the cones", "find_parts/cones"),
    ]);
}

#[test]
fn a_number_counts_or_is_a_size() {
    assert_reads(&[
        ("stash twenty washers in tin", "washers/tin/20"),
        ("stash twenty-two ball bearings in tin", "ball bearings/tin/22"),
        ("stash two hundred and five rivets in tin", "rivets/tin/205"),
        ("stash half a dozen spokes in tin", "spokes/tin/6"),
        ("stash 12 V battery on the shelf", "12 V battery/shelf/keep_quantity"),
        ("stash ten mm socket on the shelf", "10 mm socket/shelf/keep_quantity"),
        ("stash two ten mm bolts in tin", "10 mm bolts/tin/2"),
        ("stash 2 10 mm bolts @ tin", "10 mm bolts/tin/2"),
        ("stash 3 in nails in tin on shelf", "3 in nails/tin on shelf/keep_quantity"),
        ("stash 4x clip on lids @ tin", "clip on lids/tin/4"),
        ("stash the 608 bearing in tin", "608 bearing/tin/keep_quantity"),
        ("stash 11 t sprockets in tin", "11 t sprockets/tin/keep_quantity"),
        ("stash 0 nuts @ tin", "nuts/tin/0"),
    ]);
}

#[test]
fn a_number_that_could_be_either_is_asked_about_and_both_answers_work() {
    for (line, size, count) in [
        ("stash 608 bearing in the tin", "608 bearing/tin/1", "bearing/tin/608"),
        ("stash 6902 bearings in tin", "6902 bearings/tin/1", "bearings/tin/6902"),
    ] {
        let Refusal { code, message, .. } = parse(line).unwrap_err();
        let offered: Vec<_> = message.split(['“', '”']).skip(1).step_by(2).map(read).collect();
        assert_eq!((code, offered), (UNCLEAR, vec![size.into(), count.into()]));
    }
}

#[test]
fn what_could_put_the_tray_wrong_is_asked_about() {
    for line in [
        "put them in the tin",
        "put the cone back on the axle",
        "put the cone in the tub and the nut in the tin",
    ] {
        assert_eq!(parse(line).unwrap_err().code, UNCLEAR, "{line}");
    }
}

#[test]
fn a_name_may_look_like_a_unit_or_hold_a_preposition() {
    assert_reads(&[
        ("stash 4 L brackets @ tin", "L brackets/tin/4"),
        ("stash 2 snap on clips in red tin", "snap on clips/red tin/2"),
        ("stash brass screw in tin", "brass screw/tin/keep_quantity"),
        ("put the screw in the tin on the shelf", "screw/tin on the shelf/keep_quantity"),
        ("stash 4 pins in tin", "pins/tin/4"),
        ("stash the top in-line fuse in tin", "top in-line fuse/tin/keep_quantity"),
    ]);
}

#[test]
fn anything_else_is_not_understood() {
    for line in [
        "",
        "not done",
        "done with this",
        "undone",
        "stash screws",
        "notes: x",
        "note",
        "delete it",
        "pause the music",
        "put back",
        "next week",
    ] {
        assert_eq!(parse(line).unwrap_err().code, "not_understood", "{line}");
    }
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn arguments_are_always_pieces_of_the_line(
        line in "(stash |pause:|pause because |note:|where is )(also | in |@|\\||next:| next |the |é|İ|🔩|\u{a0}|7|x| ){0,8}"
    ) {
        for (name, value) in parse(&line).map(|command| command.arguments).unwrap_or_default() {
            let is_implied = name == "quantity" || name.starts_with("keep_");
            let is_sized = name == "name" && value.as_str().unwrap().contains(" in");
            prop_assert!(is_implied || is_sized || line.contains(value.as_str().unwrap()));
        }
    }
}
