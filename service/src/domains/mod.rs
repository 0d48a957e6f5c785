//! The kinds of work that a workspace holds. Each is a crate of its own, and none imports another.

mod name;
pub mod samples;
mod shown;

pub use carryover_view::Domain;
use carryover_view::Subcommand;
use clap::Command;

pub use self::name::DomainName;
pub use self::shown::{chosen, holding_work, in_reach, shown};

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

/// The names that pass the test, each once and in the order of the navigation.
pub fn in_order(is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
    DOMAINS
        .iter()
        .map(|domain| domain.name)
        .filter(|name| is_wanted(name))
        .map(Into::into)
        .collect()
}

/// Adds what the domains have of settings and commands.
pub fn extend(command_line: Command) -> Command {
    DOMAINS.iter().fold(command_line, |all, domain| {
        let all = all.subcommands(domain.commands.iter().map(|command| (command.define)()));
        domain.settings.into_iter().fold(all, |all, add| add(all))
    })
}

pub fn command(name: &str) -> Option<&'static Subcommand> {
    let mut all = DOMAINS.iter().flat_map(|domain| domain.commands);
    all.find(|command| (command.define)().get_name() == name)
}
