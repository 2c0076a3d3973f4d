//! Bubblewrap's command line. Its options go through a descriptor, so that no path or variable shows in `ps`.
//!
//! Each option has a fixed number of values and the job comes after `--`, so no text can be taken for an option.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::path::Path;

use rustix::fs::{MemfdFlags, memfd_create};
use rustix::io::fcntl_dupfd_cloexec;

use super::filter;
use crate::job::Program;
use crate::view::Item;
use crate::{Error, Jail, proxy};

/// Bubblewrap's own init, and the shell of [`STARTER`].
pub const OWN_PROCESSES: u64 = 2;
/// The kernel allows these beyond the cap, so that the cap is still seen to be passed when the one that it refused has ended.
const SPARE_PROCESSES: u64 = 2;
/// The descriptor on which [`STARTER`] talks to the host.
pub const CHANNEL: i32 = 3;
/// `$0` is the cap on processes, which bubblewrap could not start under. dash calls it `-p`.
const STARTER: &str = r#"{ ulimit -u "$0" || ulimit -p "$0"; } 2>/dev/null && echo >&3 && read -r _ <&3 || exit
(exec "$@" 3>&-)
echo $? >&3; read -r _ <&3"#;
/// Inside the jail, whoever runs it.
const USER_ID: &str = "1000";
const ISOLATION: &str = "--unshare-all --unshare-user --disable-userns --cap-drop ALL --die-with-parent --new-session \
                         --clearenv --hostname jail --proc /proc --dev /dev";
const FILES: [(&str, &str); 3] = [
    ("/etc/passwd", "user:x:1000:1000::/tmp:/bin/sh\n"),
    ("/etc/group", "user:x:1000:\n"),
    ("/etc/hosts", "127.0.0.1 localhost jail\n::1 localhost\n"),
];

#[derive(Default)]
pub struct Arguments {
    pub words: Vec<OsString>,
    /// What bubblewrap must inherit.
    pub descriptors: Vec<OwnedFd>,
    options: Vec<u8>,
}

impl Arguments {
    /// Bubblewrap writes the id of the jail's first process to `info`.
    pub fn new(jail: &Jail, program: &Program<'_>, info: impl AsFd) -> Result<Arguments, Error> {
        let mut arguments = Arguments::default();
        arguments.add(ISOLATION.split_whitespace().chain(["--uid", USER_ID, "--gid", USER_ID]));
        let info = arguments.pass(info)?;
        arguments.add(["--info-fd", &info]);
        for program in filter::programs()? {
            let program = arguments.pass_bytes(program)?;
            arguments.add(["--add-seccomp-fd", &program]);
        }
        arguments.add_files(jail)?;
        arguments.add_environment(jail);
        let job = arguments.add_job(jail, program)?;
        // A writable `/proc` would let a program write to the memory of bubblewrap's init, which has no caps.
        arguments.add([
            "--remount-ro",
            "/proc",
            "--remount-ro",
            "/dev",
            "--remount-ro",
            "/",
            "--chdir",
            jail.view.home,
        ]);
        let options = std::mem::take(&mut arguments.options);
        let (options, processes) =
            (arguments.pass_bytes(&options)?, jail.policy.caps.processes + OWN_PROCESSES + SPARE_PROCESSES);
        let starter =
            ["--args", &options, "--", "/bin/sh", "-c", STARTER, &processes.to_string()].map(OsString::from);
        arguments.words = starter.into_iter().chain(job).collect();
        Ok(arguments)
    }

    fn add_files(&mut self, jail: &Jail) -> io::Result<()> {
        let size = jail.policy.caps.scratch_bytes().to_string();
        ["/tmp", "/dev/shm"].iter().for_each(|path| self.add(["--size", &size, "--tmpfs", path]));
        // It reads the same, and cannot be mapped: that would be shared memory that no gauge sees.
        self.add(["--dev-bind", "/dev/full", "/dev/zero"]);
        for (path, item) in &jail.view.items {
            match item {
                Item::Readable(source) => self.add([Path::new("--ro-bind"), source, path]),
                Item::Link(target) => self.add([Path::new("--symlink"), target, path]),
            }
        }
        self.add([Path::new("--bind"), jail.workspace.path(), Path::new(jail.view.home)]);
        let mut files = FILES.into_iter().filter(|(path, _)| !jail.view.items.contains_key(Path::new(path)));
        files.try_for_each(|(path, text)| self.add_file(path, text))
    }

    fn add_environment(&mut self, jail: &Jail) {
        if !jail.policy.allow.is_empty() {
            let url = format!("http://127.0.0.1:{}", proxy::PORT);
            for name in ["HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"] {
                self.add(["--setenv", name, &url]);
            }
        }
        jail.view.env.iter().for_each(|(name, value)| self.add([OsStr::new("--setenv"), name, value]));
    }

    /// A script is a file, so it has no limit of size, and `multiprocessing` can read it again.
    fn add_job(&mut self, jail: &Jail, program: &Program<'_>) -> Result<Vec<OsString>, Error> {
        let (interpreter, path, text) = match *program {
            Program::Command([]) => return Err(Error::Invalid("there is no command to run".into())),
            Program::Command(words) => return Ok(words.into()),
            Program::Python(code) => {
                let none = || Error::Invalid("the jail has no Python; give it the path of one".into());
                (jail.view.python.as_deref().ok_or_else(none)?, "/run/noexec/script.py", code)
            }
            Program::Shell(script) => {
                let bash = Some(Path::new("/bin/bash")).filter(|bash| bash.exists());
                (bash.unwrap_or(Path::new("/bin/sh")), "/run/noexec/script.sh", script)
            }
        };
        self.add_file(path, text)?;
        Ok(vec![interpreter.into(), path.into()])
    }

    fn add_file(&mut self, path: &str, text: &str) -> io::Result<()> {
        self.pass_bytes(text.as_bytes()).map(|contents| self.add(["--file", &contents, path]))
    }

    /// No word holds a NUL: the policy and the file system see to that.
    fn add(&mut self, words: impl IntoIterator<Item = impl AsRef<OsStr>>) {
        for word in words {
            self.options.extend(word.as_ref().as_encoded_bytes().iter().chain(&[0]));
        }
    }

    fn pass_bytes(&mut self, bytes: &[u8]) -> io::Result<String> {
        let mut file = File::from(memfd_create("noexec", MemfdFlags::CLOEXEC)?);
        file.write_all(bytes)?;
        file.rewind()?;
        self.pass(file)
    }

    fn pass(&mut self, descriptor: impl AsFd) -> io::Result<String> {
        let copy = fcntl_dupfd_cloexec(descriptor, CHANNEL + 1)?;
        let number = copy.as_raw_fd().to_string();
        self.descriptors.push(copy);
        Ok(number)
    }
}
