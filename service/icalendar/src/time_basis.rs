//! The clock that an event's times are read from.

use std::sync::Arc;

use carryover_time::Zone;
use serde::{Deserialize, Serialize};

use super::definition::Definition;
use super::stamp::Stamp;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimeBasis {
    /// Whole days, wherever the household is.
    Day,
    /// The household's own clock.
    Floating,
    Utc,
    /// By IANA name, so that a stored series follows later changes to the zone's rules.
    Zone(String),
    Defined(Arc<Definition>),
}

impl TimeBasis {
    /// Whether its times are the same instants for every household.
    pub fn is_fixed(&self) -> bool {
        !matches!(self, Self::Day | Self::Floating)
    }

    /// Like `==`, but never walks a definition, which may be huge.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Defined(one), Self::Defined(other)) => Arc::ptr_eq(one, other),
            _ => self == other,
        }
    }

    pub fn instant(&self, wall: Stamp, household: &Zone) -> Stamp {
        if self.is_fixed() { self.utc(wall) } else { household.instant(wall.wall()).into() }
    }

    /// A clock that is not fixed is read as UTC.
    pub fn utc(&self, wall: Stamp) -> Stamp {
        match self {
            Self::Day | Self::Floating | Self::Utc => wall,
            Self::Zone(name) => Zone::named(Some(name)).instant(wall.wall()).into(),
            Self::Defined(definition) => definition.instant(wall),
        }
    }

    pub fn wall(&self, utc: Stamp) -> Stamp {
        match self {
            Self::Day | Self::Floating | Self::Utc => utc,
            Self::Zone(name) => Zone::named(Some(name)).wall(utc.utc()).into(),
            Self::Defined(definition) => utc.plus(definition.offset(utc)),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Time {
    pub wall: Stamp,
    pub clock: TimeBasis,
}

impl Time {
    /// What another clock shows at this time. Unless both are fixed, the time stands as written.
    pub fn on(&self, clock: &TimeBasis) -> Stamp {
        if self.clock.is_fixed() && clock.is_fixed() && !self.clock.is(clock) {
            clock.wall(self.clock.utc(self.wall))
        } else {
            self.wall
        }
    }
}
