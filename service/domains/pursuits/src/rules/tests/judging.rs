use super::*;

fn outcome(gate: &str, fact: Fact) -> Outcome {
    let mut team = Team::with_slots(&[]);
    team.record(fact);
    let opportunity = team.add("Tender", 1, 1, &[gate]).clone();
    team.judge().checks(&opportunity)[0].result
}

#[test]
fn a_gate_passes_fails_or_is_unknown() {
    use Outcome::{Fail, Pass, Unknown};
    for (gate, value, expected) in [
        ("X at least £2m", "£2,000,000", Pass),
        ("x >= 2m", "£1,999,999.99", Fail),
        ("X at least £2m", "€3m", Unknown),
        ("X at least 3", "several", Unknown),
        ("X is at most 250", "250", Pass),
        ("X at most 250", "251", Fail),
        ("X equals United Kingdom", "united  kingdom", Pass),
        ("X equals UK", "Ukraine", Fail),
        ("X = 1,000", "1k", Pass),
        ("X includes ISO 9001, iso27001", "ISO 27001; ISO 9001", Pass),
        ("X includes ISO 27001", "ISO 9001", Fail),
        ("X includes ISO 27001", "ISO 27001 (pending)", Unknown),
        ("X includes ISO 9001", "ISO 9001:2015", Pass),
        ("X includes ISO 27001", "CHAS, BS EN ISO/IEC 27001:2022", Pass),
        ("X includes ISO 9001:2015", "ISO 9001:2008", Fail),
        ("X includes £5,000,000", "£5,000", Fail),
        ("X includes £5,000,000", "£1m,£5,000,000", Pass),
        ("X includes ISO 9001 and ISO 27001", "ISO 9001, ISO 27001", Pass),
        ("X includes ISO 9001 and ISO 27001", "ISO 9001", Fail),
        ("X includes ISO 9001 OR ISO 14001", "ISO 14001", Pass),
        ("X includes Health and Safety", "CHAS, health and safety", Pass),
        ("Y includes ISO 27001", "ISO 27001", Unknown),
        ("X valid on the deadline", "Yes", Unknown),
    ] {
        assert_eq!(outcome(gate, fact("X", value)), expected, "{gate} against {value}");
    }
}

#[test]
fn evidence_holds_through_its_last_day() {
    let until = |day: &str| Fact { expires_on: day.parse().ok(), ..fact("X", "5") };
    assert_eq!(outcome("X valid on the deadline", until("2027-02-03")), Outcome::Pass);
    assert_eq!(outcome("X valid on the deadline", until("2027-02-02")), Outcome::Fail);
    assert_eq!(outcome("X at least 1", until("2027-01-04")), Outcome::Pass);
    assert_eq!(outcome("X at least 1", until("2027-01-03")), Outcome::Unknown);
}

#[test]
fn a_line_that_is_no_gate_is_named() {
    for line in ["Turnover", "at least 3", "Turnover at least", "Turnover at least lots"] {
        let refusal = Gate::list(["Staff at most 9", line]).unwrap_err();
        assert_eq!(refusal.problems[0].field, "gates[1]", "{line}");
    }
}

#[test]
fn the_eligible_rank_by_worth_then_deadline_and_the_rest_say_why_not() {
    let mut team = Team::with_slots(&[]);
    let now = team.now;
    team.add("later tie", 500, 1, &[]);
    team.add("sooner tie", 1000, 1, &[]).tender.win_chance = Some(50);
    team.opportunities[1].tender.deadline = Some(now + TimeDelta::days(1));
    team.add("best", 501, 1, &[]);
    team.add("in euros", 9000, 1, &[]).tender.value.as_mut().unwrap().currency = Currency::EUR;
    team.add("no value", 1, 1, &[]).tender.value = None;
    team.add("unproven", 9000, 1, &["Staff at least 2"]);
    team.add("declined", 9999, 1, &[]).set_aside = Some(SetAside::NoBid { reason: "Far".into() });
    team.add("unassessed", 9000, 1, &[]).gates = None;
    team.add("late", 9000, 1, &[]).tender.deadline = Some(now);
    team.add("closed", 8000, 1, &[]).tender.status = Status::Closed;

    let ranking = team.ranking();
    let told = ranking.all().iter().map(|place| {
        let opportunity = team.get(place.id);
        format!(
            "{:?} {}: {}",
            place.rank,
            opportunity.tender.title,
            team.judge().why(&opportunity, place)
        )
    });
    assert_eq!(
        told.collect::<Vec<_>>(),
        [
            "Some(1) best: Nobody has estimated its chance, so its full £501 counts",
            "Some(2) sooner tie: £1,000 at a 50% chance is worth £500",
            "Some(3) later tie: Nobody has estimated its chance, so its full £500 counts; it ties with the one above, which closes no later",
            "None in euros: Its value is in EUR, which is never converted",
            "None no value: It has no known value, so it is not ranked",
            "None unproven: It lacks proof for 1 gate (Staff)",
            "None unassessed: It is not assessed: the owner has yet to set its gates and effort",
            "None declined: It is a no-bid: “Far”",
            "None late: It is past its deadline",
            "None closed: It is closed",
        ]
    );
    assert_eq!(
        team.get(ranking.larger_loser(Some(&team.recommended())).unwrap().id).tender.title,
        "unproven"
    );
}

#[test]
fn an_amount_is_exact_through_json() {
    for text in ["0", "0.1", "1200000.5", "999999999999.999", "999999999999999"] {
        let amount: Amount = serde_json::from_str(text).unwrap();
        assert_eq!(serde_json::to_string(&amount).unwrap(), text);
    }
    assert!(serde_json::from_str::<Amount>("-1").is_err());
    assert!(serde_json::from_str::<Amount>("1e15").is_err());
}
