//! The allow-list: which hosts and ports, and which addresses a name may stand for.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use crate::Error;

const WEB_PORTS: [u16; 2] = [80, 443];

/// `HOST` or `HOST:PORT`. With no port it means 80 and 443. `*.example.com` means the names below that one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Destination {
    pub(crate) host: Host,
    pub(crate) port: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Host {
    Address(IpAddr),
    /// In lower case, with no final dot.
    Name(String),
    /// With its leading dot.
    Below(String),
}

impl FromStr for Destination {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let malformed =
            || Error::Invalid(format!("expected HOST or HOST:PORT, such as pypi.org, not {text:?}"));
        let (host, port) = match text.rsplit_once(':') {
            Some((host, port)) if host.ends_with(']') || !host.contains(':') => {
                (host, Some(port.parse().ok().filter(|&port| port > 0).ok_or_else(malformed)?))
            }
            _ => (text, None),
        };
        let name = |name: &str| {
            let name = name.strip_suffix('.').unwrap_or(name).to_ascii_lowercase();
            let is_label = |label: &str| {
                !label.is_empty()
                    && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
            };
            (name.len() < 254 && name.split('.').all(is_label)).then_some(name).ok_or_else(malformed)
        };
        let bare = host.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(host);
        let host = match (bare.parse::<IpAddr>(), host.strip_prefix("*.")) {
            (Ok(address), _) => Host::Address(address.to_canonical()),
            (_, Some(parent)) => Host::Below(format!(".{}", name(parent)?)),
            (_, None) => Host::Name(name(host)?),
        };
        Ok(Destination { host, port })
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.host {
            Host::Address(IpAddr::V6(address)) => write!(f, "[{address}]"),
            Host::Address(address) => write!(f, "{address}"),
            Host::Name(name) => f.write_str(name),
            Host::Below(parent) => write!(f, "*{parent}"),
        }?;
        self.port.map_or(Ok(()), |port| write!(f, ":{port}"))
    }
}

impl Destination {
    /// The narrowest usual entry that would allow this.
    pub(crate) fn of(host: Host, port: u16) -> Self {
        Destination { host, port: Some(port).filter(|port| !WEB_PORTS.contains(port)) }
    }

    pub(crate) fn admits(&self, host: &Host, port: u16) -> bool {
        let is_host = match (&self.host, host) {
            (Host::Below(parent), Host::Name(name)) => name.ends_with(parent),
            (_, Host::Below(_)) => false,
            (listed, asked) => listed == asked,
        };
        is_host && self.port.map_or(WEB_PORTS.contains(&port), |listed| listed == port)
    }
}

/// Whether an address is on the public internet, by IANA's registries of special-purpose addresses.
#[cfg(target_os = "linux")]
pub(crate) fn is_public(address: IpAddr) -> bool {
    // 168.63.129.16 is Azure's host. 2001::/23 and 2002::/16 hold tunnels that wrap an IPv4 address.
    const SPECIAL: &str = "0.0.0.0/8 10.0.0.0/8 100.64.0.0/10 127.0.0.0/8 168.63.129.16/32 169.254.0.0/16 \
        172.16.0.0/12 192.0.0.0/24 192.0.2.0/24 192.88.99.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 \
        203.0.113.0/24 224.0.0.0/3 ::/3 2001::/23 2001:db8::/32 2002::/16 3fff::/20 4000::/2 8000::/1";
    let address = match address.to_canonical() {
        // NAT64.
        IpAddr::V6(wide) if wide.segments()[..6] == [0x64, 0xff9b, 0, 0, 0, 0] => {
            IpAddr::V4((wide.to_bits() as u32).into())
        }
        other => other,
    };
    SPECIAL.split(' ').all(|range| range.parse::<ipnet::IpNet>().is_ok_and(|range| !range.contains(&address)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn admits(entry: &str, asked: &str) -> bool {
        let asked: Destination = asked.parse().unwrap();
        entry.parse::<Destination>().unwrap().admits(&asked.host, asked.port.unwrap())
    }

    #[test]
    fn an_entry_matches_host_and_port() {
        for (entry, asked) in [
            ("a.test", "A.Test.:443"),
            ("*.a.test", "x.y.a.test:80"),
            ("::1", "[::1]:80"),
            ("10.0.0.1:8", "[::ffff:10.0.0.1]:8"),
        ] {
            assert!(admits(entry, asked), "{entry} {asked}");
        }
        for asked in ["a.test:22", "xa.test:80", "x.a.test:80", "a.test.evil:80"] {
            assert!(!admits("a.test", asked), "{asked}");
        }
        for asked in ["a.test:80", "xa.test:80", "*.a.test:80"] {
            assert!(!admits("*.a.test", asked), "{asked}");
        }
        for entry in [
            "",
            "*",
            "https://a.test",
            "a.test/x",
            "a.test:0",
            "a.test:65536",
            "u@a.test",
            "a..test",
            "a\0.test",
        ] {
            assert!(entry.parse::<Destination>().is_err(), "{entry}");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn only_global_addresses_are_public() {
        let private = "0.0.0.0 127.8.8.8 10.1.1.1 172.31.0.1 192.168.0.1 169.254.169.254 100.100.100.200 224.0.0.1 \
            255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:127.0.0.1 fd00:ec2::254 fe80::1 ff02::1 64:ff9b::a00:1 2002:7f00:1::";
        private.split(' ').for_each(|address| assert!(!is_public(address.parse().unwrap()), "{address}"));
        let public = "1.1.1.1 172.32.0.1 ::ffff:8.8.8.8 2606:4700::1111 64:ff9b::808:808";
        public.split(' ').for_each(|address| assert!(is_public(address.parse().unwrap()), "{address}"));
    }
}
