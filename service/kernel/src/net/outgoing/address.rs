//! Which addresses may be reached. The ranges follow IANA's two special-purpose registries.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use ipnet::{Ipv4Net, Ipv6Net};
use url::{Host, Url};

use super::PrivatePeers;

pub const NOT_A_WEB_ADDRESS: &str = "must be a web address that starts with https://";
pub const HAS_SIGN_IN: &str = "must not hold a user name or password";
pub const NOT_SECURE: &str =
    "must start with https://, unless the server runs with CARRYOVER_PRIVATE_PEERS=allow";
pub const NOT_PUBLIC: &str =
    "must be a public address, unless the server runs with CARRYOVER_PRIVATE_PEERS=allow";

/// Includes the few special ranges that are globally reachable, since none is a web server.
const SPECIAL_V4: [Ipv4Net; 18] = [
    v4([0, 0, 0, 0], 8),       // this network
    v4([10, 0, 0, 0], 8),      // private
    v4([100, 64, 0, 0], 10),   // carrier-grade NAT
    v4([127, 0, 0, 0], 8),     // loopback
    v4([169, 254, 0, 0], 16),  // link-local
    v4([172, 16, 0, 0], 12),   // private
    v4([192, 0, 0, 0], 24),    // protocol assignments
    v4([192, 0, 2, 0], 24),    // documentation
    v4([192, 31, 196, 0], 24), // AS112
    v4([192, 52, 193, 0], 24), // multicast tunnels
    v4([192, 88, 99, 0], 24),  // 6to4 relays
    v4([192, 168, 0, 0], 16),  // private
    v4([192, 175, 48, 0], 24), // AS112
    v4([198, 18, 0, 0], 15),   // benchmarking
    v4([198, 51, 100, 0], 24), // documentation
    v4([203, 0, 113, 0], 24),  // documentation
    v4([224, 0, 0, 0], 4),     // multicast
    v4([240, 0, 0, 0], 4),     // reserved, and broadcast
];

/// Loopback, unique-local, link-local, multicast and all unassigned space lie outside it.
const GLOBAL_UNICAST: Ipv6Net = v6([0x2000, 0, 0], 3);
const SPECIAL_V6: [Ipv6Net; 5] = [
    v6([0x2001, 0, 0], 23),         // protocol assignments, Teredo among them
    v6([0x2001, 0xdb8, 0], 32),     // documentation
    v6([0x2002, 0, 0], 16),         // 6to4
    v6([0x2620, 0x4f, 0x8000], 48), // AS112
    v6([0x3fff, 0, 0], 20),         // documentation
];
/// How a server with only IPv6 reaches IPv4 hosts, so it cannot be refused whole.
const NAT64: Ipv6Net = v6([0x64, 0xff9b, 0], 96);

/// Parsing has already brought octal, hexadecimal and other spellings of a host to one form.
pub fn check(url: &Url, private: PrivatePeers) -> Result<(), &'static str> {
    let ("http" | "https", Some(host)) = (url.scheme(), url.host()) else {
        return Err(NOT_A_WEB_ADDRESS);
    };
    if !url.username().is_empty() || url.password().is_some() {
        return Err(HAS_SIGN_IN);
    }
    match private {
        PrivatePeers::Deny if !may_be_public(host) => Err(NOT_PUBLIC),
        PrivatePeers::Deny if url.scheme() != "https" => Err(NOT_SECURE),
        PrivatePeers::Deny | PrivatePeers::Allow => Ok(()),
    }
}

/// Any name but `localhost` is left to the resolver.
fn may_be_public(host: Host<&str>) -> bool {
    match host {
        Host::Domain(name) => name.trim_end_matches('.').rsplit('.').next() != Some("localhost"),
        Host::Ipv4(address) => is_public(address.into()),
        Host::Ipv6(address) => is_public(address.into()),
    }
}

pub fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(address) => !SPECIAL_V4.iter().any(|range| range.contains(&address)),
        IpAddr::V6(address) if NAT64.contains(&address) => {
            let [.., a, b, c, d] = address.octets();
            is_public([a, b, c, d].into())
        }
        IpAddr::V6(address) => {
            GLOBAL_UNICAST.contains(&address)
                && !SPECIAL_V6.iter().any(|range| range.contains(&address))
        }
    }
}

const fn v4([a, b, c, d]: [u8; 4], prefix: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::new(a, b, c, d), prefix)
}

const fn v6([a, b, c]: [u16; 3], prefix: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(a, b, c, 0, 0, 0, 0, 0), prefix)
}

#[cfg(test)]
mod tests {
    use super::super::Outgoing;
    use super::*;

    /// `hosts` are set apart by white space. Nothing is looked up or sent.
    fn assert_under_deny(hosts: &str, expected: Option<&str>) {
        let outgoing = Outgoing::new(PrivatePeers::Deny).unwrap();
        for host in hosts.split_whitespace() {
            assert_eq!(outgoing.check(&format!("https://{host}/a")).err(), expected, "{host}");
        }
    }

    #[test]
    fn special_ipv4_ranges_are_refused_to_their_ends() {
        let hosts = "0.0.0.0 0.255.255.255 10.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255
            127.0.0.0 127.255.255.255 169.254.0.0 169.254.255.255 172.16.0.0 172.31.255.255
            192.0.0.0 192.0.0.255 192.0.2.255 192.31.196.255 192.52.193.0 192.88.99.0 192.168.0.0
            192.168.255.255 192.175.48.255 198.18.0.0 198.19.255.255 198.51.100.255 203.0.113.0
            224.0.0.0 239.255.255.255 240.0.0.0 255.255.255.255";
        assert_under_deny(hosts, Some(NOT_PUBLIC));
    }

    #[test]
    fn special_ipv6_ranges_are_refused() {
        let hosts = "[::] [::1] [100::1] [100:0:0:1::1] [2001::1] [2001:1ff:ffff::] [2001:db8::1]
            [2620:4f:8000::1] [3fff:fff::1] [5f00::1] [fc00::1] [fdff::1] [fe80::1] [fec0::1]
            [ff0e::1]";
        assert_under_deny(hosts, Some(NOT_PUBLIC));
    }

    #[test]
    fn a_private_ipv4_address_cannot_hide_inside_an_ipv6_one() {
        let hosts = "[::ffff:10.0.0.1] [::ffff:7f00:1] [::10.0.0.1] [::ffff:0:10.0.0.1]
            [64:ff9b::10.0.0.1] [64:ff9b:1::11.0.0.1] [2002:a00:1::] [2001:0:b00:1::f5ff:fffe]";
        assert_under_deny(hosts, Some(NOT_PUBLIC));
    }

    #[test]
    fn this_machine_is_refused_in_any_spelling() {
        let hosts = "localhost LOCALHOST:8443 localhost. a.localhost %6cocalhost ｌocalhost 127.1 0
            2130706433 0x7f000001 0177.0.0.1 127.0.0.1. 127。0。0。1 %31%32%37.0.0.1
            [0:0:0:0:0:0:0:1]";
        assert_under_deny(hosts, Some(NOT_PUBLIC));
    }

    #[test]
    fn names_and_the_neighbours_of_special_ranges_pass() {
        let hosts = "a.example a.example:8443 localhost.example notlocalhost 1.0.0.0 9.255.255.255
            11.0.0.0 100.63.255.255 100.128.0.0 126.255.255.255 128.0.0.0 169.253.255.255
            169.255.0.0 172.15.255.255 172.32.0.0 192.0.1.0 192.169.0.0 198.17.255.255 198.20.0.0
            223.255.255.255 [2001:200::1] [2001:db9::1] [2003::1] [::ffff:11.0.0.1]
            [64:ff9b::11.0.0.1]";
        assert_under_deny(hosts, None);
    }

    #[test]
    fn allow_admits_private_and_plain_addresses_and_nothing_else() {
        let [deny, allow] =
            [PrivatePeers::Deny, PrivatePeers::Allow].map(|mode| Outgoing::new(mode).unwrap());
        for (address, under_deny, under_allow) in [
            (" HTTPS://A.example/feed?key=1\n", None, None),
            ("http://a.example", Some(NOT_SECURE), None),
            ("http://localhost:8080", Some(NOT_PUBLIC), None),
            ("https://192.168.1.2", Some(NOT_PUBLIC), None),
            ("https://maya@a.example", Some(HAS_SIGN_IN), Some(HAS_SIGN_IN)),
            ("https://:word@a.example", Some(HAS_SIGN_IN), Some(HAS_SIGN_IN)),
            ("ftp://a.example", Some(NOT_A_WEB_ADDRESS), Some(NOT_A_WEB_ADDRESS)),
            ("file:///a.ics", Some(NOT_A_WEB_ADDRESS), Some(NOT_A_WEB_ADDRESS)),
            ("a.example", Some(NOT_A_WEB_ADDRESS), Some(NOT_A_WEB_ADDRESS)),
            ("", Some(NOT_A_WEB_ADDRESS), Some(NOT_A_WEB_ADDRESS)),
        ] {
            assert_eq!(deny.check(address).err(), under_deny, "{address}");
            assert_eq!(allow.check(address).err(), under_allow, "{address}");
        }
    }
}
