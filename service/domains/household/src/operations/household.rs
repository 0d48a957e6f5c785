//! The household's name, its standing rules and its feed.

use between_protocol::Task;
use carryover_kernel::input::Nothing;
use carryover_kernel::text::{one_line, quoted, sample_label};
use carryover_kernel::{Call, Key, Refusal, Reply, Result, Text};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::Hours;
use crate::store::home::{self, Household};
use crate::turn::reconsider_all;
use crate::{feed, sample};

const MOST_IN_A_LIST: usize = 50;
const PUBLISHED: &str = "Published agreed cover at a new secret address.";

#[derive(Deserialize, JsonSchema)]
pub struct Identity {
    /// As a family that you invite will see it, such as "The Ahmads".
    name: Text<60>,
    /// An IANA name, such as Europe/London.
    time_zone: Option<Text<60>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Named {
    name: String,
    time_zone: String,
}

pub async fn set_household(
    call: &mut Call,
    Identity { name, time_zone }: Identity,
) -> Result<Reply<Named>> {
    call.lock_workspace().await?;
    sample::check_absent(&mut call.tx).await?;
    if let Some(zone) = time_zone {
        call.set_time_zone(&zone).await?;
    }
    let (name, vault) = (one_line(&name), &call.kernel.vault);
    let (household, note) = match home::find(&mut call.tx).await? {
        None => (Household::found(&mut call.tx, vault, name.clone())?, ""),
        Some(household) if home::signing_key(&mut call.tx, vault).await?.is_some() => {
            let is_renamed = household.name != name;
            (
                household,
                if is_renamed {
                    "; each family keeps the name that it has for you until it changes that"
                } else {
                    ""
                },
            )
        }
        Some(household) => {
            let public_key = home::new_key(&mut call.tx, vault)?;
            (
                Household { public_key, ..household },
                "; it has a new key, so pair with each family again",
            )
        }
    };
    home::save(&mut call.tx, &Household { name: name.clone(), ..household });
    reconsider_all(&mut call.tx, call.now).await?;
    let time_zone = call.workspace.time_zone.clone().unwrap_or("UTC".into());
    call.done(
        format!("The household is {}, in {time_zone}{note}.", quoted(&name)),
        Named { name, time_zone },
    )
}

/// A list that is given replaces the old one, and one that is left out stays.
#[derive(Deserialize, JsonSchema)]
pub struct Rules {
    /// Everyone who can drive. Those named on events count anyway.
    adults: Option<Vec<Text<60>>>,
    /// Such as "Mon-Fri 09:00-15:00", "Sun" or "20:00-07:00".
    unavailable: Option<Vec<Text<60>>>,
    /// Labels that other families may be told, beyond the fixed list, such as "chess run".
    activities: Option<Vec<Text<60>>>,
}

pub async fn set_rules(call: &mut Call, rules: Rules) -> Result<Reply<()>> {
    call.lock_workspace().await?;
    let mut household = home::get(&mut call.tx).await?;
    replace(&mut household.adults, "adults", rules.adults, |_| Ok(()))?;
    replace(&mut household.unavailable, "unavailable", rules.unavailable, |line| {
        line.parse::<Hours>().map(drop)
    })?;
    replace(&mut household.activities, "activities", rules.activities, |line| {
        Task::try_from(line.to_owned()).map(drop)
    })?;
    home::save(&mut call.tx, &household);
    reconsider_all(&mut call.tx, call.now).await?;
    call.done(format!("Saved the household's rules{}.", sample_label(household.sample)), ())
}

fn replace(
    list: &mut Vec<String>,
    field: &str,
    given: Option<Vec<Text<60>>>,
    check: fn(&str) -> Result<(), &'static str>,
) -> Result<()> {
    let Some(given) = given else { return Ok(()) };
    if given.len() > MOST_IN_A_LIST {
        return Err(Refusal::limit_reached(
            MOST_IN_A_LIST,
            format!("The list of {field} can have 50 lines."),
        ));
    }
    *list = given.iter().map(|line| one_line(line)).collect();
    list.iter().enumerate().try_for_each(|(index, line)| {
        check(line).map_err(|problem| Refusal::invalid(&format!("{field}[{index}]"), problem))
    })
}

#[derive(Serialize, JsonSchema)]
pub struct Feed {
    /// Shown once, so a replay leaves it out.
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
}

pub async fn create_feed(call: &mut Call, _: Nothing) -> Result<Reply<Feed>> {
    let key = call.new_key()?;
    set_feed(call, Some(&key)).await?;
    call.done(PUBLISHED, Feed { url: Some(call.public_link(&feed::path(&key))) })
}

pub async fn created_feed_before(call: &mut Call, _: Nothing) -> Result<Reply<Feed>> {
    let url = call.key_of_form().map(|key| call.public_link(&feed::path(&key)));
    Ok(Reply::new(PUBLISHED, Feed { url }))
}

pub async fn revoke_feed(call: &mut Call, _: Nothing) -> Result<Reply<()>> {
    set_feed(call, None).await?;
    call.done("Agreed cover is no longer published.", ())
}

async fn set_feed(call: &mut Call, key: Option<&Key>) -> Result<()> {
    call.lock_workspace().await?;
    let household = Household {
        feed_key_hash: key.map(|key| key.hash().into()),
        ..home::get(&mut call.tx).await?
    };
    home::save(&mut call.tx, &household);
    Ok(())
}
