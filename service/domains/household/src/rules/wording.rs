//! Runs and families in a sentence. A family's name may be one person's, so no verb agrees with it.

use between_protocol::{Runs, Slot, Task};
use carryover_kernel::text::{counted, listed};
use carryover_kernel::{Timestamp, Zone};

/// A family's name away from the start of a sentence: "the Parks".
pub fn in_sentence(name: &str) -> String {
    name.strip_prefix("The ").map_or(name.into(), |rest| format!("the {rest}"))
}

/// "the soccer run on Thu 7 Jan at 16:00".
pub fn run(slot: &Slot, zone: &Zone) -> String {
    format!("the {} on {}", kind(&slot.task), start(slot, zone))
}

/// Likewise, or "the soccer run 12 times, from Thu 7 Jan at 16:00 to Thu 25 Mar".
pub fn runs(runs: &Runs, zone: &Zone) -> String {
    let first = runs.first();
    if !runs.is_standing() {
        return run(first, zone);
    }
    let (kind, count, last) = (kind(&first.task), runs.count(), day(runs.last().when, zone));
    format!("the {kind} {count} times, from {} to {last}", start(first, zone))
}

/// "the soccer run on Thu 7 Jan and Thu 21 Jan", for a few that make no series.
pub fn on_days(runs: &Runs, zone: &Zone) -> String {
    format!("the {} on {}", kind(&runs.first().task), days(runs, zone))
}

/// "Thu 7 Jan and Thu 14 Jan".
pub fn days(runs: &Runs, zone: &Zone) -> String {
    listed(runs.starts().map(|start| day(start, zone)))
}

pub fn day(at: Timestamp, zone: &Zone) -> String {
    zone.wall(at).format("%a %-d %b").to_string()
}

/// "Thu 7 Jan, 16:00".
pub fn when(slot: &Slot, zone: &Zone) -> String {
    format!("{}, {}", day(slot.when, zone), time(slot, zone).unwrap_or("all day".into()))
}

/// "Thu 7 Jan, 16:00–17:30".
pub fn span(slot: &Slot, zone: &Zone) -> String {
    let end = time(slot, zone).map(|_| zone.wall(slot.end()).format("–%H:%M").to_string());
    format!("{}{}", when(slot, zone), end.unwrap_or_default())
}

pub fn favours(balance: i64) -> String {
    counted(balance.unsigned_abs(), "favour")
}

/// Nobody "takes the childcare".
fn kind(task: &Task) -> String {
    if task.as_str().ends_with("run") { task.to_string() } else { format!("{task} slot") }
}

fn start(slot: &Slot, zone: &Zone) -> String {
    let day = day(slot.when, zone);
    time(slot, zone).map_or(format!("{day} (all day)"), |time| format!("{day} at {time}"))
}

/// `None` if it lasts from one midnight to the next.
fn time(slot: &Slot, zone: &Zone) -> Option<String> {
    let [start, end] = [slot.when, slot.end()].map(|at| zone.wall(at).format("%H:%M").to_string());
    (start != "00:00" || end != "00:00").then_some(start)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_day_of_childcare_is_said_as_a_parent_would() {
        let zone = Zone::named(Some("Europe/London"));
        let at =
            |start: &str, mins| Slot { task: Task::default(), when: start.parse().unwrap(), mins };
        // The clocks go forward on that Sunday.
        let (short_day, hour) = (at("2027-03-28T00:00:00Z", 1_380), at("2027-03-28T23:00:00Z", 60));
        assert_eq!(run(&short_day, &zone), "the childcare slot on Sun 28 Mar (all day)");
        assert_eq!(span(&short_day, &zone), "Sun 28 Mar, all day");
        assert_eq!(span(&hour, &zone), "Mon 29 Mar, 00:00–01:00");
    }
}
