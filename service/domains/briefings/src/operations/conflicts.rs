//! Flagging a conflict, and settling one.

use carryover_kernel::input::Nothing;
use carryover_kernel::text::quoted;
use carryover_kernel::{Call, Refusal, Reply, Result, Text};
use itertools::Itertools;
use schemars::JsonSchema;
use serde::Deserialize;

use super::briefings::{Locked, Saved, reply, save};
use super::drafting::{redraft, take_back_confirmation};
use crate::link;
use crate::rules::{Briefing, Finder, Flag, Miss, Quote};
use crate::store::{compositions, sources, survey};

const MOST_QUOTES: usize = 4;

#[derive(Deserialize, JsonSchema)]
pub struct FlagConflict {
    /// Such as "Arrival time".
    about: Text<120>,
    /// 2 to 4 that disagree.
    quotes: Vec<Quote>,
}

pub async fn flag_conflict(
    call: &mut Call,
    (input, found): Locked<FlagConflict>,
) -> Result<Reply<Saved>> {
    let mut briefing = input.admitted(found, None, call)?;
    let FlagConflict { about, quotes } = input.change;
    if !(2..=MOST_QUOTES).contains(&quotes.len()) || !quotes.iter().all_unique() {
        return Err(Refusal::invalid(
            "quotes",
            format!("must be 2 to {MOST_QUOTES} different ones"),
        ));
    }
    for quote in &quotes {
        let refused = |miss: Miss| miss.refusal("The conflict", quote);
        let item = briefing.item(&quote.source_id).ok_or_else(|| refused(Miss::OtherSource))?;
        let source = sources::get(&mut call.tx, &quote.source_id, None).await?;
        let reading = item.reading(&source);
        Finder::new(&reading, &source.content.text).in_one_place(&quote.quote).map_err(refused)?;
    }
    let happened = format!("Flagged a conflict about {}", quoted(&about));
    briefing.flag(Flag { about: about.into(), quotes }, call.now)?;
    save(call, &briefing, &happened, ()).await
}

#[derive(Deserialize, JsonSchema)]
pub struct Settle {
    /// Its id.
    conflict: Text<100>,
    /// The side to keep, from 1. Leave it out to keep them all.
    #[schemars(range(min = 1, max = 100))]
    keep: Option<usize>,
}

pub async fn settle_conflict(
    call: &mut Call,
    (input, found): Locked<Settle>,
) -> Result<Reply<Saved>> {
    let mut briefing = input.admitted(found, None, call)?;
    let open = survey::of(&mut call.tx, &briefing).await?.conflicts();
    let conflict =
        open.iter().find(|it| it.id.as_str() == &*input.change.conflict).ok_or_else(|| {
            Refusal::conflict(
                "conflict_gone",
                "That conflict is settled, or its blocks have changed.",
            )
        })?;
    let Some(side) = input.change.keep else {
        let happened = briefing.keep_both(conflict, call.now)?;
        return save(call, &briefing, &happened, ()).await;
    };
    let happened = briefing.pick(conflict, side.saturating_sub(1), call.now)?;
    let changed: Vec<_> = briefing.unchecked().cloned().collect();
    link::follow(&mut call.tx, &briefing, &changed).await?;
    redraft_and_save(call, briefing, &happened).await
}

pub async fn reopen_conflicts(
    call: &mut Call,
    (input, found): Locked<Nothing>,
) -> Result<Reply<Saved>> {
    let mut briefing = input.admitted(found, None, call)?;
    if briefing.settled() == 0 {
        return reply(call, &briefing, "No conflict had been settled", ()).await;
    }
    take_back_confirmation(call, &briefing, "how its conflicts are settled");
    briefing.reopen_conflicts(call.now);
    redraft_and_save(call, briefing, "Undid the choices between conflicting blocks").await
}

async fn redraft_and_save(
    call: &mut Call,
    mut briefing: Briefing,
    happened: &str,
) -> Result<Reply<Saved>> {
    let composition = compositions::of(&mut call.tx, &briefing).await?;
    redraft(&mut call.tx, &mut briefing, composition).await?;
    save(call, &briefing, happened, ()).await
}
