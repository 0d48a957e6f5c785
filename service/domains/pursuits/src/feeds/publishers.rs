//! Where the two publishers are, how each is asked, and how each says no.

use carryover_kernel::{Timestamp, Zone};
use chrono::{DateTime, SecondsFormat, TimeDelta};
use url::Url;

use crate::rules::Feed;
use crate::rules::harvest::{PAGE_SIZE, Window};

#[derive(Clone, clap::Args)]
#[group(skip)]
pub struct Publishers {
    /// Whether workspaces can follow Find a Tender and Contracts Finder.
    #[arg(id = "tender-feeds", long = "tender-feeds", env = "CARRYOVER_TENDER_FEEDS", default_value = "on",
          value_name = "on|off", action = clap::ArgAction::Set, value_parser = clap::builder::BoolishValueParser::new())]
    pub are_on: bool,

    /// Where Find a Tender is.
    #[arg(
        long,
        env = "CARRYOVER_FIND_A_TENDER_URL",
        default_value = "https://www.find-tender.service.gov.uk"
    )]
    find_a_tender_url: Url,

    /// Where Contracts Finder is.
    #[arg(
        long,
        env = "CARRYOVER_CONTRACTS_FINDER_URL",
        default_value = "https://www.contractsfinder.service.gov.uk"
    )]
    contracts_finder_url: Url,
}

/// In which both publishers mean a time that gives no offset.
pub fn british_time() -> Zone {
    Zone::named(Some("Europe/London"))
}

impl Publishers {
    /// Of the window's next page. Only a link's query is taken, so no request leaves the publisher or its mirror.
    pub fn address(&self, feed: Feed, window: &Window) -> Url {
        let mut address = self.first_page(feed, window);
        let next = window.next.as_ref().and_then(|next| address.join(next).ok());
        if let Some(query) = next.as_ref().and_then(Url::query) {
            address.set_query(Some(query));
        }
        address
    }

    fn first_page(&self, feed: Feed, window: &Window) -> Url {
        // Neither says whether a window includes its ends.
        let (from, to) = (window.from - TimeDelta::seconds(1), window.to);
        let (mut url, path, bounds) = match feed {
            // Asking it for stages would drop the Procurement Act's notices.
            Feed::FindATender => (
                self.find_a_tender_url.clone(),
                "api/1.0/ocdsReleasePackages",
                vec![
                    ("updatedFrom", on_the_clock(from, Ord::min)),
                    ("updatedTo", on_the_clock(to, Ord::max)),
                ],
            ),
            Feed::ContractsFinder => (
                self.contracts_finder_url.clone(),
                "Published/Notices/OCDS/Search",
                vec![
                    ("publishedFrom", from.to_rfc3339_opts(SecondsFormat::Secs, true)),
                    ("publishedTo", to.to_rfc3339_opts(SecondsFormat::Secs, true)),
                    ("stages", "planning,tender,award".into()),
                ],
            ),
        };
        url.set_path(&format!("{}/{path}", url.path().trim_end_matches('/')));
        url.query_pairs_mut().extend_pairs(bounds).append_pair("limit", &PAGE_SIZE.to_string());
        url
    }
}

/// When the clocks go back, a time can mean two instants. So near a change, `outer` picks the
/// reading that widens the window.
fn on_the_clock(at: Timestamp, outer: fn(TimeDelta, TimeDelta) -> TimeDelta) -> String {
    let offset = |at: Timestamp| british_time().wall(at) - at.naive_utc();
    let offset = outer(offset(at - TimeDelta::hours(1)), offset(at + TimeDelta::hours(1)));
    (at.naive_utc() + offset).format("%Y-%m-%dT%H:%M:%S").to_string()
}

/// How long to stay away, if that is what the answer asks for.
pub fn pause_asked(status: u16, retry_after: Option<&str>, now: Timestamp) -> Option<TimeDelta> {
    let usual = match status {
        429 | 503 => TimeDelta::minutes(2),
        // How Contracts Finder says it.
        403 => TimeDelta::minutes(5),
        _ => return None,
    };
    let stated = retry_after.map(str::trim).and_then(|text| match text.parse::<u32>() {
        Ok(seconds) => Some(TimeDelta::seconds(seconds.into())),
        Err(_) => DateTime::parse_from_rfc2822(text).ok().map(|until| until.to_utc() - now),
    });
    Some(stated.unwrap_or(usual))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_is_in_british_time_and_wider_when_the_clocks_go_back() {
        let bounds =
            |at: &str| [Ord::min, Ord::max].map(|outer| on_the_clock(at.parse().unwrap(), outer));
        assert_eq!(bounds("2027-07-01T09:00:00Z"), ["2027-07-01T10:00:00"; 2]);
        assert_eq!(bounds("2027-10-31T00:30:00Z"), ["2027-10-31T00:30:00", "2027-10-31T01:30:00"]);
        assert_eq!(bounds("2027-10-31T01:30:00Z"), ["2027-10-31T01:30:00", "2027-10-31T02:30:00"]);
    }

    #[test]
    fn a_link_to_the_next_page_never_leads_away_from_the_base_address() {
        let base: Url = "https://mirror.example/uk".parse().unwrap();
        let publishers = Publishers {
            are_on: true,
            find_a_tender_url: base.clone(),
            contracts_finder_url: base,
        };
        for link in ["https://elsewhere.example/api?cursor=abc", "/api?cursor=abc"] {
            let mut window = Window::new(Timestamp::UNIX_EPOCH, Timestamp::UNIX_EPOCH);
            window.next = Some(link.into());
            assert_eq!(
                publishers.address(Feed::FindATender, &window).as_str(),
                "https://mirror.example/uk/api/1.0/ocdsReleasePackages?cursor=abc"
            );
        }
    }

    #[test]
    fn a_pause_is_given_in_seconds_or_as_a_date_or_not_at_all() {
        let now = "2027-01-04T09:00:00Z".parse().unwrap();
        let seconds =
            |status, header| pause_asked(status, header, now).map(|pause| pause.num_seconds());
        assert_eq!(seconds(429, Some("90")), Some(90));
        assert_eq!(seconds(503, Some("Mon, 04 Jan 2027 09:10:00 GMT")), Some(600));
        assert_eq!(
            [seconds(429, Some("soon")), seconds(403, None), seconds(500, None)],
            [Some(120), Some(300), None]
        );
    }
}
