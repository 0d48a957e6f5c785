//! The check at connection time. The client connects to exactly the addresses that pass here, so
//! a name cannot give one answer to the check and another to the connection.

use std::error::Error;
use std::fmt;
use std::net::SocketAddr;

use reqwest::dns::{Addrs, Name, Resolve, Resolving};

use super::address::is_public;

pub struct PublicOnly;

#[derive(Debug)]
pub struct NoPublicAddress;

impl Resolve for PublicOnly {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            // The client puts the URL's port in place of 0.
            let found = tokio::net::lookup_host((name.as_str(), 0)).await?;
            Ok(keep_public(found)?)
        })
    }
}

fn keep_public(found: impl Iterator<Item = SocketAddr>) -> Result<Addrs, NoPublicAddress> {
    let public: Vec<_> = found.filter(|address| is_public(address.ip())).collect();
    if public.is_empty() { Err(NoPublicAddress) } else { Ok(Box::new(public.into_iter())) }
}

impl fmt::Display for NoPublicAddress {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the name has no public address")
    }
}

impl Error for NoPublicAddress {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_both_kinds_of_address_keeps_only_the_public_ones() {
        let found = ["10.0.0.1:0", "11.0.0.1:0", "[::1]:0"].map(|text| text.parse().unwrap());
        let kept: Vec<_> = keep_public(found.into_iter()).unwrap().collect();
        assert_eq!(kept, [found[1]]);
    }
}
