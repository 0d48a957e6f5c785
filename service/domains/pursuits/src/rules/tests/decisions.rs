use super::*;

fn two_tenders(slots: &[u32]) -> Team {
    let mut team = Team::with_slots(slots);
    team.add("Small", 750, 32, &["Turnover at least £1m"]);
    team.add("Large", 900, 32, &["Turnover at least £2m"]);
    team
}

#[test]
fn hours_pass_through_each_stage_and_only_issuing_commits_them() {
    let mut team = two_tenders(&[32]);
    assert_eq!(code(team.shortlist(1, Ask::default())), "not_eligible");
    assert_eq!(code(team.shortlist(0, Ask { hours: Some(33), ..Ask::default() })), "over_capacity");
    let terms = team.shortlist(0, Ask::default()).unwrap();
    assert_eq!((code(team.issue(&terms)), team.hours()), ("approval_required", [32, 0, 0]));
    assert_eq!((team.approve(&terms), team.hours()), (Ok(true), [0, 32, 0]));
    assert_eq!(team.desk.revision, terms.revision);
    assert_eq!(team.shortlist(0, Ask::default()).unwrap(), terms);
    assert_eq!((code(team.issue(&terms)), team.hours()), ("ok", [0, 0, 32]));
    assert_eq!(code(team.issue(&terms)), "proposal_changed");
}

#[test]
fn a_change_that_raised_no_revision_is_still_caught() {
    let changes: [fn(&mut Team); 4] = [
        |team| team.opportunities[0].tender.value = pounds(751),
        |team| team.opportunities[0].gates = Some([].into()),
        |team| team.desk.profile.facts[0].source = "Rumour".into(),
        |team| team.desk.slots[0].hours = 40,
    ];
    for change in changes {
        let mut team = two_tenders(&[32]);
        let terms = team.shortlist(0, Ask::default()).unwrap();
        team.approve(&terms).unwrap();
        change(&mut team);
        assert_eq!(code(team.issue(&terms)), "proposal_changed");
    }
}

#[test]
fn time_alone_expires_an_approval_and_passes_a_deadline() {
    let mut team = two_tenders(&[32]);
    let terms = team.shortlist(0, Ask::default()).unwrap();
    team.approve(&terms).unwrap();
    team.now += TimeDelta::days(7);
    assert_eq!((code(team.issue(&terms)), team.hours()), ("approval_required", [32, 0, 0]));
    team.now += TimeDelta::days(22);
    assert_eq!(team.approve(&terms), Ok(true));
    team.now += TimeDelta::days(1);
    assert_eq!((code(team.issue(&terms)), team.hours()), ("not_eligible", [0, 0, 0]));
}

#[test]
fn an_approval_ends_with_the_last_day_of_the_evidence_that_it_rests_on() {
    let mut team = two_tenders(&[32]);
    team.record(Fact { expires_on: "2027-01-05".parse().ok(), ..fact("Turnover", "£1m") });
    let terms = team.shortlist(0, Ask::default()).unwrap();
    team.approve(&terms).unwrap();
    team.now = "2027-01-05T23:59:59Z".parse().unwrap();
    assert_eq!(team.hours(), [0, 32, 0]);
    team.now += TimeDelta::seconds(1);
    assert_eq!((code(team.issue(&terms)), team.hours()), ("not_eligible", [0, 0, 0]));
}

#[test]
fn a_bid_takes_the_smallest_free_slot_and_only_one() {
    let mut team = two_tenders(&[80, 32, 8]);
    let permit = team.pursue(0).permit;
    assert_eq!(permit.slot_id, team.desk.slots[1].id);
    assert_eq!(code(team.shortlist(0, Ask::default())), "active_permit_conflict");
    team.record(fact("Turnover", "£2m"));
    assert!(team.desk.in_the_way(&team.recommended(), None).is_none());
    let held = Ask { slot_id: Some(permit.slot_id), ..Ask::default() };
    assert_eq!(code(team.shortlist(1, held)), "active_permit_conflict");
    assert_eq!(team.pursue(1).permit.slot_id, team.desk.slots[0].id);
}

#[test]
fn a_retest_follows_the_evidence_and_a_supersession_swaps_in_one_step() {
    let mut team = two_tenders(&[32]);
    let Issue { permit, proposal, .. } = team.pursue(0);
    let met = |team: &Team| {
        proposal.terms.retest(&team.opportunities, &team.ranking(), &team.judge())[0].met
    };
    assert!(!met(&team));
    for respelled in ["turnover at least £2m", "Sales at least £2m"] {
        let mut team = team.clone();
        team.opportunities[1].gates = Some(Gate::list([respelled]).unwrap().into());
        assert!(!met(&team), "{respelled}");
    }
    team.record(fact("Turnover", "£2m"));
    assert!(met(&team));
    assert_eq!(team.desk.in_the_way(&team.recommended(), None), Some(&permit));

    let terms = team
        .shortlist(1, Ask { supersedes: Some(permit.id), hours: Some(30), ..Ask::default() })
        .unwrap();
    team.approve(&terms).unwrap();
    assert_eq!(team.hours(), [0, 30, 32]);
    let old = team.issue(&terms).unwrap().superseded.unwrap();
    assert_eq!(
        (old.id, old.status, team.hours()),
        (permit.id, PermitStatus::Superseded, [0, 0, 30])
    );
}

#[test]
fn a_second_slot_is_recommended_the_best_that_fits_and_a_successor_can_move_to_it() {
    let mut team = two_tenders(&[32, 40]);
    team.add("Too long", 700, 41, &[]);
    let next = team.add("Next", 600, 40, &[]).id;
    let permit = team.pursue(0).permit;
    assert_eq!(team.recommended().id, next);
    let swap = |hours| Ask { supersedes: Some(permit.id), hours, ..Ask::default() };
    let slots = [Some(8), None].map(|hours| team.shortlist(3, swap(hours)).unwrap().slot.hours);
    assert_eq!(slots, [32, 40]);
}

#[test]
fn a_retest_says_that_a_gate_was_removed_and_not_that_it_passes() {
    let mut team = two_tenders(&[32]);
    let terms = team.pursue(0).proposal.terms;
    team.opportunities[1].gates = Some([].into());
    let found = terms.retest(&team.opportunities, &team.ranking(), &team.judge()).remove(0);
    assert_eq!(
        (&*found.condition, found.met),
        ("Its gate “Turnover at least £2m” was removed", true)
    );
}

#[test]
fn an_approval_dies_of_what_matters_and_of_nothing_else() {
    fn decline(opportunity: &mut Opportunity) {
        opportunity.set_aside = Some(SetAside::NoBid { reason: "Far".into() });
    }
    type Case = (fn(&mut Team), Option<&'static str>);
    let cases: [Case; 20] = [
        (|team| decline(&mut team.opportunities[3]), None),
        (|team| team.opportunities[4].tender.value = pounds(99_999), None),
        (|team| drop(team.opportunities.remove(4)), None),
        (|team| team.add("Lesser", 700, 1, &[]).tender.win_chance = Some(99), None),
        (
            |team| team.add("Unproven", 9000, 1, &["Staff at least 9"]).tender.win_chance = None,
            None,
        ),
        (|team| team.add("Unassessed", 9000, 1, &[]).gates = None, None),
        (|team| team.opportunities[2].tender.description = Some("Longer".into()), None),
        (|team| team.opportunities[2].set_aside = Some(SetAside::BidMade), None),
        (|team| team.opportunities[5].tender.value = pounds(801), None),
        (|team| team.opportunities[0].tender.set_detail("Note", Some("Ring Jo".into())), None),
        (|team| team.desk.slots[1].hours = 9, None),
        (
            |team| team.opportunities[0].tender.deadline = None,
            Some("Its tender's deadline changed."),
        ),
        (|team| team.opportunities[0].gates = Some([].into()), Some("Its gates changed.")),
        (|team| decline(&mut team.opportunities[0]), Some("Its tender is a no-bid: “Far”.")),
        (|team| team.record(fact("Staff", "3")), Some("The evidence changed.")),
        (|team| team.desk.slots[0].shared = true, Some("Its slot changed.")),
        (
            |team| team.opportunities[2].tender.value = pounds(1),
            Some("“Beaten”, a rival that it beat, changed."),
        ),
        (|team| team.opportunities[1].gates = Some([].into()), Some("“Large” now ranks above it.")),
        (
            |team| team.add("New", 1502, 1, &[]).tender.win_chance = Some(50),
            Some("“New” now ranks above it."),
        ),
        (
            |team| team.desk.fit.max_value = pounds(700),
            Some("Its tender is now outside the profile."),
        ),
    ];
    for (index, (change, reason)) in cases.into_iter().enumerate() {
        let mut team = two_tenders(&[32, 8]);
        team.add("Beaten", 500, 1, &[]);
        team.add("Road salt", 9000, 1, &[]).gates = None;
        decline(team.add("Declined", 9000, 1, &[]));
        team.add("Ahead", 800, 1, &[]);
        let terms = team.shortlist(0, Ask::default()).unwrap();
        team.approve(&terms).unwrap();
        let before = (team.opportunities.clone(), team.desk.slots.clone());
        change(&mut team);
        team.desk.revise();
        team.settle();
        assert_eq!(
            team.desk.void_reason(&team.desk.proposals[0], team.now).as_deref(),
            reason,
            "{index}"
        );

        (team.opportunities, team.desk.slots) = before;
        assert_eq!(
            code(team.issue(&terms)),
            reason.map_or("ok", |_| "proposal_changed"),
            "{index}"
        );
    }
}

#[test]
fn a_proposal_of_an_earlier_release_is_still_void_after_any_change() {
    let mut team = two_tenders(&[32]);
    let terms = team.shortlist(0, Ask::default()).unwrap();
    team.desk.proposals[0].footing = None;
    assert_eq!(team.approve(&terms), Ok(true));
    team.desk.revise();
    assert_eq!(code(team.issue(&terms)), "proposal_changed");
}
