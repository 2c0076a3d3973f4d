//! What a jail uses, read from its own `/proc`.

use std::collections::BTreeSet;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicBool, Ordering};

use rustix::fs::{AtFlags, Dir, Mode, OFlags, fstatvfs, open, openat, statat};
use rustix::io::Errno;

use super::arguments::OWN_PROCESSES;
use super::tree;
use crate::{Cap, Jail};

/// What the kernel keeps for a file in `/tmp`, however small.
const INODE_BYTES: u64 = 1024;

pub struct Gauges<'a> {
    jail: &'a Jail,
    proc: OwnedFd,
    /// `/tmp` and `/dev/shm`.
    scratch: [OwnedFd; 2],
    workspace_device: u64,
    is_blind: AtomicBool,
}

impl<'a> Gauges<'a> {
    /// The job must not have begun, so that these paths are what they seem.
    pub fn open(jail: &'a Jail, init: i32) -> io::Result<Self> {
        let inside = |path: &str| {
            open(format!("/proc/{init}/root{path}"), OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())
        };
        let workspace_device = rustix::fs::fstat(inside(jail.view.home)?)?.st_dev;
        Ok(Gauges {
            jail,
            proc: inside("/proc")?,
            scratch: [inside("/tmp")?, inside("/dev/shm")?],
            workspace_device,
            is_blind: AtomicBool::new(false),
        })
    }

    /// The cap that the processes, their memory or the scratch folders have passed.
    pub fn passed(&self) -> Option<Cap> {
        let (caps, mut threads, mut scratch_bytes) = (&self.jail.policy.caps, 0, 0);
        for found in self.scratch.iter().filter_map(|folder| fstatvfs(folder).ok()) {
            if found.f_bfree == 0 {
                return Some(Cap::Disk);
            }
            scratch_bytes += (found.f_blocks - found.f_bfree) * found.f_frsize
                + (found.f_files - found.f_ffree) * INODE_BYTES;
        }
        let mut residents = Vec::new();
        for process in self.numbered(".") {
            let (task, status) = self.live_task(process);
            threads += field(&status, "Threads").unwrap_or(0);
            residents.push((
                task,
                kibibytes(&status, &["RssAnon", "VmSwap"]).unwrap_or(0),
                kibibytes(&status, &["VmPTE"]).unwrap_or(0),
            ));
        }
        // Forked processes share pages. Telling their shares takes longer, so it waits until it could matter.
        let share =
            |task: &str| kibibytes(&self.text(&format!("{task}/smaps_rollup")), &["Pss_Anon", "SwapPss"]);
        let is_over = |bytes: &dyn Fn(&str, u64) -> u64| {
            let mut sums = residents.iter().scan(scratch_bytes, |sum, (task, own, tables)| {
                *sum += bytes(task, *own) + tables;
                Some(*sum)
            });
            sums.any(|sum| sum > caps.memory)
        };
        if threads > caps.processes + OWN_PROCESSES {
            Some(Cap::Processes)
        } else {
            (is_over(&|_, own| own) && is_over(&|task, own| share(task).unwrap_or(own)))
                .then_some(Cap::Memory)
        }
    }

    /// It counts the files that are deleted and still open too.
    pub fn is_disk_over(&self, most: u64, should_stop: &dyn Fn() -> bool) -> bool {
        let (mut deleted, mut bytes) = (BTreeSet::new(), 0u64);
        for process in self.numbered(".") {
            let folder = format!("{}/fd", self.live_task(process).0);
            for number in self.numbered(&folder) {
                if let Ok(file) = statat(&self.proc, format!("{folder}/{number}"), AtFlags::empty())
                    && (file.st_nlink, file.st_dev) == (0, self.workspace_device)
                    && deleted.insert(file.st_ino)
                {
                    bytes = bytes.saturating_add(tree::weight(&file));
                }
            }
        }
        bytes.saturating_add(tree::size(self.jail.workspace.path(), should_stop)) > most
    }

    /// A folder of `/proc` that shows the process's memory, and its status. The first thread may have ended.
    fn live_task(&self, process: u32) -> (String, String) {
        let with_status = |task: String| (self.text(&format!("{task}/status")), task);
        let first = with_status(process.to_string());
        let is_live = |(status, _): &(String, String)| status.contains("\nRssAnon:");
        let other = || {
            self.numbered(&format!("{process}/task"))
                .into_iter()
                .map(|task| with_status(format!("{process}/task/{task}")))
                .find(is_live)
        };
        let (status, task) = if is_live(&first) { first } else { other().unwrap_or(first) };
        (task, status)
    }

    /// Empty if the process has gone. A process chooses its own name, which need not be UTF-8.
    fn text(&self, path: &str) -> String {
        let mut bytes = Vec::with_capacity(2048);
        let file = self.open_in_proc(path, OFlags::empty()).map_err(io::Error::from);
        _ = file.and_then(|file| io::Read::read_to_end(&mut File::from(file), &mut bytes));
        String::from_utf8_lossy(&bytes).into()
    }

    fn numbered(&self, path: &str) -> Vec<u32> {
        let entries = self.open_in_proc(path, OFlags::DIRECTORY).and_then(Dir::new).into_iter().flatten();
        entries
            .map_while(Result::ok)
            .filter_map(|entry| entry.file_name().to_str().ok()?.parse().ok())
            .collect()
    }

    fn open_in_proc(&self, path: &str, flags: OFlags) -> Result<OwnedFd, Errno> {
        openat(&self.proc, path, flags | OFlags::CLOEXEC, Mode::empty()).inspect_err(|&error| {
            self.is_blind
                .fetch_or(matches!(error, Errno::MFILE | Errno::NFILE | Errno::NOMEM), Ordering::Relaxed);
        })
    }

    /// Whether the host has lacked the means to look, so that a reading may have been too low.
    pub fn is_blind(&self) -> bool {
        self.is_blind.load(Ordering::Relaxed)
    }
}

fn field(text: &str, name: &str) -> Option<u64> {
    text.lines()
        .find_map(|line| line.strip_prefix(name)?.strip_prefix(':')?.split_whitespace().next()?.parse().ok())
}

/// The sum of some fields, in bytes.
fn kibibytes(text: &str, names: &[&str]) -> Option<u64> {
    names.iter().map(|name| field(text, name).map(|count| count << 10)).sum()
}
