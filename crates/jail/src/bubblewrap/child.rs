//! What happens between `fork` and `exec`. It is the crate's only `unsafe` code.
//!
//! Another thread may have held any lock at the fork, so all of this is bare system calls, and none allocates.

#![allow(unsafe_code)]

use std::ffi::CString;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::{Ipv4Addr, SocketAddrV4, TcpListener};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::fs::{CWD, Mode, OFlags, mkdir, open};
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::mount::{MountFlags, MountPropagationFlags, MoveMountFlags, mount, mount_change, move_mount};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage,
};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit, umask};
use rustix::thread::{self, ThreadNameSpaceType, UnshareFlags};

use super::account::{Account, Step};
use super::arguments::CHANNEL;
use crate::proxy;

const MAX_OPEN_FILES: u64 = 1024;

/// How bubblewrap's process is set up.
pub struct Preparation {
    pub way_in: Vec<(CString, Step)>,
    pub account: Option<Account>,
    pub largest_file: u64,
    pub inherited: Vec<OwnedFd>,
    /// It becomes descriptor [`CHANNEL`], and must be another now.
    pub channel: OwnedFd,
}

impl Preparation {
    pub fn add_to(self, command: &mut Command) {
        // SAFETY: `apply` only makes system calls.
        unsafe { command.pre_exec(move || self.apply()) };
    }

    fn apply(&self) -> io::Result<()> {
        umask(Mode::from_raw_mode(0o022));
        // If the machine runs out of memory, the kernel is to end the jail and not its host.
        _ = open(c"/proc/self/oom_score_adj", OFlags::WRONLY, Mode::empty())
            .and_then(|file| rustix::io::write(file, b"1000"));
        if !self.way_in.is_empty() {
            self.make_way()?;
        }
        if let Some(Account { user, group }) = self.account {
            thread::set_thread_groups(&[])?;
            thread::set_thread_res_gid(group, group, group)?;
            thread::set_thread_res_uid(user, user, user)?;
        }
        for (resource, most) in
            [(Resource::Core, 0), (Resource::Fsize, self.largest_file), (Resource::Nofile, MAX_OPEN_FILES)]
        {
            let most = Some(getrlimit(resource).maximum.map_or(most, |inherited| inherited.min(most)));
            setrlimit(resource, Rlimit { current: most, maximum: most })?;
        }
        // SAFETY: these take no pointers, and no descriptor that they change is used again before `exec`.
        let has_failed = unsafe {
            libc::signal(libc::SIGCHLD, libc::SIG_DFL) == libc::SIG_ERR
                // Bubblewrap would hand the jail whatever the host left inheritable.
                || libc::syscall(libc::SYS_close_range, CHANNEL, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) < 0
                || libc::dup2(self.channel.as_raw_fd(), CHANNEL) < 0
        };
        if has_failed {
            return Err(io::Error::last_os_error());
        }
        Ok(self.inherited.iter().try_for_each(|descriptor| fcntl_setfd(descriptor, FdFlags::empty()))?)
    }

    fn make_way(&self) -> io::Result<()> {
        // SAFETY: the table of descriptors stays as it is.
        unsafe { thread::unshare_unsafe(UnshareFlags::NEWNS) }?;
        mount_change(c"/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
        for (path, step) in &self.way_in {
            // Where the path exists, this fails and does no harm. Any other failure shows in the mount.
            let mode = Mode::from_raw_mode(0o755);
            match step {
                Step::Attach(_, false) => drop(open(path.as_c_str(), OFlags::CREATE | OFlags::EXCL, mode)),
                _ => drop(mkdir(path.as_c_str(), mode)),
            }
            match step {
                Step::Pass => {}
                Step::Cover => mount(c"tmpfs", path.as_c_str(), c"tmpfs", MountFlags::empty(), c"mode=755")?,
                Step::Attach(copy, _) => {
                    move_mount(copy, c"", CWD, path.as_c_str(), MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?;
                    // A copy is a peer of the host's mount, where a cover inside it must not show.
                    mount_change(
                        path.as_c_str(),
                        MountPropagationFlags::PRIVATE | MountPropagationFlags::REC,
                    )?;
                }
            }
        }
        Ok(())
    }
}

/// A listener on the loopback of the jail that `init` is in. Only a process with one thread can enter to make it.
pub fn listen_inside(init: &OwnedFd) -> io::Result<TcpListener> {
    let ((ours, theirs), init) = (UnixStream::pair()?, init.try_clone()?);
    let send = move || {
        thread::move_into_thread_name_spaces(
            init.as_fd(),
            ThreadNameSpaceType::USER | ThreadNameSpaceType::NETWORK,
        )?;
        let listener = net::socket(net::AddressFamily::INET, net::SocketType::STREAM, None)?;
        net::bind(&listener, &SocketAddrV4::new(Ipv4Addr::LOCALHOST, proxy::PORT))?;
        net::listen(&listener, 128)?;
        let (mut space, sent) =
            ([MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))], [listener.as_fd()]);
        let mut control = SendAncillaryBuffer::new(&mut space);
        control.push(SendAncillaryMessage::ScmRights(&sent));
        net::sendmsg(&theirs, &[IoSlice::new(&[0])], &mut control, net::SendFlags::empty())?;
        // An error is how a child ends without running anything.
        Err(Errno::CANCELED.into())
    };
    // SAFETY: `send` only makes system calls.
    let ended = unsafe { Command::new("/").pre_exec(send).spawn() };
    if let Some(error) = ended.err().filter(|error| error.raw_os_error() != Some(libc::ECANCELED)) {
        return Err(error);
    }
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let flags = net::RecvFlags::CMSG_CLOEXEC | net::RecvFlags::DONTWAIT;
    net::recvmsg(&ours, &mut [IoSliceMut::new(&mut [0])], &mut control, flags)?;
    let listener = control.drain().find_map(|message| {
        if let RecvAncillaryMessage::ScmRights(mut sent) = message { sent.next() } else { None }
    });
    listener.map(TcpListener::from).ok_or_else(|| io::Error::other("the listener did not arrive"))
}
