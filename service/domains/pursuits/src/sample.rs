//! A fictional bidder, four tenders and one slot. Only the facts are set here: the rules do the rest.

use carryover_kernel::input::Nothing;
use carryover_kernel::{Call, Id, Refusal, Reply, Result, Vault, history};
use carryover_view::{Furnish, ToolCall};
use chrono::{Days, NaiveDate, NaiveTime, TimeDelta};
use serde_json::{Value, json};

use super::change::{Change, DESK};
use super::results::State;
use super::rules::{Deed, Desk, Fact, Gate, Opportunity, Profile, Slot, Tender};
use super::store::{desk, opportunities};
use crate::money::{Amount, Currency, Money};

const PATH: &str = "/pursuits";
const INSURED: &str = "Liability insurance valid on the deadline";

struct Notice {
    title: &'static str,
    buyer: &'static str,
    value: (i64, Currency),
    closes_in_days: u64,
    effort_hours: u32,
    win_chance: u8,
    gates: &'static [&'static str],
}

const NOTICES: [Notice; 4] = [
    Notice {
        title: "Patient records migration",
        buyer: "Wendlemere Health Partnership",
        value: (900_000, Currency::GBP),
        closes_in_days: 35,
        effort_hours: 32,
        win_chance: 40,
        gates: &["Turnover at least £1.8m", "Certificates includes ISO 27001", INSURED],
    },
    Notice {
        title: "Library services platform",
        buyer: "Ashcombe Vale Council",
        value: (750_000, Currency::GBP),
        closes_in_days: 28,
        effort_hours: 32,
        win_chance: 45,
        gates: &["Turnover at least £1m", "Public sector references at least 3", INSURED],
    },
    Notice {
        title: "Parking permits portal",
        buyer: "Borough of Tarrowby",
        value: (320_000, Currency::GBP),
        closes_in_days: 21,
        effort_hours: 20,
        win_chance: 60,
        gates: &["Certificates includes Cyber Essentials Plus"],
    },
    Notice {
        title: "Harbour data exchange",
        buyer: "Port of Kilvarra",
        value: (500_000, Currency::EUR),
        closes_in_days: 42,
        effort_hours: 24,
        win_chance: 30,
        gates: &["Certificates includes ISO 9001"],
    },
];

pub fn check_absent(desk: &Desk) -> Result<()> {
    let message = "Real tenders must not mix with the fictional ones. Remove the sample first.";
    if desk.sample { Err(Refusal::conflict("sample_loaded", message)) } else { Ok(()) }
}

/// Whether it could be loaded, or is already. Every real change leaves an entry in the ledger.
pub fn has_room(desk: &Desk) -> bool {
    desk.sample || desk.custody.entries == 0
}

pub async fn load(call: &mut Call) -> Result<String> {
    let mut change = Change::begin(call).await?;
    if !has_room(&change.desk) {
        let message = "The Pursuits sample loads only where there are no real tenders, evidence or \
                       decisions. Try it in a scratch workspace.";
        let refusal = Refusal::conflict("domain_not_empty", message);
        return Err(refusal.with("scratch_url", change.call.link("/workspaces")));
    }
    if change.desk.sample {
        return Ok(PATH.into());
    }
    let zone = change.call.zone();
    let today = zone.wall(change.call.now).date();
    for Notice {
        title,
        buyer,
        value: (units, currency),
        closes_in_days,
        effort_hours,
        win_chance,
        gates,
    } in NOTICES
    {
        let noon =
            (today + Days::new(closes_in_days)).and_time(NaiveTime::MIN) + TimeDelta::hours(12);
        let tender = Tender {
            title: title.into(),
            buyer: Some(buyer.into()),
            value: Amount::whole(units).map(|amount| Money { amount, currency }),
            deadline: Some(zone.instant(noon)),
            effort_hours: Some(effort_hours),
            win_chance: Some(win_chance),
            source: Some("Fictional sample".into()),
            ..Tender::default()
        };
        let gates = Some(Gate::list(gates.iter().copied())?.into());
        let opportunity =
            Opportunity { gates, ..Opportunity::new(Id::generate(), tender, change.call.now) };
        opportunities::save(&mut change.call.tx, &opportunity, &change.desk.fit);
    }

    let desk = &mut change.desk;
    (desk.sample, desk.currency) = (true, Some(Currency::GBP));
    desk.set_profile(bidder(today));
    desk.put_slot(Slot { id: Id::generate(), name: "Bid week".into(), hours: 32, shared: false })?;
    desk.revise();
    change
        .conclude(
            Deed::Imported,
            "Loaded four fictional tenders, a bidder and one slot.".into(),
            None,
        )
        .await?;
    Ok(PATH.into())
}

/// The revisions go on rising, so that nothing seen of the sample can pass for what follows it.
pub async fn remove(call: &mut Call) -> Result<bool> {
    let old = desk::load(&mut call.tx).await?;
    if !old.sample {
        return Ok(false);
    }
    desk::clear(&mut call.tx).await?;
    history::forget(&mut call.tx, DESK);
    call.tx.flush().await?;
    carryover_kernel::notices::forget_sample(&mut call.tx, "pursuits");
    Vault::remove(&mut call.tx, DESK);
    let (revision, evidence_revision) = (old.revision.next(), old.evidence_revision.next());
    desk::save(&mut call.tx, &Desk { revision, evidence_revision, ..Desk::default() });
    Ok(true)
}

pub async fn revise_evidence(call: &mut Call, _: Nothing) -> Result<Reply<State>> {
    let change = Change::begin(call).await?;
    if !change.desk.sample {
        return Err(Refusal::conflict(
            "no_sample",
            "The Pursuits sample is not loaded, and real evidence is never revised this way.",
        ));
    }
    change.put_facts(revised_facts()).await
}

pub fn is_revised(desk: &Desk) -> bool {
    revised_facts().iter().all(|fact| desk.profile.facts.contains(fact))
}

fn bidder(today: NaiveDate) -> Profile {
    let insurance = fact("Liability insurance", "£5m", "Broker's letter");
    let facts = vec![
        fact("Turnover", "£1.4m", "Last year's filed accounts"),
        fact("Certificates", "ISO 9001, Cyber Essentials Plus", "Certificates on file"),
        fact("Public sector references", "3", "Signed letters"),
        Fact { expires_on: Some(today + Days::new(200)), ..insurance },
    ];
    Profile { name: Some("Larkfield Digital".into()), facts }
}

fn revised_facts() -> Vec<Fact> {
    vec![
        fact("Turnover", "£2.1m", "This year's audited accounts"),
        fact(
            "Certificates",
            "ISO 9001, ISO 27001, Cyber Essentials Plus",
            "This month's audit report",
        ),
    ]
}

fn fact(name: &str, value: &str, source: &str) -> Fact {
    Fact { name: name.into(), value: value.into(), expires_on: None, source: source.into() }
}

/// Takes the recommended tender through to a permit, and proposes a triage.
pub const FURNISHING: &[Furnish] = &[
    |_, _| ToolCall::read("compare_opportunities", json!({})),
    |_, results| {
        let [id, revision] = ["/0/recommended", "/0/revision"].map(|at| results.pointer(at));
        ToolCall::write(
            "shortlist_pursuit",
            json!({ "opportunity_id": id, "expected_revision": revision }),
        )
    },
    |_, results| {
        let [id, digest] = proposal_in(results);
        ToolCall::write(
            "approve_pursuit",
            json!({ "proposal_id": id, "digest": digest, "reviewer": "Ada" }),
        )
    },
    |_, results| {
        let [id, digest] = proposal_in(results);
        ToolCall::write("issue_pursuit_permit", json!({ "proposal_id": id, "digest": digest }))
    },
    |_, results| {
        let id = results.pointer("/0/listed_apart/0/id");
        let verdict =
            json!({ "opportunity_id": id, "verdict": "no_bid", "reason": "It is abroad" });
        ToolCall::write("propose_triage", json!({ "verdicts": [verdict] }))
    },
];

fn proposal_in(results: &Value) -> [Option<&Value>; 2] {
    ["/1/proposal/id", "/1/proposal/digest"].map(|at| results.pointer(at))
}
