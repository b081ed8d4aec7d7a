//! Where a request came from, for limits on strangers.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;

use crate::context::App;
use crate::settings::AddressRange;

/// An IPv4 address, or the /64 of an IPv6 one: a single home has all of that.
pub struct Network(pub String);

impl Network {
    pub fn of(app: &App, parts: &Parts) -> Self {
        let peer = parts.extensions.get::<ConnectInfo<SocketAddr>>();
        let lines = parts.headers.get_all("x-forwarded-for").iter();
        let hops = lines.flat_map(|line| line.to_str().unwrap_or_default().split(','));
        Self(match peer.map(|peer| client(peer.ip(), hops, &app.settings.trusted_proxies)) {
            Some(IpAddr::V4(address)) => address.to_string(),
            Some(IpAddr::V6(address)) => Ipv6Addr::from(address.to_bits() >> 64 << 64).to_string(),
            None => String::new(),
        })
    }
}

impl FromRequestParts<App> for Network {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        Ok(Self::of(app, parts))
    }
}

/// The nearest hop that is no trusted proxy. Anything before it is the client's own claim.
fn client<'a>(
    peer: IpAddr,
    hops: impl DoubleEndedIterator<Item = &'a str>,
    proxies: &[AddressRange],
) -> IpAddr {
    let read = |hop: &str| hop.parse().or_else(|_| hop.parse().map(|with: SocketAddr| with.ip()));
    let mut client = peer.to_canonical();
    for hop in hops.rev().map_while(|hop| read(hop.trim()).ok()) {
        if !proxies.iter().any(|range| range.0.contains(&client)) {
            break;
        }
        client = hop.to_canonical();
    }
    client
}
