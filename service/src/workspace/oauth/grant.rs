//! The rules of one grant: its code is used once, and its refresh tokens rotate.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use carryover_kernel::{Digest, Timestamp};
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

pub const CODES_LAST: TimeDelta = TimeDelta::minutes(5);
pub const ACCESS_LASTS: TimeDelta = TimeDelta::hours(1);
/// From its last refresh.
pub const GRANTS_LAST: TimeDelta = TimeDelta::days(180);
/// Real clients refresh from several requests at once, and answers get lost.
const GRACE: TimeDelta = TimeDelta::minutes(2);
const TOLD_EVERY: TimeDelta = TimeDelta::days(1);
/// Of either kind, for one grant. Older ones stop working.
pub const MOST_TOKENS: u8 = 200;

/// Stored as JSON, so its names are part of the format.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Grant {
    challenge: String,
    redirect_uri: String,
    /// Oldest first. Empty until the code is redeemed, and never again.
    refresh_tokens: Vec<RefreshToken>,
    /// When the owner was last told that one which had been replaced was presented.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    old_token_at: Option<Timestamp>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct RefreshToken {
    hash: Digest,
    retired_at: Option<Timestamp>,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Denial {
    /// The request is at fault, and the grant stands.
    Mismatch(&'static str),
    /// Two parties hold the code and its verifier, so the grant must end.
    CodeReused,
    /// A refresh token that has been replaced. A second terminal that was idle looks just like a
    /// thief, so the grant stands, and the owner is told unless they were lately.
    OldToken { is_news: bool },
}

impl Grant {
    pub fn new(challenge: &str, redirect_uri: &str) -> Self {
        Self {
            challenge: challenge.into(),
            redirect_uri: redirect_uri.into(),
            refresh_tokens: Vec::new(),
            old_token_at: None,
        }
    }

    pub fn is_redeemed(&self) -> bool {
        !self.refresh_tokens.is_empty()
    }

    /// Reuse is judged last, so that someone who has only seen the code cannot end the grant.
    /// OAuth 2.1 lets a client leave the redirect out, since the verifier says more.
    pub fn redeem(
        &mut self,
        verifier: &str,
        redirect_uri: Option<&str>,
        first: &str,
    ) -> Result<(), Denial> {
        if verifier.len() < 43 || URL_SAFE_NO_PAD.encode(Sha256::digest(verifier)) != self.challenge
        {
            return Err(Denial::Mismatch("code_verifier does not fit the code_challenge."));
        }
        if redirect_uri.is_some_and(|uri| uri != self.redirect_uri) {
            return Err(Denial::Mismatch("redirect_uri is not the one that the code was sent to."));
        }
        if self.is_redeemed() {
            return Err(Denial::CodeReused);
        }
        self.add(first);
        Ok(())
    }

    /// For a token that is known to be of this grant. Its first use also retires the others that
    /// were handed out beside it, or a thief who refreshed within the grace would never be noticed.
    pub fn refresh(&mut self, token: &str, next: &str, now: Timestamp) -> Result<(), Denial> {
        self.refresh_tokens.retain(|each| each.retired_at.is_none_or(|at| now <= at + GRACE));
        let hash = Digest::of(token);
        let Some(used) = self.refresh_tokens.iter().find(|each| each.hash == hash) else {
            let is_news = self.old_token_at.is_none_or(|at| now - at >= TOLD_EVERY);
            self.old_token_at = self.old_token_at.filter(|_| !is_news).or(Some(now));
            return Err(Denial::OldToken { is_news });
        };
        if used.retired_at.is_none() {
            self.refresh_tokens
                .iter_mut()
                .for_each(|each| each.retired_at = each.retired_at.or(Some(now)));
        }
        self.add(next);
        Ok(())
    }

    fn add(&mut self, token: &str) {
        self.refresh_tokens.push(RefreshToken { hash: Digest::of(token), retired_at: None });
        let excess = self.refresh_tokens.len().saturating_sub(MOST_TOKENS.into());
        self.refresh_tokens.drain(..excess);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// RFC 7636's own example.
    const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
    const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";

    fn redeemed() -> Grant {
        let mut grant = Grant::new(CHALLENGE, "app://back");
        grant.redeem(VERIFIER, Some("app://back"), "0").map(|()| grant).unwrap()
    }

    #[test]
    fn only_the_holder_of_the_verifier_can_reuse_a_code() {
        let mut grant = redeemed();
        assert!(matches!(grant.redeem(CHALLENGE, None, "1"), Err(Denial::Mismatch(_))));
        assert_eq!(grant.redeem(VERIFIER, None, "1"), Err(Denial::CodeReused));
    }

    #[test]
    fn the_first_format_keeps_opening() {
        let stored = serde_json::json!({ "challenge": CHALLENGE, "redirect_uri": "app://back", "refresh_tokens": [
            { "hash": "5feceb66ffc86f38d952786c6d696c79c2dbc239dd4e91b46729d73a27fb57e9", "retired_at": null },
        ] });
        assert_eq!(serde_json::json!(redeemed()), stored);
    }

    proptest! {
        #![proptest_config(carryover_kernel::testing::seeded(256))]

        /// The model: a token is good until two minutes after it, or a later one, first began a round.
        #[test]
        fn a_token_works_until_two_minutes_after_its_round_ended(
            steps in prop::collection::vec((0..4_usize, prop::sample::select(vec![0, 1, 60, 120, 121, 9_000])), 1..40),
        ) {
            let (mut grant, mut now) = (redeemed(), Timestamp::UNIX_EPOCH);
            let (mut round_of, mut round_ended) = (vec![0], Vec::<Timestamp>::new());
            for (age, seconds) in steps {
                now += TimeDelta::seconds(seconds);
                let token = (round_of.len() - 1).saturating_sub(age);
                let ended = round_ended.get(round_of[token]).copied();
                let outcome = grant.refresh(&token.to_string(), &round_of.len().to_string(), now);
                prop_assert_eq!(outcome.is_ok(), ended.is_none_or(|at| now - at <= GRACE));
                if outcome.is_ok() {
                    round_ended.extend(ended.is_none().then_some(now));
                    round_of.push(round_ended.len());
                }
            }
        }
    }
}
