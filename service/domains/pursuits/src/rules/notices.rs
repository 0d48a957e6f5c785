//! What a team must be told of the bids that it is writing, and of its evidence. It follows from how
//! things stand, so no import or edit can be forgotten, and a notice goes as soon as its cause does.

use carryover_kernel::notices::{Notice, NoticeKind};
use carryover_kernel::text::{counted, listed, match_key, quoted};
use carryover_kernel::{Digest, Id, Timestamp, Zone};
use chrono::Days;

use super::{Amendment, Desk, Eligibility, Fact, Judge, Opportunity, Permit, Status, distinct};

static RULED_OUT: NoticeKind = NoticeKind { domain: "pursuits", name: "tender_ruled_out" };
static MOVED: NoticeKind = NoticeKind { domain: "pursuits", name: "deadline_moved" };
static PASSED: NoticeKind = NoticeKind { domain: "pursuits", name: "deadline_passed" };
static EXPIRING: NoticeKind = NoticeKind { domain: "pursuits", name: "evidence_expiring" };
static AMENDED: NoticeKind = NoticeKind { domain: "pursuits", name: "tender_amended" };
pub static KINDS: [&NoticeKind; 5] = [&RULED_OUT, &MOVED, &AMENDED, &PASSED, &EXPIRING];

/// Time enough to renew a certificate.
const WARNING_OF_EXPIRY: Days = Days::new(30);
const FIELDS_NAMED: usize = 6;

/// An active permit, with its tender as that is now.
pub struct Bid {
    pub permit: Permit,
    pub opportunity: Opportunity,
    pub approved: AsApproved,
}

#[derive(Clone)]
pub struct AsApproved {
    pub deadline: Option<Timestamp>,
    /// The latest that its tender had then.
    pub amendment: Option<Digest>,
}

/// What a team must hear before it spends another hour on a bid.
pub struct Warning {
    pub state: &'static str,
    pub text: String,
}

impl Bid {
    /// Since it was approved.
    pub fn amendments(&self) -> &[Amendment] {
        self.opportunity.amendments_after(self.approved.amendment.as_ref())
    }

    /// The publisher's latest account of those, as a sentence with a space before it.
    fn account(&self) -> String {
        let note = self.amendments().iter().rev().find_map(|each| each.note.as_ref());
        note.map(|note| format!(" The buyer says: {}", quoted(note))).unwrap_or_default()
    }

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
            amended(bid, about(&AMENDED)),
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
        "This tender {cause}, and its permit still holds hours. Revoke the permit if the bid is off.{}",
        bid.account()
    );
    Some(Notice { cause, ..notice.saying(state, line, text) })
}

fn moved(bid: &Bid, zone: &Zone, notice: Notice) -> Notice {
    let [was, is] = [bid.approved.deadline, bid.opportunity.tender.deadline];
    let text = format!(
        "Its deadline is now {}. When the bid was approved, it was {}.",
        in_words(is, zone),
        in_words(was, zone)
    );
    let notice = notice.saying("Deadline moved", "The deadline of a bid has moved", text);
    Notice { cause: format!("{is:?}"), is_correction: was == is, ..notice }
}

/// A new deadline, and a tender's end, have notices of their own.
fn amended(bid: &Bid, notice: Notice) -> Option<Notice> {
    let says_more = |amendment: &&Amendment| {
        amendment.note.is_some()
            || amendment.changes.iter().any(|change| change.field != "deadline")
    };
    let is_open = bid.opportunity.tender.status != Status::Closed;
    let latest = bid.amendments().iter().rfind(says_more).filter(|_| is_open)?;
    let changes = bid.amendments().iter().flat_map(|each| &each.changes);
    let fields = listed(distinct(changes.map(|change| change.field.clone()), FIELDS_NAMED));
    let what = if fields.is_empty() { fields } else { format!(": {fields}") };
    let text = format!(
        "It has been amended since the bid was approved{what}. Check its gates and your bid.{}",
        bid.account()
    );
    let notice = notice.saying("Amended", "A tender that you are bidding for is amended", text);
    Some(Notice { cause: latest.digest().to_string(), ..notice })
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
