//! The HTTP proxy that is a jail's only way out. It runs in the host, on a listener of the jail's own loopback.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::allow::{Destination, Host, is_public};

pub const PORT: u16 = 3128;
const MAX_HEAD_BYTES: usize = 32 << 10;
const MAX_HEADERS: usize = 128;
const MAX_CONNECTIONS: usize = 64;
const MAX_DENIED: usize = 100;
const MAX_IDLE: Duration = Duration::from_secs(60);
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Headers that are for the proxy, or that it writes itself.
const DROPPED: [&str; 6] =
    ["connection", "host", "keep-alive", "proxy-authorization", "proxy-connection", "upgrade"];

/// Dropping it ends every connection.
pub struct Proxy {
    shared: Arc<Shared>,
    acceptor: Option<JoinHandle<()>>,
}

struct Shared {
    listener: TcpListener,
    allow: Vec<Destination>,
    connections: AtomicUsize,
    denied: Mutex<Vec<String>>,
    /// `None` once the proxy has stopped.
    sockets: Mutex<Option<Vec<Weak<TcpStream>>>>,
}

/// The status line and the text of an answer that the proxy gives itself.
type Refusal = (&'static str, String);

impl Proxy {
    pub fn start(listener: TcpListener, allow: Vec<Destination>) -> io::Result<Proxy> {
        let (connections, denied) = Default::default();
        let shared =
            Arc::new(Shared { listener, allow, connections, denied, sockets: Mutex::new(Some(Vec::new())) });
        let theirs = Arc::clone(&shared);
        Ok(Proxy { shared, acceptor: Some(thread::Builder::new().spawn(move || theirs.accept_all())?) })
    }

    pub fn denied(&self) -> Vec<String> {
        lock(&self.shared.denied).clone()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let sockets = lock(&self.shared.sockets).take().unwrap_or_default();
        sockets.iter().filter_map(Weak::upgrade).for_each(|socket| _ = socket.shutdown(Shutdown::Both));
        _ = rustix::net::shutdown(&self.shared.listener, rustix::net::Shutdown::Both);
        _ = self.acceptor.take().map(JoinHandle::join);
    }
}

impl Shared {
    fn accept_all(self: Arc<Self>) {
        while lock(&self.sockets).is_some() {
            // Those beyond the cap wait in the listener's backlog.
            let has_room = self.connections.load(Ordering::Relaxed) < MAX_CONNECTIONS;
            let Some(Ok((client, _))) = has_room.then(|| self.listener.accept()) else {
                thread::sleep(Duration::from_millis(1));
                continue;
            };
            self.connections.fetch_add(1, Ordering::Relaxed);
            let shared = Arc::clone(&self);
            let serve = move || {
                _ = shared.serve(client);
                shared.connections.fetch_sub(1, Ordering::Relaxed);
            };
            if thread::Builder::new().spawn(serve).is_err() {
                self.connections.fetch_sub(1, Ordering::Relaxed);
            }
        }
    }

    fn track(&self, socket: TcpStream) -> io::Result<Arc<TcpStream>> {
        socket.set_read_timeout(Some(MAX_IDLE))?;
        socket.set_write_timeout(Some(MAX_IDLE))?;
        socket.set_nodelay(true)?;
        let (socket, mut sockets) = (Arc::new(socket), lock(&self.sockets));
        let sockets = sockets.as_mut().ok_or(ErrorKind::ConnectionAborted)?;
        sockets.retain(|known| known.strong_count() > 0);
        sockets.push(Arc::downgrade(&socket));
        Ok(socket)
    }

    fn serve(&self, client: TcpStream) -> io::Result<()> {
        let client = self.track(client)?;
        match read_request(&client).and_then(|request| Ok((self.dial(&request.host, request.port)?, request)))
        {
            Ok((server, request)) => {
                let server = self.track(server)?;
                if request.is_tunnel {
                    (&*client).write_all(b"HTTP/1.1 200 Connection established\r\n\r\n")?;
                }
                (&*server).write_all(&request.forwarded)?;
                let last_use = Mutex::new(Instant::now());
                thread::scope(|scope| {
                    thread::Builder::new().spawn_scoped(scope, || relay(&client, &server, &last_use))?;
                    relay(&server, &client, &last_use);
                    Ok(())
                })
            }
            Err((status, text)) => {
                let head =
                    format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}", text.len() + 1);
                (&*client).write_all(format!("{head}\r\n\r\n{text}\n").as_bytes())?;
                // Closing with a body unread would reset the connection before the client has read why.
                client.shutdown(Shutdown::Write)?;
                io::copy(&mut (&*client).take(1 << 20), &mut io::sink()).map(drop)
            }
        }
    }

    /// Looks a name up once, and only if it is allowed. It then dials an address that it has checked.
    fn dial(&self, host: &Host, port: u16) -> Result<TcpStream, Refusal> {
        let is_listed = |host: &Host| self.allow.iter().any(|entry| entry.admits(host, port));
        let unreachable = |error: io::Error| ("502 Bad Gateway", error.to_string());
        let mut addresses: Vec<SocketAddr> = match host {
            Host::Address(address) if is_listed(host) => vec![(*address, port).into()],
            Host::Name(name) if is_listed(host) => {
                (name.as_str(), port).to_socket_addrs().map_err(unreachable)?.collect()
            }
            _ => return Err(self.deny(host, port, "is not on the jail's allow-list")),
        };
        addresses
            .retain(|found| is_public(found.ip()) || is_listed(&Host::Address(found.ip().to_canonical())));
        let mut failure = None;
        for address in addresses.iter().take_while(|_| lock(&self.sockets).is_some()) {
            match TcpStream::connect_timeout(address, CONNECT_TIMEOUT) {
                Ok(server) => return Ok(server),
                Err(error) => failure = Some(unreachable(error)),
            }
        }
        Err(failure.unwrap_or_else(|| {
            self.deny(host, port, "has only private addresses, and the allow-list has none of them")
        }))
    }

    fn deny(&self, host: &Host, port: u16, why: &str) -> Refusal {
        let (entry, mut denied) = (Destination::of(host.clone(), port).to_string(), lock(&self.denied));
        let refusal = ("403 Forbidden", format!("{entry} {why}"));
        if denied.len() < MAX_DENIED && !denied.contains(&entry) {
            denied.push(entry);
        }
        refusal
    }
}

struct Forwarding {
    host: Host,
    port: u16,
    is_tunnel: bool,
    /// What the server gets first.
    forwarded: Vec<u8>,
}

fn read_request(mut client: &TcpStream) -> Result<Forwarding, Refusal> {
    let (mut bytes, mut filled) = (vec![0; MAX_HEAD_BYTES], 0);
    let bad = |why: &str| ("400 Bad Request", format!("the jail's proxy cannot read the request: {why}"));
    while filled < bytes.len() {
        filled += client
            .read(&mut bytes[filled..])
            .ok()
            .filter(|&count| count > 0)
            .ok_or_else(|| bad("it is cut short"))?;
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut head = httparse::Request::new(&mut headers);
        if let httparse::Status::Complete(end) =
            head.parse(&bytes[..filled]).map_err(|error| bad(&error.to_string()))?
        {
            return rewrite(&head, &bytes[end..filled])
                .ok_or_else(|| bad("expected CONNECT HOST:PORT, or an http:// URL"));
        }
    }
    Err((
        "431 Request Header Fields Too Large",
        format!("the jail's proxy takes {MAX_HEAD_BYTES} bytes of headers"),
    ))
}

fn rewrite(head: &httparse::Request<'_, '_>, body: &[u8]) -> Option<Forwarding> {
    let (method, target) = (head.method?, head.path?);
    if method == "CONNECT" {
        let Destination { host, port } = target.parse().ok()?;
        return Some(Forwarding { host, port: port?, is_tunnel: true, forwarded: body.into() });
    }
    let rest = target.strip_prefix("http://")?;
    let (authority, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
    let Destination { host, port } = authority.parse().ok()?;
    let (slash, version) = (if path.starts_with('/') { "" } else { "/" }, head.version?);
    let mut forwarded =
        format!("{method} {slash}{path} HTTP/1.{version}\r\nHost: {authority}\r\nConnection: close\r\n")
            .into_bytes();
    for header in head
        .headers
        .iter()
        .filter(|header| !DROPPED.iter().any(|name| header.name.eq_ignore_ascii_case(name)))
    {
        forwarded.extend([header.name.as_bytes(), b": ", header.value, b"\r\n"].concat());
    }
    forwarded.extend([b"\r\n", body].concat());
    Some(Forwarding { host, port: port.unwrap_or(80), is_tunnel: false, forwarded })
}

/// Copies one way. A connection is idle only when both ways are.
fn relay(mut from: &TcpStream, mut to: &TcpStream, last_use: &Mutex<Instant>) {
    let mut chunk = [0; 16 << 10];
    loop {
        match from.read(&mut chunk).map_err(|error| error.kind()) {
            Ok(0) => return drop(to.shutdown(Shutdown::Write)),
            Ok(count) if to.write_all(&chunk[..count]).is_ok() => *lock(last_use) = Instant::now(),
            Err(ErrorKind::WouldBlock | ErrorKind::Interrupted) if lock(last_use).elapsed() < MAX_IDLE => {}
            _ => return [from, to].iter().for_each(|socket| _ = socket.shutdown(Shutdown::Both)),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
