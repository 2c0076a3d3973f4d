//! What is out of reach.

use std::fs;
use std::net::TcpListener;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::{SocketAddr, UnixListener};

use noexec_jail::{Jail, Policy, Workspace};

use crate::{jail, jail_with, printed, python, shell};

fn open_folder() -> tempfile::TempDir {
    tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o777)).tempdir().unwrap()
}

jailed! {
    fn files_outside_cannot_be_read_or_written() {
        let (hidden, shown) = (open_folder(), open_folder());
        [&hidden, &shown].iter().for_each(|folder| fs::write(folder.path().join("f"), "text").unwrap());
        let jail = jail_with(|policy| policy.read.push(shown.path().into()));
        let (hidden, shown) = (hidden.path().display(), shown.path().display());
        assert_eq!(printed(shell(&jail, &format!("cat {shown}/f; ! cat {hidden}/f /proc/1/root{hidden}/f /etc/shadow"))), "text");
        for path in [&format!("{shown}/g"), "/g", "/usr/g", "/etc/passwd", "/dev/g", "/run/noexec/script.sh"] {
            assert_ne!(shell(&jail, &format!("echo >> {path}")).exit_code, 0, "{path}");
        }
        printed(shell(&jail, "touch /tmp/a /dev/shm/a a"));
        printed(shell(&jail, "test -e a && test ! -e /tmp/a"));
        assert_ne!(fs::metadata(jail.workspace().path().join("a")).unwrap().uid(), 0);
    }

    fn the_callers_environment_and_descriptors_stay_behind() {
        let inheritable = fs::File::open("/proc/self/status").unwrap();
        rustix::io::fcntl_setfd(&inheritable, rustix::io::FdFlags::empty()).unwrap();
        let seen = printed(shell(&jail(), "env; cat /proc/*/environ /proc/*/cmdline; ls -l /proc/[0-9]*/fd; true"));
        let ours = std::env::vars().map(|(name, _)| name).filter(|name| name.starts_with("CARGO") || name.starts_with("NOEXEC"));
        assert!(ours.chain(["/status".into()]).all(|name| !seen.contains(&name)), "{seen}");
        assert_eq!(printed(python(&jail(), "import os; print(sorted(os.listdir('/proc/self/fd')))")), "['0', '1', '2', '3']\n");
    }

    fn the_callers_sockets_cannot_be_reached() {
        let (folder, name) = (open_folder(), format!("noexec-test-{}", std::process::id()));
        let _named = UnixListener::bind(folder.path().join("s")).unwrap();
        let _abstract = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let code = format!(
            "from socket import *
print([socket(kind).connect_ex(to) != 0 for kind, to in [(AF_UNIX, {:?}), (AF_UNIX, '\\0{name}'), (AF_INET, ('127.0.0.1', {}))]])",
            folder.path().join("s"),
            listener.local_addr().unwrap().port()
        );
        assert_eq!(printed(python(&jail(), &code)), "[True, True, True]\n");
    }

    fn it_has_no_privilege_and_no_unseen_memory() {
        let status = printed(shell(&jail(), "grep -E '^(CapEff|CapBnd|NoNewPrivs|Seccomp):' /proc/self/status; ! unshare -U true"));
        assert_eq!(status.split_whitespace().skip(1).step_by(2).collect::<Vec<_>>(), ["0000000000000000", "0000000000000000", "1", "2"]);
        for attempt in ["os.memfd_create('a')", "mmap.mmap(-1, 4096)", "socket.socket(socket.AF_VSOCK)", "mmap.mmap(os.open('/dev/zero', os.O_RDWR), 0)"] {
            assert_eq!(python(&jail(), &format!("import mmap, os, socket; {attempt}")).exit_code, 1, "{attempt}");
        }
    }

    fn a_policy_that_would_not_hold_is_refused() {
        let folder = open_folder();
        std::os::unix::fs::symlink("/usr", folder.path().join("link")).unwrap();
        for path in ["/".into(), "/proc/1".into(), "/absent".into(), folder.path().join("link"), folder.path().join("link/bin")] {
            let mut policy = Policy::default();
            policy.read.push(path);
            assert!(Jail::new(Workspace::open(folder.path()).unwrap(), policy).is_err());
        }
        assert!(["/", "/tmp", "/usr/lib"].iter().all(|path| Workspace::open(path.as_ref()).is_err()));
    }
}
