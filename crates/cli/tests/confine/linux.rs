use std::fs::{self, File, Permissions};
use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::{env, hint, thread};

use tempfile::TempDir;

use crate::confine::{self, Needs, linux};

const NOBODY: u32 = 65534;
const CAP: u64 = 1 << 30;

pub fn main() {
    let args: Vec<String> = env::args().skip(1).collect();
    match args.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["probe", wall, port] => probe(wall, port.parse().unwrap()),
        ["without", call] => run_without(call.parse().unwrap()),
        ["idle"] => {}
        _ => run_tests(),
    }
}

fn run_tests() {
    let other_user = rustix::process::getuid().is_root().then_some(Some(NOBODY));
    for user in [None].into_iter().chain(other_user) {
        let fixture = Fixture::new(user);
        each_wall_denies_its_part(&fixture);
        the_command_answers_while_confined(&fixture);
        the_command_fails_closed(&fixture);
    }
    a_second_thread_is_refused();
    println!("confinement: ok");
}

/// A folder that any user can reach, with copies of both programs.
struct Fixture {
    folder: TempDir,
    user: Option<u32>,
}

impl Fixture {
    fn new(user: Option<u32>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = |name| folder.path().join(name);
        fs::copy(env::current_exe().unwrap(), path("test")).unwrap();
        fs::copy(env!("CARGO_BIN_EXE_noexec"), path("noexec")).unwrap();
        fs::write(path("secret"), "secret").unwrap();
        fs::write(path("requests"), "{\"code\": \"6 * 7\"}\n".repeat(100)).unwrap();
        for name in ["", "test", "noexec", "secret", "requests"] {
            fs::set_permissions(path(name), Permissions::from_mode(0o777)).unwrap();
        }
        Fixture { folder, user }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn run(&self, program: &str, args: &[&str]) -> Output {
        let mut command = Command::new(self.path(program));
        if let Some(user) = self.user {
            command.uid(user).gid(user);
        }
        command
            .args(args)
            .current_dir(&self.folder)
            .stdin(File::open(self.path("requests")).unwrap())
            .output()
            .unwrap()
    }
}

fn each_wall_denies_its_part(fixture: &Fixture) {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = listener.local_addr().unwrap().port().to_string();
    let possible = |wall| {
        let output = fixture.run("test", &["probe", wall, &port]);
        assert!(output.status.success(), "{wall}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    };
    assert_eq!(possible("all"), "");
    assert_eq!(possible("all-with-threads"), "thread");
    assert!(!fixture.path("written").exists());
    assert_eq!(possible("seccomp"), "allocate");
    // Whether Landlock alone stops a connection depends on the kernel's version.
    assert_eq!(possible("landlock").replace("connect ", ""), "inherited thread allocate");
    assert_eq!(possible("none"), "read write connect start inherited thread allocate");
}

/// Raises a wall, then prints what is still possible.
fn probe(wall: &str, port: u16) {
    let mut opened_before = File::open("secret").unwrap();
    let needs = Needs { input: None, threads: wall == "all-with-threads", address_space: CAP };
    match wall {
        "none" => {}
        "landlock" => linux::give_up_files().unwrap(),
        "seccomp" => linux::filter_system_calls(&needs).unwrap(),
        _ => assert_eq!(confine::confine(&needs), Ok(CAP)),
    }
    let attempts = [
        ("read", fs::read("secret").is_ok()),
        ("write", fs::write("written", "x").is_ok()),
        ("connect", TcpStream::connect((Ipv4Addr::LOCALHOST, port)).is_ok()),
        ("start", Command::new("./test").arg("idle").status().is_ok_and(|status| status.success())),
        ("inherited", opened_before.read(&mut [0]).is_ok()),
        ("thread", thread::Builder::new().spawn(|| ()).is_ok_and(|thread| thread.join().is_ok())),
        ("allocate", hint::black_box(&mut Vec::<u8>::new()).try_reserve(CAP as usize).is_ok()),
    ];
    for (name, _) in attempts.iter().filter(|(_, succeeded)| *succeeded) {
        print!("{name} ");
    }
    std::io::stdout().flush().unwrap();
}

fn the_command_answers_while_confined(fixture: &Fixture) {
    for args in [&["batch", "--confine"][..], &["batch", "--confine", "--jobs", "3", "requests"]] {
        let output = fixture.run("noexec", args);
        assert!(output.status.success(), "{output:?}");
        assert_eq!(String::from_utf8(output.stdout).unwrap().matches(r#""repr":"42""#).count(), 100);
    }
}

fn the_command_fails_closed(fixture: &Fixture) {
    for (call, part) in [(libc::SYS_landlock_create_ruleset, "Landlock"), (libc::SYS_seccomp, "seccomp")] {
        let output = fixture.run("test", &["without", &call.to_string()]);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{output:?}");
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(message.starts_with(&format!("error: cannot confine: {part}")), "{message}");
    }
}

/// Becomes the command, on what looks like a kernel that lacks one call.
fn run_without(call: i64) {
    linux::pretend_missing(call).unwrap();
    panic!("{}", Command::new("./noexec").args(["batch", "--confine"]).exec());
}

fn a_second_thread_is_refused() {
    let confine = || confine::confine(&Needs { input: None, threads: true, address_space: CAP });
    let refusal = thread::spawn(confine).join().unwrap().unwrap_err();
    assert!(refusal.contains("every thread"), "{refusal}");
}
