//! The kinds of work that a workspace holds. Each is a crate of its own, and none imports another.

mod name;
pub mod samples;

use std::any::Any;

pub use carryover_pursuits::verify_receipt;
pub use carryover_view::Domain;

pub use self::name::DomainName;

/// In the order of the navigation.
pub static DOMAINS: &[Domain] = &[
    carryover_workshop::DOMAIN,
    carryover_briefings::DOMAIN,
    carryover_goals::DOMAIN,
    carryover_household::DOMAIN,
    carryover_pursuits::DOMAIN,
];

pub fn named(name: &str) -> Option<&'static Domain> {
    DOMAINS.iter().find(|domain| domain.name == name)
}

/// The settings of the domains that have any.
#[derive(Clone, clap::Args)]
pub struct DomainSettings {
    #[command(flatten)]
    household: carryover_household::HouseholdSettings,
}

impl DomainSettings {
    /// For [`Equipment::find`](carryover_kernel::Equipment::find).
    pub fn prepare(&self) -> anyhow::Result<Vec<Box<dyn Any + Send + Sync>>> {
        Ok(vec![Box::new(self.household.prepare()?)])
    }
}
