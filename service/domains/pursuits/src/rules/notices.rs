//! What a team must be told of the bids that it is writing, and of its evidence. It follows from how
//! things stand, so no import or edit can be forgotten, and a notice goes as soon as its cause does.

use carryover_kernel::notices::{Notice, NoticeKind};
use carryover_kernel::text::{counted, match_key, quoted};
use carryover_kernel::{Digest, Id, Timestamp, Zone};
use chrono::Days;

use super::{Desk, Eligibility, Fact, Judge, Opportunity, Permit};

static RULED_OUT: NoticeKind = NoticeKind { domain: "pursuits", name: "tender_ruled_out" };
static MOVED: NoticeKind = NoticeKind { domain: "pursuits", name: "deadline_moved" };
static PASSED: NoticeKind = NoticeKind { domain: "pursuits", name: "deadline_passed" };
static EXPIRING: NoticeKind = NoticeKind { domain: "pursuits", name: "evidence_expiring" };
pub static KINDS: [&NoticeKind; 4] = [&RULED_OUT, &MOVED, &PASSED, &EXPIRING];

/// Time enough to renew a certificate.
const WARNING_OF_EXPIRY: Days = Days::new(30);

/// An active permit, with its tender as that is now.
pub struct Bid {
    pub permit: Permit,
    pub opportunity: Opportunity,
    pub approved_deadline: Option<Timestamp>,
}

/// What a team must hear before it spends another hour on a bid.
pub struct Warning {
    pub state: &'static str,
    pub text: String,
}

impl Bid {
    pub fn warning(&self, judge: &Judge) -> Option<Warning> {
        let state = match judge.eligibility(&self.opportunity) {
            Eligibility::Closed => "Closed",
            Eligibility::GatesNotPassed => "Fails a gate",
            Eligibility::DeadlinePassed => "Deadline passed",
            _ => return None,
        };
        let cause = judge.obstacle(&self.opportunity)?;
        let hours = counted(self.permit.hours, "hour");
        let text = format!(
            "This tender {cause}, and its permit still holds {hours}. Complete or revoke it if the work is over."
        );
        Some(Warning { state, text })
    }
}

pub fn notices(desk: &Desk, bids: &[Bid], zone: &Zone, now: Timestamp) -> Vec<Notice> {
    let judge = Judge::new(desk, zone.clone(), now);
    let of_bid = |bid: &Bid| {
        let about = |kind: &'static NoticeKind| {
            let notice =
                kind.about(bid.permit.id, &bid.permit.title, desk.sample, bid.permit.path());
            Notice { concerns: bid.opportunity.tender.deadline, ..notice }
        };
        // Its gates fail by themselves if their evidence runs out before its deadline.
        let in_time = || {
            let at = judge.eligible_until(&bid.opportunity)?;
            let notice = ruled_out(bid, &Judge::new(desk, zone.clone(), at), about(&RULED_OUT))?;
            Some(Notice { shows_from: Some(at), ..notice })
        };
        [
            ruled_out(bid, &judge, about(&RULED_OUT)).or_else(in_time),
            Some(moved(bid, zone, about(&MOVED))),
            passed(bid, about(&PASSED)),
        ]
    };
    let expiring = desk.profile.facts.iter().map(|fact| expiring(fact, zone, desk.sample));
    bids.iter().flat_map(of_bid).chain(expiring).flatten().collect()
}

fn ruled_out(bid: &Bid, judge: &Judge, notice: Notice) -> Option<Notice> {
    let (state, line) = match judge.eligibility(&bid.opportunity) {
        Eligibility::Closed => {
            ("Closed", "A tender that you are bidding for is closed or cancelled")
        }
        Eligibility::GatesNotPassed => {
            ("Fails a gate", "A tender that you are bidding for no longer passes its gates")
        }
        _ => return None,
    };
    let cause = judge.obstacle(&bid.opportunity)?;
    let text = format!(
        "This tender {cause}, and its permit still holds hours. Revoke the permit if the bid is off."
    );
    Some(Notice { cause, ..notice.saying(state, line, text) })
}

fn moved(bid: &Bid, zone: &Zone, notice: Notice) -> Notice {
    let [was, is] = [bid.approved_deadline, bid.opportunity.tender.deadline];
    let text = format!(
        "Its deadline is now {}. When the bid was approved, it was {}.",
        in_words(is, zone),
        in_words(was, zone)
    );
    let notice = notice.saying("Deadline moved", "The deadline of a bid has moved", text);
    Notice { cause: format!("{is:?}"), is_correction: was == is, ..notice }
}

fn passed(bid: &Bid, notice: Notice) -> Option<Notice> {
    let deadline = bid.opportunity.tender.deadline?;
    let text =
        "Its deadline has passed, and its permit still holds hours. Complete or revoke the permit.";
    let notice = notice.saying("Deadline passed", "The deadline of a bid has passed", text);
    Some(Notice { cause: deadline.to_string(), shows_from: Some(deadline), ..notice })
}

fn expiring(fact: &Fact, zone: &Zone, sample: bool) -> Option<Notice> {
    let last_day = fact.expires_on?;
    // A fact has no id, only its name.
    let subject: Id<Fact> =
        Digest::of(match_key(&fact.name)).to_string().get(..32)?.parse().ok()?;
    let text = format!(
        "The last day of {} is {}. No gate that rests on it passes after that, so renew it and record the new one.",
        quoted(&fact.value),
        last_day.format("%-d %b %Y")
    );
    let notice = EXPIRING.about(subject, &fact.name, sample, "/pursuits/evidence".into());
    let notice = notice.saying("Expiring", "A piece of your evidence is about to expire", text);
    let shows_from =
        Some(zone.instant(last_day.checked_sub_days(WARNING_OF_EXPIRY)?.and_hms_opt(9, 0, 0)?));
    Some(Notice { cause: last_day.to_string(), shows_from, ..notice })
}

pub fn in_words(deadline: Option<Timestamp>, zone: &Zone) -> String {
    deadline.map_or("not given".into(), |at| zone.wall(at).format("%a %-d %b at %H:%M").to_string())
}
