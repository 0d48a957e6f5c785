use carryover_kernel::document;

use super::*;

fn judged(text: &str, choices: &Choices) -> Vec<Passage> {
    judge(document::blocks(text), choices)
}

fn shown(text: &str, choices: &Choices) -> Vec<String> {
    judged(text, choices).iter().filter(|it| it.is_shown()).map(Passage::text).collect()
}

fn by_rule(text: &str) -> Vec<String> {
    shown(text, &Choices::default())
}

#[test]
fn a_block_that_says_it_is_private_starts_hidden_with_all_that_stands_under_it() {
    for private in [
        "Float: £200 (don’t share)",
        "Float: £200 - private",
        "PRIVATE the float is £200",
        "Please do not share the float, which is\nabout £200.",
        "Float: £200\nKeep this private.",
        "Note to self: ask Bo.\nHe has the £200.",
        "Private:\nFloat: £200\nSpare: £20",
        "Not for sharing:\n\n- £200\n\n- £20",
        "- Money (confidential)\n  - £200",
        "| Name | Phone (private) |\n|---|---|\n| Bo | 0200 |",
        "## Committee only\nFloat: £200\n### Spare\n£20",
        "<!-- £200 -->",
        "Don't share the following:\n\nBo owes £40\n\nAl owes £5",
        "**Private**\n\nBo owes £40\n\nAl owes £5",
        "Bo is ill. Please don’t pass this on.",
        "##\u{a0}Money (private)\n\nBo owes £40",
    ] {
        let text = format!("Doors: 9\n\n{private}\n\n## Later\nClose: 5");
        assert_eq!(by_rule(&text), ["Doors: 9", "Later", "Close: 5"], "{private}");
    }
    assert_eq!(by_rule("Set up\nFloat £200 (private)\nClear up"), ["Set up", "Clear up"]);
    for note in [
        "Note to self:\n\nAsk Bo\n\nDoors: 9",
        "Doors: 9\n\nDo not share anything below this line\n\n£40\n\n# Debts\n£5",
    ] {
        assert_eq!(by_rule(note), ["Doors: 9"], "{note}");
    }
    assert_eq!(by_rule("**Private**\n\n£40\n\n£5\n\n**Day**\n\nTea"), ["Day", "Tea"]);
    let chat = "04/01/2027, 10:14 - Jo: Note to self: chase Bo about the money he owes\n\
                04/01/2027, 10:15 - Al: Doors at 9";
    assert_eq!(by_rule(chat), ["04/01/2027, 10:15 - Al: Doors at 9"]);
}

#[test]
fn what_only_speaks_of_privacy_or_looks_like_a_code_goes_out_and_is_pointed_out() {
    for (text, caution) in [
        ("Do not park on the private road", Some(Caution::MayBePrivate)),
        ("Don't share cups", Some(Caution::MayBePrivate)),
        ("Do not share the door code with visitors.", Some(Caution::MayBePrivate)),
        ("Keep children's details confidential.", Some(Caution::MayBePrivate)),
        ("Meeting at 7 - committee only", Some(Caution::MayBePrivate)),
        ("The combination for the shed is 1-9-7-4", Some(Caution::Secret)),
        ("WiFi: HallGuest / tulips99", Some(Caution::Secret)),
        ("Key safe code: 9023", Some(Caution::Secret)),
        ("The padlock on the shed is 9023", Some(Caution::Secret)),
        ("Wi-Fi password: marmalade", Some(Caution::Secret)),
        ("| Door code | C1945X |", Some(Caution::Secret)),
        ("Join at https://meet.example/j/1?pwd=abc", Some(Caution::Secret)),
        ("Post code: AB12 345", None),
        ("Dress code: aprons, for 200 people", None),
        ("From: 9am", None),
    ] {
        let [passage] = judged(text, &Choices::default()).try_into().unwrap();
        assert_eq!((passage.hidden, passage.caution), (None, caution), "{text}");
    }
    for text in [
        "Alarm code:\n8812\n\n300 cups",
        "Door | Code | Seats\n-|-|-\nShed | 8812 | 2\nHall | none | 300",
    ] {
        let passages = judged(text, &Choices::default());
        let cautions: Vec<_> = passages.iter().map(|it| it.caution).collect();
        assert_eq!(cautions, [None, Some(Caution::Secret), None], "{text}");
    }
}

#[test]
fn of_an_email_only_the_message_goes_out() {
    let headers = "From: Hall <hall@a.example>\nTo: fair@a.example,\n  bo@a.example\nSubject: Re: Keys\nDate: 4 Jan\n\n";
    let outlook = "From: Bo\nSent: 3 January 2027 09:00\nTo: Hall\nSubject: Keys\n\n";
    for mail in [
        format!(
            "{headers}Come at 8.15.\n\nOn Sun, 3 Jan 2027 Bo wrote:\n> Arrive: 7.30\n>\n> > Or 7?"
        ),
        format!("{headers}> Is 7.30 all right?\nCome at 8.15."),
        format!("Come at 8.15.\n\n________\n{outlook}Arrive: 7.30"),
        format!("Come at 8.15.\n\n-----Original Message-----\n{outlook}Arrive: 7.30"),
        format!("---------- Forwarded message ---------\n{headers}Come at 8.15."),
        "Come at 8.15.\n\nOn 3 Jan 2027 at 10:12, Bo <bo@a.example>\nwrote:\n\nArrive: 7.30".into(),
        "Come at 8.15.\n\n> On 3 Jan 2027, at 10:12, Bo <bo@a.example> wrote:\n>\n> Or 7.30?"
            .into(),
        format!(
            "{headers}Begin forwarded message:\n\n> From: <bo@a.example>\n> To: Al\n>\n> Come at 8.15."
        ),
        "From: Bo <bo@a.example>\nTo: Al <al@a.example>, Cy <\ncy@a.example>\n\nCome at 8.15."
            .into(),
        "Come at 8.15.\n\nBo Lind wrote:\n> Or 7.30?".into(),
    ] {
        assert_eq!(by_rule(&mail), ["Come at 8.15."], "{mail}");
    }
    let note = "From: 9am\nTo: 5pm\nDate: 4 Jan\n\n> Mind the step";
    assert_eq!(by_rule(note), ["From: 9am", "To: 5pm", "Date: 4 Jan", "Mind the step"]);
    assert_eq!(by_rule(&format!("{headers}Date: 9 May")), ["Date: 9 May"]);
    assert_eq!(by_rule("The warden wrote:\n> No cars."), ["The warden wrote:", "No cars."]);
}

#[test]
fn a_passage_is_found_whatever_its_spacing_case_and_markup() {
    let text = "Gate\nGate: **Bo**\n- [x] Code: 9023\nFloat: £200 (private)\nSpare: £20 (private)";
    let after = |hide: &[&str], show: &[&str]| {
        let mut choices = Choices::default();
        choices.choose(text, hide, show, true).map(|_| shown(text, &choices).join("; "))
    };
    assert_eq!(after(&["gate"], &[]).unwrap(), "Gate: Bo; Code: 9023");
    assert_eq!(
        after(&["9023"], &["FLOAT:  £200"]).unwrap(),
        "Gate; Gate: Bo; Float: £200 (private)"
    );
    assert_eq!(after(&["**Bo**\n- [x] Code"], &[]).unwrap(), "Gate");
    let field = |hide, show| after(hide, show).unwrap_err().problems.remove(0).field;
    assert_eq!(field(&["Gate", "902"], &[]), "hide[1]");
    assert_eq!(field(&[], &["private"]), "show[0]");
    assert_eq!(field(&["Float"], &["£200"]), "show");
}

#[test]
fn a_hidden_block_stays_hidden_through_an_edit_until_it_is_shown() {
    let old =
        "Doors: 9\nFloat: £200 (don't share)\nClose: 5\n\nShed key 9023\n\n# Private\nBo is ill";
    let mut choices = Choices::default();
    choices.choose(old, &["9023"], &[], true).unwrap();
    for (from, to, goes_out) in [
        ("£200 (don't share)", "£250", ""),
        ("Float: £200 (don't share)", "We have plenty of cash", ""),
        ("9\nFloat: £200 (don't share)\nClose: 5", "9\nClose: 5\nFloat: £250", ""),
        ("key 9023", "key now 1111", ""),
        ("# Private\n", "", ""),
        ("# Private\nBo is ill", "# People\nBo is ill\n\nAl owes £5", ""),
        ("Close: 5", "Close: 5\nTea: 3", "; Tea: 3"),
        ("£200 (don't share)", "£250\nTea: 3", "; Tea: 3"),
    ] {
        let new = old.replace(from, to);
        let mut carried = choices.carried(old, &new);
        let mut out = shown(&new, &carried);
        out.sort_by_key(|text| text.starts_with("Tea"));
        assert_eq!(out.join("; "), format!("Doors: 9; Close: 5{goes_out}"), "{new}");
        assert_eq!(carried.carried(&new, &new), carried);

        if new.contains("£250") {
            carried.choose(&new, &["£250"], &[], false).unwrap();
            let unseen = carried.choose(&new, &[], &["£250"], false);
            assert_eq!(unseen.unwrap_err().code, "approval_required");
            carried.choose(&new, &[], &["£250"], true).unwrap();
            assert!(shown(&new, &carried).contains(&"Float: £250".into()));
        }
    }
}

#[test]
fn a_chosen_heading_or_item_takes_along_what_stands_under_it_unless_it_is_the_title() {
    let text = "# Fair\n## Money\nFloat: £200\n### Spare\n£20\n## Jobs\n- Gate\n  - Bo\n- Tea";
    let mut choices = Choices::default();
    let mut after = |hide: &[&str], show: &[&str]| {
        choices.choose(text, hide, show, true).unwrap();
        shown(text, &choices).join("; ")
    };
    assert_eq!(after(&["Fair", "Money", "Gate"], &[]), "Jobs; Tea");
    assert_eq!(after(&[], &["£20", "Gate"]), "£20; Jobs; Gate; Bo; Tea");
}
