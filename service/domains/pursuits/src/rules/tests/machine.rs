//! Any sequence of assistants' and owners' moves, held against a model that only counts.

use std::cell::Cell;
use std::collections::HashMap;

use carryover_kernel::testing::seeded;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::*;

#[derive(Clone, Debug)]
enum Move {
    Shortlist {
        tender: usize,
        slot: Option<usize>,
        hours: Option<u32>,
        supersedes: bool,
        keep_others: bool,
    },
    /// Each of these three names a proposal by how many came after it.
    Approve(usize),
    Issue(usize),
    Reject(usize),
    End(usize),
    Turnover(u8),
    Resize {
        slot: usize,
        hours: u32,
        shared: bool,
    },
    Arrive {
        value: i64,
        is_assessed: bool,
    },
    RemoveSlot(usize),
    Wait(i64),
}

fn moves() -> impl Strategy<Value = Move> {
    let recent = || prop_oneof![2 => Just(0), 1 => 1..4_usize];
    let ask = (
        0..4_usize,
        prop::option::weighted(0.2, 0..3_usize),
        prop::option::weighted(0.2, 1..50_u32),
        prop::bool::weighted(0.3),
        prop::bool::weighted(0.7),
    );
    prop_oneof![
        6 => ask.prop_map(|(tender, slot, hours, supersedes, keep_others)| Move::Shortlist { tender, slot, hours, supersedes, keep_others }),
        9 => recent().prop_map(Move::Approve),
        6 => recent().prop_map(Move::Issue),
        1 => recent().prop_map(Move::Reject),
        1 => (0..3_usize).prop_map(Move::End),
        2 => (1..4_u8).prop_map(Move::Turnover),
        2 => (0..3_usize, 1..90_u32, any::<bool>()).prop_map(|(slot, hours, shared)| Move::Resize { slot, hours, shared }),
        2 => (0..5_i64, any::<bool>()).prop_map(|(step, is_assessed)| Move::Arrive { value: step * 100 + 50, is_assessed }),
        1 => (0..9_usize).prop_map(Move::RemoveSlot),
        1 => (1..9_i64).prop_map(Move::Wait),
    ]
}

/// A yes that nothing has overtaken.
struct Standing {
    terms: Terms,
    given_at: Timestamp,
}

#[derive(Default)]
struct Model {
    proposals: Vec<Terms>,
    yeses: Vec<Standing>,
    holding: HashMap<PermitId, u32>,
    most_yeses: usize,
}

impl Model {
    fn play(&mut self, team: &mut Team, turn: &Move) -> Option<()> {
        let slot = |index: usize| team.desk.slots.get(index).cloned();
        let recent = |back: usize| self.proposals.iter().nth_back(back).cloned();
        match *turn {
            Move::Shortlist { tender, slot: index, hours, supersedes, keep_others } => {
                let supersedes = team.desk.permits.first().filter(|_| supersedes).map(|old| old.id);
                let ask = Ask {
                    slot_id: index.and_then(slot).map(|slot| slot.id),
                    hours,
                    supersedes,
                    keep_others,
                };
                let new = team.shortlist(tender, ask).ok()?;
                self.overtake(|old| {
                    *old != new && (!keep_others || old.opportunity_id == new.opportunity_id)
                });
                self.proposals.retain(|old| *old != new);
                self.proposals.push(new);
            }
            Move::Approve(back) => {
                let terms = recent(back)?;
                team.approve(&terms).ok().filter(|is_new| *is_new)?;
                self.overtake(|old| *old == terms);
                self.yeses.push(Standing { terms, given_at: team.now });
            }
            Move::Issue(back) => {
                let terms = recent(back)?;
                let Issue { permit, superseded, .. } = team.issue(&terms).ok()?;
                let yes = self.yeses.extract_if(.., |yes| yes.terms == terms).next();
                assert!(
                    team.now - yes.expect("a permit was issued with no standing yes").given_at
                        < TimeDelta::days(7)
                );
                assert_eq!(
                    superseded.as_ref().map(|old| old.id),
                    terms.supersedes.map(|old| old.permit_id)
                );
                superseded.into_iter().for_each(|old| self.end(old.id));
                self.holding.insert(permit.id, terms.hours);
            }
            Move::Reject(back) => {
                let terms = recent(back)?;
                team.desk.reject(terms.proposal_id, "No".into(), team.now).ok()?;
                self.overtake(|old| *old == terms);
            }
            Move::End(index) => {
                let id = team.desk.permits.get(index)?.id;
                team.desk.end(id, PermitStatus::Revoked, None, team.now).unwrap();
                self.end(id);
            }
            Move::Turnover(millions) => {
                let new = fact("Turnover", &format!("£{millions}m"));
                let is_new = !team.desk.profile.facts.contains(&new);
                team.record(new);
                self.overtake(|_| is_new);
            }
            Move::Resize { slot: index, hours, shared } => {
                let new = Slot { hours, shared, ..slot(index)? };
                team.desk.put_slot(new.clone()).ok().filter(|changed| *changed)?;
                self.overtake(|old| old.slot.id == new.id);
            }
            Move::RemoveSlot(index) => {
                let gone = team.desk.remove_slot(slot(index)?.id).ok()?;
                self.overtake(|old| old.slot.id == gone.id);
            }
            Move::Arrive { value, is_assessed } => {
                team.add("New", value, 1, &[]).gates = is_assessed.then(|| [].into());
                self.overtake(|old| {
                    is_assessed && old.tender.value.map(|it| it.amount) < Amount::whole(value)
                });
            }
            Move::Wait(days) => team.now += TimeDelta::days(days),
        }
        team.desk.revise();
        team.settle();
        self.most_yeses = self.most_yeses.max(self.yeses.len());
        Some(())
    }

    fn overtake(&mut self, is_hit: impl Fn(&Terms) -> bool) {
        self.yeses.retain(|yes| !is_hit(&yes.terms));
    }

    fn end(&mut self, id: PermitId) {
        assert!(self.holding.remove(&id).is_some());
        self.overtake(|old| old.supersedes.as_ref().is_some_and(|leaving| leaving.permit_id == id));
    }
}

#[test]
fn committed_hours_fit_their_slots_and_a_yes_stands_until_what_it_covers_changes() {
    let reached = Cell::new([0, 0]);
    let run = |turns: Vec<Move>| {
        let mut team = Team::with_slots(&[32, 72, 16]);
        team.desk.slots[1].shared = true;
        team.add("A", 100, 16, &[]);
        team.add("B", 200, 32, &["Turnover at least £1m"]);
        team.add("C", 300, 32, &["Turnover at least £2m"]);
        team.add("D", 400, 40, &["Turnover at most £2m"]);
        let (mut model, deadline) =
            (Model::default(), team.opportunities[0].tender.deadline.unwrap());

        for turn in turns {
            model.play(&mut team, &turn);
            let desk = &team.desk;
            prop_assert_eq!(team.hours()[2], model.holding.values().sum::<u32>());
            prop_assert_eq!(desk.permits.len(), model.holding.len());
            for permit in &desk.permits {
                let slot = desk.slot(permit.slot_id).unwrap();
                let held: Vec<_> = desk.holders(slot.id).map(|each| each.hours).collect();
                prop_assert!(
                    held.iter().sum::<u32>() <= slot.hours && (slot.shared || held.len() == 1)
                );
                prop_assert_eq!(desk.permit_for(permit.opportunity_id), Some(permit));
                let [sharing, yeses] = reached.get();
                reached.set([sharing.max(held.len()), yeses.max(model.most_yeses)]);
            }
            let live = model
                .yeses
                .iter()
                .filter(|yes| team.now < deadline && team.now - yes.given_at < TimeDelta::days(7));
            prop_assert_eq!(team.hours()[1], live.map(|yes| yes.terms.hours).sum::<u32>());
        }
        Ok(())
    };
    TestRunner::new(seeded(400)).run(&prop::collection::vec(moves(), 0..60), run).unwrap();
    assert!(
        reached.get().iter().all(|most| *most >= 2),
        "no slot was shared, or no two yeses stood at once"
    );
}
