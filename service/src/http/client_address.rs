//! Where a request really comes from.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

use actix_web::HttpRequest;
use ipnet::IpNet;

/// The proxies whose `X-Forwarded-For` is believed.
#[derive(Clone, Debug, Default)]
pub struct TrustedProxies(Vec<IpNet>);

impl std::str::FromStr for TrustedProxies {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let range = |text: &str| {
            let range = text.parse().or_else(|_| text.parse::<IpAddr>().map(IpNet::from));
            range.map_err(|_| format!("{text} is not an address, or a range such as 10.0.0.0/8"))
        };
        list.split([',', ' '])
            .filter(|text| !text.is_empty())
            .map(range)
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl TrustedProxies {
    /// For counting a caller's requests. One IPv6 subscriber has a whole /64.
    pub fn client_of(&self, request: &HttpRequest) -> IpAddr {
        let peer = request.peer_addr().map_or(Ipv4Addr::UNSPECIFIED.into(), |peer| peer.ip());
        // As bytes, or a client could spoil the proxy's own entry by sending what is not text.
        let lines = request.headers().get_all("x-forwarded-for");
        match self.behind(peer, lines.flat_map(|line| line.as_bytes().split(|byte| *byte == b',')))
        {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        }
    }

    /// Each proxy appends whom it heard from. Whatever stands before that is the client's own word.
    fn behind<'a>(&self, peer: IpAddr, hops: impl DoubleEndedIterator<Item = &'a [u8]>) -> IpAddr {
        let mut earlier = hops.rev().map_while(address_in);
        let mut client = peer.to_canonical();
        while self.0.iter().any(|range| range.contains(&client))
            && let Some(hop) = earlier.next()
        {
            client = hop.to_canonical();
        }
        client
    }
}

/// Some load balancers add the port.
fn address_in(hop: &[u8]) -> Option<IpAddr> {
    let hop = std::str::from_utf8(hop).ok()?.trim();
    hop.parse().or_else(|_| hop.parse().map(|socket: SocketAddr| socket.ip())).ok()
}

#[cfg(test)]
mod tests {
    use actix_web::test::TestRequest;

    use super::*;

    #[test]
    fn only_a_trusted_proxy_is_believed_and_only_about_whom_it_heard_from() {
        let proxies: TrustedProxies = "10.0.0.0/8, 2001:db8::1".parse().unwrap();
        for (peer, forwarded, expected) in [
            ("192.0.2.1:1", &b"198.51.100.7"[..], "192.0.2.1"),
            ("10.0.0.1:1", b"203.0.113.9, 198.51.100.7", "198.51.100.7"),
            ("10.0.0.1:1", b"\xff, 198.51.100.7:443, 10.0.0.2", "198.51.100.7"),
            ("10.0.0.1:1", b"198.51.100.7, unknown", "10.0.0.1"),
            ("[::ffff:10.0.0.1]:1", b"2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
        ] {
            let request = TestRequest::default().peer_addr(peer.parse().unwrap());
            let request = request.insert_header(("x-forwarded-for", forwarded)).to_http_request();
            assert_eq!(proxies.client_of(&request).to_string(), expected);
        }
        assert!("10.0.0.0/33".parse::<TrustedProxies>().is_err());
    }
}
