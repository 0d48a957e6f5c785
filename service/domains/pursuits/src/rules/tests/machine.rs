//! Any sequence of assistants' and owners' moves, held against a model that only counts.

use std::collections::HashMap;

use carryover_kernel::testing::seeded;
use proptest::prelude::*;

use super::*;

#[derive(Clone, Debug)]
enum Move {
    Shortlist {
        tender: usize,
        slot: Option<usize>,
        hours: Option<u32>,
        supersedes: bool,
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
    },
    RemoveSlot(usize),
    Wait(i64),
}

fn moves() -> impl Strategy<Value = Move> {
    let recent = || prop_oneof![4 => Just(0), 1 => 1..4_usize];
    let ask = (
        0..4_usize,
        prop::option::weighted(0.2, 0..3_usize),
        prop::option::weighted(0.2, 1..50_u32),
        prop::bool::weighted(0.3),
    );
    prop_oneof![
        6 => ask.prop_map(|(tender, slot, hours, supersedes)| Move::Shortlist { tender, slot, hours, supersedes }),
        9 => recent().prop_map(Move::Approve),
        9 => recent().prop_map(Move::Issue),
        1 => recent().prop_map(Move::Reject),
        1 => (0..3_usize).prop_map(Move::End),
        2 => (1..4_u8).prop_map(Move::Turnover),
        2 => (0..3_usize, 1..50_u32).prop_map(|(slot, hours)| Move::Resize { slot, hours }),
        1 => (0..9_usize).prop_map(Move::RemoveSlot),
        1 => (1..9_i64).prop_map(Move::Wait),
    ]
}

#[derive(Default)]
struct Model {
    proposals: Vec<Terms>,
    /// The one yes that nothing has overtaken, and when it was given.
    yes: Option<(ProposalId, Timestamp)>,
    holding: HashMap<PermitId, u32>,
}

impl Model {
    fn play(&mut self, team: &mut Team, turn: &Move) -> Option<()> {
        let slot = |index: usize| team.desk.slots.get(index).cloned();
        let recent = |back: usize| self.proposals.iter().nth_back(back).cloned();
        match *turn {
            Move::Shortlist { tender, slot: index, hours, supersedes } => {
                let supersedes = team.desk.permits.first().filter(|_| supersedes).map(|old| old.id);
                let ask =
                    Ask { slot_id: index.and_then(slot).map(|slot| slot.id), hours, supersedes };
                let terms = team
                    .shortlist(tender, ask)
                    .ok()
                    .filter(|terms| !self.proposals.contains(terms))?;
                self.proposals.push(terms);
            }
            Move::Approve(back) => {
                let terms = recent(back)?;
                team.approve(&terms).ok().filter(|is_new| *is_new)?;
                self.yes = Some((terms.proposal_id, team.now));
                return None;
            }
            Move::Issue(back) => {
                let terms = recent(back)?;
                let Issue { permit, superseded, .. } = team.issue(&terms).ok()?;
                let (approved, at) = self.yes.expect("a permit was issued with no standing yes");
                assert!(approved == terms.proposal_id && team.now - at < TimeDelta::days(7));
                assert_eq!(
                    superseded.as_ref().map(|old| old.id),
                    terms.supersedes.map(|old| old.permit_id)
                );
                superseded.inspect(|old| assert!(self.holding.remove(&old.id).is_some()));
                self.holding.insert(permit.id, terms.hours);
            }
            Move::Reject(back) => {
                team.desk.reject(recent(back)?.proposal_id, "No".into(), team.now).ok()?
            }
            Move::End(index) => {
                let id = team.desk.permits.get(index)?.id;
                team.desk.end(id, PermitStatus::Revoked, None, team.now).unwrap();
                self.holding.remove(&id);
            }
            Move::Turnover(millions) => {
                let new = fact("Turnover", &format!("£{millions}m"));
                let is_new = !team.desk.profile.facts.contains(&new);
                team.record(new);
                return is_new.then_some(());
            }
            Move::Resize { slot: index, hours } => {
                team.desk
                    .put_slot(Slot { hours, ..slot(index)? })
                    .ok()
                    .filter(|changed| *changed)?;
                team.desk.revise();
            }
            Move::RemoveSlot(index) => {
                team.desk.remove_slot(slot(index)?.id).ok()?;
                team.desk.revise();
            }
            Move::Wait(days) => {
                team.now += TimeDelta::days(days);
                return None;
            }
        }
        Some(())
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn committed_hours_are_the_active_permits_and_move_only_with_them(turns in prop::collection::vec(moves(), 0..60)) {
        let mut team = Team::with_slots(&[32, 40, 16]);
        team.add("A", 100, 16, &[]);
        team.add("B", 200, 32, &["Turnover at least £1m"]);
        team.add("C", 300, 32, &["Turnover at least £2m"]);
        team.add("D", 400, 40, &["Turnover at most £2m"]);
        let (mut model, deadline) = (Model::default(), team.opportunities[0].tender.deadline.unwrap());

        for turn in turns {
            // Whatever changed something has overtaken the yes.
            if model.play(&mut team, &turn).is_some() {
                model.yes = None;
            }
            let desk = &team.desk;
            prop_assert_eq!(team.hours()[2], model.holding.values().sum::<u32>());
            prop_assert_eq!(desk.permits.len(), model.holding.len());
            for permit in &desk.permits {
                prop_assert!(permit.hours <= desk.slot(permit.slot_id).unwrap().hours);
                prop_assert_eq!(desk.holder(permit.slot_id), Some(permit));
                prop_assert_eq!(desk.permit_for(permit.opportunity_id), Some(permit));
            }
            let has_live_yes = team.now < deadline && model.yes.is_some_and(|(_, at)| team.now - at < TimeDelta::days(7));
            prop_assert_eq!(team.hours()[1] > 0, has_live_yes);
        }
    }
}
