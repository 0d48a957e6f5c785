use chrono::TimeDelta;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::Refusal::*;
use super::*;

const NOW: Timestamp = Timestamp::UNIX_EPOCH;

fn name(text: &str) -> Name {
    text.to_owned().try_into().unwrap()
}

fn terms(mins: u16) -> Terms {
    Terms { ask: Slot { task: Task::default(), when: NOW, mins }.into(), give: None }
}

/// Between "a", who asks, and "h".
fn offer(id: &str, from: &str, message: Message) -> Offer {
    let (to, expires) = (name(if from == "h" { "a" } else { "h" }), NOW + TimeDelta::hours(1));
    Offer { id: name(id), thread: name("t"), from: name(from), to, sent_at: NOW, expires, message }
}

fn request() -> Offer {
    offer("r", "a", Message::Request(terms(60)))
}

fn counter(id: &str, from: &str) -> Offer {
    offer(id, from, Message::Counter(terms(60)))
}

fn accept(from: &str, standing: &str) -> Offer {
    offer("yes", from, Message::Accept(name(standing)))
}

fn week(weeks: i64) -> Timestamp {
    NOW + TimeDelta::weeks(weeks)
}

fn weekly(task: &Task, weeks: impl IntoIterator<Item = i64>) -> Runs {
    let slot = |weeks| Slot { task: task.clone(), when: week(weeks), mins: 1_440 };
    Runs::starting(weeks.into_iter().map(slot)).unwrap()
}

fn after(offers: &[Offer]) -> Thread {
    let mut thread = Thread::open(&request()).unwrap();
    offers.iter().for_each(|offer| thread.apply(offer, NOW).unwrap());
    thread
}

#[test]
fn the_examples_are_read_or_refused_as_they_say() {
    let examples: Value = serde_json::from_str(include_str!("../examples.json")).unwrap();
    let parsed = |kind: &str| {
        let bodies = examples[kind].as_array().unwrap().clone().into_iter().map(|example| {
            let mut body = examples["base"].as_object().unwrap().clone();
            body.extend(example.as_object().unwrap().clone());
            json!(body).to_string()
        });
        bodies.map(|body| (Offer::parse(body.as_bytes()), body)).collect::<Vec<_>>()
    };
    for (offer, body) in parsed("valid") {
        let offer = offer.expect(&body);
        assert_eq!(Offer::parse(&offer.to_body()), Ok(offer));
    }
    for (offer, body) in parsed("invalid") {
        assert_eq!(offer, Err(BadOffer), "{body}");
    }
}

#[test]
fn what_a_schema_cannot_see_is_refused_too() {
    let body = String::from_utf8(request().to_body()).unwrap();
    for (right, wrong) in [
        (r#""to":"h""#, r#""to":"x","to":"h""#),
        ("1970-01-01T01:00:00Z", "2027-02-30T00:00:00Z"),
        ("1970-01-01T01:00:00Z", "9998-12-31T23:59:59-23:00"),
    ] {
        assert_eq!(Offer::parse(body.replace(right, wrong).as_bytes()), Err(BadOffer), "{wrong}");
    }
}

/// Test 1 of RFC 8032, section 7.1.
#[test]
fn keys_and_signatures_are_written_as_the_standards_say() {
    let seed = [0x9d61b19deffd5a60ba844af492ec2cc4_u128, 0x4449c5697b326919703bac031cae7f60];
    let key = SigningKey::from_seed(&seed.map(u128::to_be_bytes).concat().try_into().unwrap());
    let public = "MCowBQYDK2VwAyEA11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo";
    assert_eq!(key.public_key().to_string(), public);
    assert_eq!(format!("{public}=").parse(), Ok(key.public_key()));
    assert!(key.sign(b"").starts_with("5VZDAMNgrHKQhuLMgG6CioSHfx645dl02HPgZSJJAVV"));
    assert!(public[16..].parse::<PublicKey>().is_err());
}

#[test]
fn an_envelope_is_checked_in_order() {
    let (key, other) = (SigningKey::from_seed(&[1; 32]), SigningKey::from_seed(&[2; 32]));
    let check = |body: &[u8], sender, signer: &SigningKey| {
        Envelope::read(body, sender, Some(&signer.sign(body)))?.open(&key.public_key())
    };
    let mut body = request().to_body();
    body.resize(MOST_BYTES, b' ');
    assert_eq!(check(&body, Some("a"), &key), Ok(request()));

    let misshapen = br#"{"to":"h"}"#;
    for (outcome, refusal) in [
        (check(b"", None, &other), NoBody),
        (check(&[b' '; MOST_BYTES + 1], None, &other), TooLarge),
        (check(b"?", Some(""), &other), Unsigned),
        (check(b"?", Some("x"), &other), UnknownSender),
        (check(misshapen, Some("x"), &other), BadSignature),
        (check(misshapen, Some("x"), &key), BadOffer),
        (check(&body, Some("x"), &key), SenderMismatch),
    ] {
        assert_eq!(outcome, Err(refusal));
        assert!(!refusal.is_final());
    }
}

#[test]
fn expiry_comes_before_skew_and_five_minutes_are_allowed_either_way() {
    let at = |seconds| request().check_time(NOW + TimeDelta::seconds(seconds));
    assert_eq!(
        [-301, -300, 300, 301, 3_600].map(at),
        [Err(ClockSkew), Ok(()), Ok(()), Err(ClockSkew), Err(Expired)]
    );
}

#[test]
fn each_thread_refusal_has_its_case() {
    let agreed = [accept("h", "r"), accept("a", "r")];
    let cancel = |agreed| offer("no", "h", Message::Cancel(name(agreed)));
    let cancelled = [accept("h", "r"), accept("a", "r"), cancel("r")];
    let follow_up = |from, follow_up| offer("f", from, Message::FollowUp(name("r"), follow_up));
    let card = FollowUp::Handover { card: None, changed: false };
    let collected =
        |run| FollowUp::Report { run, at: NOW, report: Report::Progress(Stage::Collected) };
    assert_eq!(Thread::open(&accept("a", "r")), Err(NoThread));
    for (before, offer, refusal) in [
        (&[][..], Offer { to: name("a"), ..request() }, SelfOffer),
        (&[], Offer { thread: name("u"), ..counter("c", "h") }, WrongThread),
        (&[], counter("c", "stranger"), NotAParty),
        (&agreed, offer("no", "a", Message::Decline), ThreadClosed),
        (&[offer("no", "a", Message::Decline)], cancel("r"), ThreadClosed),
        (&[], request(), DuplicateRequest),
        (&[accept("a", "r")], counter("c", "h"), AlreadyAccepted),
        (&[], counter("c", "a"), OwnOffer),
        (&[counter("1", "h"), counter("2", "a"), counter("3", "h")], counter("4", "a"), RoundCap),
        (&[], offer("c", "h", Message::Counter(terms(90))), AskChanged),
        (&[counter("c", "h")], accept("a", "r"), StaleRef),
        (&[accept("a", "r")], cancel("r"), StaleRef),
        (&agreed, cancel("other"), StaleRef),
        (&[accept("a", "r")], accept("a", "r"), DuplicateAccept),
        (&[accept("a", "r")], follow_up("a", card.clone()), StaleRef),
        (&cancelled, follow_up("a", card.clone()), ThreadClosed),
        (&agreed, follow_up("h", card.clone()), WrongParty),
        (&agreed, follow_up("a", collected(NOW)), WrongParty),
        (&agreed, follow_up("h", collected(week(1))), UnknownRun),
        (&agreed, follow_up("h", FollowUp::Drop(vec![NOW, week(1)])), UnknownRun),
    ] {
        assert_eq!(after(before).apply(&offer, NOW), Err(refusal));
        assert!(refusal.is_final());
    }
    assert_eq!(DuplicateAccept.to_string(), "duplicate_accept");
}

#[test]
fn a_counter_may_leave_weeks_out_but_never_add_one() {
    let terms = |weeks: &[i64]| Terms { ask: weekly(&Task::default(), weeks.to_vec()), give: None };
    let mut thread = Thread::open(&offer("r", "a", Message::Request(terms(&[1, 2, 3])))).unwrap();
    let mut counter =
        |from, weeks| thread.apply(&offer("c", from, Message::Counter(terms(weeks))), NOW);
    assert_eq!(counter("h", &[1, 2, 4]), Err(AskChanged));
    assert_eq!(counter("h", &[2, 3]), Ok(()));
    assert_eq!(counter("a", &[1, 2, 3]), Err(AskChanged));
}

#[test]
fn the_largest_offer_of_each_type_fits_in_a_body() {
    fn full<const MAX: usize>() -> Option<Words<MAX>> {
        "𠮷".repeat(MAX).try_into().ok()
    }
    let (long, task) = (name(&"x".repeat(64)), "𠮷".repeat(40).try_into().unwrap());
    let (ask, give) = (weekly(&task, 0..99), weekly(&task, 100..199));
    let terms = Terms { ask, give: Some(give) };
    let card = Handover {
        children: full(),
        place: full(),
        bring_to: full(),
        phone: full(),
        notes: full(),
    };
    for message in [
        Message::Counter(terms.clone()),
        Message::FollowUp(long.clone(), FollowUp::Handover { card: Some(card), changed: false }),
        Message::FollowUp(long.clone(), FollowUp::Drop(terms.slots().map(|it| it.when).collect())),
    ] {
        let [id, thread, from, to] = [(); 4].map(|()| long.clone());
        let at = NOW + TimeDelta::nanoseconds(1);
        let body = Offer { id, thread, from, to, sent_at: at, expires: at, message }.to_body();
        assert!((3_000..=MOST_BYTES).contains(&body.len()), "{}", body.len());
    }
}

#[test]
fn a_thread_lapses_with_its_standing_offer_unless_both_have_accepted() {
    let later = NOW + TimeDelta::hours(1);
    let (mut half, mut agreed) =
        (after(&[accept("a", "r")]), after(&[accept("a", "r"), accept("h", "r")]));
    assert_eq!(half.apply(&accept("h", "r"), later), Err(Expired));
    half.lapse(later);
    agreed.lapse(later);
    assert_eq!([half.state(), agreed.state()], [State::Expired, State::Agreed]);

    for from in ["a", "h"] {
        agreed.apply(&offer("no", from, Message::Cancel(name("r"))), later).unwrap();
    }
    assert_eq!(agreed.state(), State::Cancelled);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2_000, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_thread_is_agreed_only_when_both_accepted_the_same_offer(
        moves in proptest::collection::vec((0..3_usize, 0..12_u8, any::<bool>()), 0..16),
    ) {
        let mut thread = after(&[]);
        let (mut accepts, mut counters) = (Vec::new(), 0);
        for (number, (party, kind, is_current)) in moves.into_iter().enumerate() {
            let standing = if is_current { thread.standing().id.clone() } else { name("r") };
            let message = match kind {
                0..5 => Message::Counter(terms(60)),
                5..10 => Message::Accept(standing),
                10 => Message::Cancel(standing),
                _ => Message::Decline,
            };
            let (offer, before) = (offer(&number.to_string(), ["a", "h", "x"][party], message), thread.clone());
            match (thread.apply(&offer, NOW), offer.message) {
                (Err(_), _) => prop_assert_eq!(&thread, &before),
                (Ok(()), Message::Accept(standing)) => accepts.push((offer.from, standing)),
                (Ok(()), Message::Counter(_)) => counters += 1,
                (Ok(()), _) => {}
            }
            let both = ["a", "h"].iter().all(|party| accepts.contains(&(name(party), thread.standing().id.clone())));
            prop_assert_eq!(matches!(thread.state(), State::Agreed | State::Cancelled), both);
            prop_assert!(counters <= 3);
        }
    }
}
