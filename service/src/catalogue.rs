//! Everything that the service offers, gathered once for all interfaces.

use std::collections::BTreeSet;
use std::sync::Arc;

use carryover_kernel::jobs::JobHandler;
use carryover_kernel::{
    App, Audience, Entrance, Operation, Passphrase, Reach, Refusal, Result, Scope, storage,
};
use carryover_view::{Endpoint, GuestPage, Handlers, Page};
use clap::ArgMatches;

use crate::domains::{DOMAINS, Domain, samples};
use crate::workspace::Options;
use crate::{notify, overview, workspace};

pub struct Catalogue {
    pub operations: Vec<Listed>,
    pub entrances: [Entrance; 2],
    pub pages: Vec<Page>,
    pub guest_pages: Vec<GuestPage>,
    pub endpoints: Vec<Endpoint>,
    pub jobs: Vec<JobHandler>,
    /// The names of the fields that take one.
    pub passphrases: Vec<String>,
}

pub struct Listed {
    /// `None` for an operation on the workspace as a whole.
    pub domain: Option<&'static Domain>,
    pub operation: Arc<Operation>,
}

impl Catalogue {
    /// `command_line` has been [extended](crate::domains::extend) by the domains.
    pub fn gather(command_line: &ArgMatches, options: &Options) -> anyhow::Result<Self> {
        let mut catalogue = Self {
            operations: Vec::new(),
            entrances: workspace::entrances(),
            pages: Vec::new(),
            guest_pages: Vec::new(),
            endpoints: Vec::new(),
            jobs: vec![storage::measuring()],
            passphrases: Vec::new(),
        };
        catalogue.add(None, overview::handlers());
        let mut farewells = Vec::new();
        for domain in DOMAINS {
            let (mut own, scope) = ((domain.handlers)(command_line)?, Scope::Domain(domain.name));
            own.operations.iter_mut().for_each(|each| each.about.scope = scope);
            own.pages.iter_mut().for_each(|each| each.scope = scope);
            farewells.extend(own.farewell.take());
            catalogue.add(Some(domain), own);
        }
        catalogue.add(None, workspace::handlers(options, farewells));
        catalogue.add(None, notify::handlers(options.mailer.as_ref()));
        catalogue.add(None, Handlers { operations: samples::operations(), ..Handlers::default() });
        let inputs = catalogue.operations.iter().map(|listed| &listed.operation.input_schema);
        let inputs = inputs.chain(catalogue.entrances.iter().map(|each| &each.input_schema));
        let passphrases: BTreeSet<_> = inputs.flat_map(Passphrase::fields_in).cloned().collect();
        Ok(Self { passphrases: passphrases.into_iter().collect(), ..catalogue })
    }

    pub fn operation(&self, name: &str) -> Option<&Arc<Operation>> {
        self.operations.iter().map(|listed| &listed.operation).find(|each| each.about.name == name)
    }

    /// By its place in the list, which is how a route knows it.
    pub fn page(&self, index: usize) -> Result<&Page> {
        self.pages.get(index).ok_or_else(|| Refusal::internal("a route has no page"))
    }

    pub fn entrance(&self, name: &str) -> Option<&Entrance> {
        self.entrances.iter().find(|entrance| entrance.name == name)
    }

    /// The most that a request may have, given the operation that it names, if any.
    pub fn size_limit(&self, name: Option<&str>) -> usize {
        let operation = name.and_then(|name| self.operation(name));
        operation.map_or(Operation::USUAL_SIZE_LIMIT, |operation| operation.about.size_limit)
    }

    /// The most that a call of any tool may have, for when its name is not known until it is read.
    pub fn largest_tool_request(&self) -> usize {
        self.tools(None).map(|tool| tool.about.size_limit).max().unwrap_or_default()
    }

    /// Likewise for a form that carries a file.
    pub fn largest_upload(&self) -> usize {
        self.operations
            .iter()
            .map(|listed| listed.operation.about.size_limit)
            .max()
            .unwrap_or_default()
    }

    /// Every tool, or one domain's together with those of the workspace as a whole.
    pub fn tools(&self, only: Option<&Domain>) -> impl Iterator<Item = &Arc<Operation>> {
        let in_reach = move |listed: &&Listed| match (only, listed.domain) {
            (Some(only), Some(domain)) => only.name == domain.name,
            _ => true,
        };
        let operations = self.operations.iter().filter(in_reach).map(|listed| &listed.operation);
        operations.filter(|operation| {
            !matches!(operation.about.audience, Audience::ApiOnly | Audience::Owner)
        })
    }

    /// Those of them that a credential may call.
    pub fn tools_within(
        &self,
        only: Option<&Domain>,
        reach: &Reach,
    ) -> impl Iterator<Item = &Arc<Operation>> {
        self.tools(only).filter(|tool| reach.check(tool.about.scope, tool.is_write()).is_ok())
    }

    /// The apps that those tools show, each once.
    pub fn apps(&self, only: Option<&Domain>, reach: &Reach) -> Vec<&'static App> {
        let mut apps: Vec<_> =
            self.tools_within(only, reach).filter_map(|tool| tool.about.app).collect();
        apps.sort_by_key(|app| app.name);
        apps.dedup_by_key(|app| app.name);
        apps
    }

    fn add(&mut self, domain: Option<&'static Domain>, handlers: Handlers) {
        let Handlers { operations, pages, guest_pages, endpoints, jobs, farewell: _ } = handlers;
        self.operations.extend(
            operations.into_iter().map(|operation| Listed { domain, operation: operation.into() }),
        );
        self.pages.extend(pages);
        self.guest_pages.extend(guest_pages);
        self.endpoints.extend(endpoints);
        self.jobs.extend(jobs);
    }
}
