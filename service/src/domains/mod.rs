//! The kinds of work that a workspace holds. No domain imports another.

mod briefings;
mod goals;
mod household;
mod name;
mod pursuits;
pub mod samples;
pub(crate) mod workshop;

use std::any::Any;

use futures_util::future::BoxFuture;

pub use self::name::DomainName;
pub use self::pursuits::verify_receipt;
#[cfg(feature = "fuzzing")]
pub(crate) use self::{
    briefings::fuzzing::*, household::fuzzing::*, pursuits::fuzzing::*, workshop::fuzzing::*,
};
use crate::kernel::archive::Archive;
use crate::kernel::jobs::Job;
use crate::kernel::{Call, Operation, Result};
use crate::view::{Endpoint, Overview, Page};

/// A new domain is a new folder and one more entry here.
pub static DOMAINS: &[Domain] =
    &[workshop::DOMAIN, briefings::DOMAIN, goals::DOMAIN, household::DOMAIN, pursuits::DOMAIN];

/// All that the application knows of a domain.
pub struct Domain {
    /// Its pages are under `/{name}`, and its tools at `/mcp/{name}`.
    pub name: &'static str,
    pub title: &'static str,
    /// What a model should know before it calls any of the tools.
    pub instructions: &'static str,
    pub operations: fn() -> Vec<Operation>,
    pub pages: fn() -> Vec<Page>,
    pub endpoints: &'static [Endpoint],
    pub jobs: &'static [&'static Job],
    pub archive: fn() -> Archive,
    pub overview: Overview,
    /// Adds the fictional example unless it is there, and returns the path of its page.
    pub load_sample: fn(&mut Call) -> BoxFuture<'_, Result<String>>,
    /// Removes the example and nothing else, and says whether there was one.
    pub remove_sample: fn(&mut Call) -> BoxFuture<'_, Result<bool>>,
}

impl Domain {
    pub fn named(name: &str) -> Option<&'static Self> {
        DOMAINS.iter().find(|domain| domain.name == name)
    }
}

/// The settings of the domains that have any.
#[derive(Clone, clap::Args)]
pub struct DomainSettings {
    #[command(flatten)]
    household: household::HouseholdSettings,
}

impl DomainSettings {
    /// For [`Equipment::find`](crate::kernel::Equipment::find).
    pub fn prepare(&self) -> anyhow::Result<Vec<Box<dyn Any + Send + Sync>>> {
        Ok(vec![Box::new(self.household.prepare()?)])
    }
}
