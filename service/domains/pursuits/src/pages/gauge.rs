//! The capacity bar: four kinds of hours, and the reason that they stand where they do.

use carryover_kernel::text::{counted, quoted};

use crate::rules::{ApprovalState, Capacity};
use crate::survey::Survey;

pub struct Gauge {
    pub capacity: Capacity,
    pub segments: Vec<Segment>,
    /// Where the slots' total lies, in percent. What passes it could only displace other hours.
    pub limit: f64,
    pub reason: String,
}

pub struct Segment {
    pub kind: &'static str,
    pub meaning: &'static str,
    pub hours: u32,
    /// Both in percent.
    pub start: f64,
    pub width: f64,
}

impl Gauge {
    pub fn of(survey: &Survey) -> Self {
        let capacity = survey.desk.capacity(survey.judge.now);
        let kinds = [
            ("Committed", "under a permit", capacity.committed),
            ("Approved", "not yet issued", capacity.approved),
            ("Proposed", "shortlisted", capacity.proposed),
            ("Planned", "only recommended", planned(survey)),
        ];
        let scale = kinds.iter().map(|(.., hours)| hours).sum::<u32>().max(capacity.total).max(1);
        let percent = |hours: u32| f64::from(hours) * 100.0 / f64::from(scale);
        let segments = kinds.into_iter().scan(0, |before, (kind, meaning, hours)| {
            let start = percent(std::mem::replace(before, *before + hours));
            Some(Segment { kind, meaning, hours, start, width: percent(hours) })
        });
        Self {
            capacity,
            segments: segments.collect(),
            limit: percent(capacity.total),
            reason: reason(survey),
        }
    }
}

/// The recommendation's effort, unless it has already moved on to a later stage.
fn planned(survey: &Survey) -> u32 {
    let (desk, now) = (&survey.desk, survey.judge.now);
    let best = survey.recommended().filter(|best| {
        desk.proposal_for(best.id, now).is_none() && desk.permit_for(best.id).is_none()
    });
    best.map_or(0, |best| best.effort_hours)
}

fn reason(survey: &Survey) -> String {
    let (desk, now) = (&survey.desk, survey.judge.now);
    let state = desk.open_proposals(now).next().map(|proposal| desk.approval_state(proposal, now));
    match (state, survey.in_the_way(None)) {
        (Some(ApprovalState::Awaiting), _) => {
            "Shortlisting moved no hours. It waits for your approval.".into()
        }
        (Some(ApprovalState::Approved), _) => {
            "Approving moved no hours. Issuing the permit commits them.".into()
        }
        (Some(ApprovalState::Expired), _) => {
            "The approval expired unused, so no hours moved.".into()
        }
        (_, Some(permit)) => format!(
            "No hours moved. {} keeps its {}, because a new recommendation does not inherit your approval.",
            quoted(&permit.title),
            counted(permit.hours, "hour")
        ),
        _ if planned(survey) > 0 => {
            "A recommendation moves no hours. Only an approved permit does.".into()
        }
        _ => "Only issuing or ending a permit moves hours.".into(),
    }
}
