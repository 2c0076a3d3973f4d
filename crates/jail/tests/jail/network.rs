//! The proxy, between a jail and listeners on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use crate::{jail_with, printed, python};

/// Answers each request with its own head, and gives the port.
fn serve() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let head: Vec<_> = BufReader::new(&client)
                .lines()
                .map_while(Result::ok)
                .take_while(|line| !line.is_empty())
                .collect();
            _ = write!(client, "HTTP/1.0 200 OK\r\n\r\n{}", head.join("|"));
        }
    });
    port
}

const CLIENT: &str = "
import http.client, os, socket, urllib.error, urllib.parse, urllib.request
proxy = urllib.parse.urlsplit(os.environ['HTTPS_PROXY'])
def get(url, **headers):
    try:
        return urllib.request.urlopen(urllib.request.Request(url, headers=headers)).read().decode()
    except urllib.error.HTTPError as error:
        return error.code
def tunnel(host, port):
    connection = http.client.HTTPConnection(proxy.hostname, proxy.port)
    connection.set_tunnel(host, port)
    try:
        connection.request('GET', '/inner')
    except OSError as error:
        return '403' in str(error) and 403
    return connection.getresponse().read().decode().split('|')[0]
";

jailed! {
    fn only_what_is_allowed_is_reached() {
        let (open, shut) = (serve(), serve());
        let jail = jail_with(|policy| policy.allow.push(format!("127.0.0.1:{open}").parse().unwrap()));
        let code = format!(
            "{CLIENT}
print(get('http://127.0.0.1:{open}/a?b', Host='other.invalid').split('|')[:2], tunnel('127.0.0.1', {open}))
print(get('http://127.0.0.1:{shut}/'), tunnel('127.0.0.1', {shut}), get('http://a.invalid/'))
print(socket.socket().connect_ex(('127.0.0.1', {open})) != 0, get('http://127.0.0.1:{open}/', Big='x' * 40000))"
        );
        let report = python(&jail, &code);
        assert_eq!(report.denied, [format!("127.0.0.1:{shut}"), "a.invalid".into()]);
        let expected = format!("['GET /a?b HTTP/1.1', 'Host: 127.0.0.1:{open}'] GET /inner HTTP/1.1\n403 403 403\nTrue 431\n");
        assert_eq!(printed(report), expected);
    }

    fn a_name_may_stand_for_a_private_address_only_if_that_is_listed_too() {
        let port = serve();
        let code = format!("{CLIENT}print(tunnel('localhost', {port}))");
        for (hosts, expected) in [(&["localhost"][..], "403\n"), (&["localhost", "127.0.0.1"], "GET /inner HTTP/1.1\n")] {
            let jail = jail_with(|policy| policy.allow = hosts.iter().map(|host| format!("{host}:{port}").parse().unwrap()).collect());
            assert_eq!(printed(python(&jail, &code)), expected);
        }
    }

    fn idle_connections_do_not_hold_up_the_end() {
        let jail = jail_with(|policy| policy.allow.push("a.invalid".parse().unwrap()));
        let code = format!("{CLIENT}print(len([socket.create_connection((proxy.hostname, proxy.port)) for _ in range(100)]))");
        assert_eq!(printed(python(&jail, &code)), "100\n");
    }
}
