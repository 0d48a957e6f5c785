//! Household's pages. Their forms name the operations; nothing here writes.

mod calendar;
mod cover;
mod event;
mod families;
mod guest;
mod requests;
mod side_by_side;

use carryover_kernel::Weight::Heavy;
use carryover_kernel::{Call, Result, Timestamp, Zone, notices};
use carryover_view::{Form, Page, Visit};
use chrono::{NaiveDateTime, NaiveTime};
pub use guest::page as for_guests;

use super::results::{NegotiationView, RunView, path_of};
use super::rules::{Negotiation, Side, Status};
use super::store::home::{self, Household};

pub fn all(has_chooser: bool) -> Vec<Page> {
    vec![
        Page::at("/household", requests::home).weighing(Heavy),
        Page::at("/household/requests", requests::all),
        Page::at("/household/requests/{id}", requests::one),
        Page::at("/household/requests/{id}/history", requests::whole_feed),
        Page::at("/household/calendar", calendar::week).weighing(Heavy),
        Page::at("/household/calendar/{day}", calendar::week).weighing(Heavy),
        Page::at("/household/events/{id}", event::show),
        Page::at("/household/calendars", calendar::sources),
        Page::at("/household/ledger", families::ledger),
        Page::at("/household/families", families::list),
        Page::at("/household/settings", async move |call: &mut Call, visit: &Visit| {
            families::settings(call, visit, has_chooser).await
        }),
        Page::at("/household/join/{invite}", families::join),
        Page::at("/household/wire", families::wire_log),
        Page::at("/household/sample", side_by_side::show),
    ]
}

/// What every one of the pages knows.
struct Frame<'a> {
    visit: &'a Visit,
    household: Option<Household>,
    zone: Zone,
    now: Timestamp,
}

impl<'a> Frame<'a> {
    async fn of(call: &mut Call, visit: &'a Visit) -> Result<Self> {
        Ok(Self {
            visit,
            household: home::find(&mut call.tx).await?,
            zone: call.zone(),
            now: call.now,
        })
    }

    /// Whether the person should be told how to hear of a change when no page is open.
    async fn is_out_of_reach(&self, call: &mut Call) -> Result<bool> {
        Ok(!self.is_sample() && !notices::can_reach(&mut call.tx, &call.caller.person).await?)
    }

    fn is_sample(&self) -> bool {
        self.household.as_ref().is_some_and(|household| household.sample)
    }

    fn form(&self, operation: &'static str) -> Form<'a> {
        self.visit.forms.form(operation, operation)
    }

    fn view(&self, negotiation: &Negotiation) -> NegotiationView {
        NegotiationView::of(negotiation, &self.zone, self.is_sample(), path_of(negotiation.id))
    }

    /// A secret from the form just sent, which is never shown again.
    fn answer(&self, field: &str) -> Option<&'a str> {
        self.visit.answered(field)
    }

    fn tabs(&self) -> Vec<(&'static str, &'static str)> {
        let mut tabs = vec![
            ("/household", "Cover"),
            ("/household/calendar", "Calendar"),
            ("/household/ledger", "Favours"),
            ("/household/families", "Families"),
            ("/household/settings", "Rules"),
        ];
        tabs.extend(self.is_sample().then_some(("/household/sample", "Side by side")));
        tabs
    }

    fn zones() -> Vec<String> {
        let mut names = Zone::names();
        names.retain(|name| name == "UTC" || (name.contains('/') && !name.starts_with("Etc/")));
        names
    }

    fn zone_choices(&self) -> Vec<(String, String)> {
        let (mut names, current) = (Self::zones(), self.visit.times.zone().to_owned());
        names.extend((!names.contains(&current)).then_some(current));
        names.into_iter().map(|name| (name.clone(), name.replace('_', " "))).collect()
    }
}

impl RunView {
    /// A run that begins at any other is pointed out.
    fn usual_time(&self) -> Option<NaiveTime> {
        self.dates.first().map(NaiveDateTime::time)
    }
}

/// What the templates ask of a negotiation.
impl NegotiationView {
    pub(super) fn state(&self) -> &'static str {
        match self.status {
            _ if self.must_contact_family => "Needs you",
            Status::ProposalReady => "Needs you",
            Status::Negotiating if self.side == Side::Asking && !self.guest => "Asking",
            Status::Negotiating | Status::AwaitingOtherFamily => "Waiting for them",
            Status::Confirming => "Confirming",
            Status::Agreed => "Agreed",
            Status::Declined => "Declined",
            Status::NoHelpFound => "No help found",
            Status::Expired => "Expired",
            Status::Cancelled => "Cancelled",
        }
    }

    pub(super) fn heading(&self) -> String {
        match (&self.ask.title, self.families.first()) {
            (Some(title), _) => title.clone(),
            (None, family) => format!("{}: {}", family.map_or("", String::as_str), self.ask.task),
        }
    }
}
