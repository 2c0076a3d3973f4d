//! Who runs a jail that root starts. Root itself would own the host's files, and ignore the cap on processes.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::fs::{self, Metadata};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use rustix::fs::{CWD, Gid, Uid};
use rustix::mount::{OpenTreeFlags, open_tree};
use rustix::process::{geteuid, getuid};

use super::tree;
use crate::view::Item;
use crate::{Error, Jail};

const NOBODY: u32 = 65534;

#[derive(Clone, Copy)]
pub struct Account {
    pub user: Uid,
    pub group: Gid,
}

/// One step toward a private view of the host, in which the account can walk to what the jail binds.
pub enum Step {
    /// Hides a folder that the account may not enter behind an empty one.
    Cover,
    /// Makes a folder on the way, unless it is there.
    Pass,
    /// Puts a copy of the mounts at this path back. It says whether that is a folder.
    Attach(OwnedFd, bool),
}

impl Account {
    /// None for an ordinary user. Otherwise the workspace's owner, or `nobody`, who is given root's files in it.
    pub fn for_workspace(jail: &Jail) -> Result<Option<Account>, Error> {
        if !geteuid().is_root() && !getuid().is_root() {
            return Ok(None);
        }
        let owner = fs::metadata(jail.workspace.path())?;
        let [user, group] = [owner.uid(), owner.gid()].map(|id| if id == 0 { NOBODY } else { id });
        let account = Account { user: Uid::from_raw(user), group: Gid::from_raw(group) };
        for path in &jail.policy.read {
            if !account.may(&fs::metadata(path)?, 0o4) {
                return Err(Error::Invalid(format!(
                    "cannot make {} readable: root's jails run as the user {user}, who may not read it; try `chmod o+rX`",
                    path.display()
                )));
            }
        }
        tree::hand_over(jail.workspace.path(), account.user, account.group)?;
        Ok(Some(account))
    }

    fn may(self, file: &Metadata, right: u32) -> bool {
        let shift = if file.uid() == self.user.as_raw() {
            6
        } else {
            3 * u32::from(file.gid() == self.group.as_raw())
        };
        file.mode() >> shift & right != 0
    }

    /// Empty if the account can reach everything as it is. A Python below `/root` is the usual case where it cannot.
    pub fn way_in(self, jail: &Jail, bubblewrap: &Path) -> Result<Vec<(CString, Step)>, Error> {
        let bound =
            jail.view.items.values().filter_map(|item| {
                if let Item::Readable(source) = item { Some(source.as_path()) } else { None }
            });
        // conda's bubblewrap finds its libraries there.
        let libraries =
            bubblewrap.ancestors().nth(2).map(|prefix| prefix.join("lib")).filter(|path| path.is_dir());
        let is_closed = |folder: &Path| fs::metadata(folder).is_ok_and(|found| !self.may(&found, 0o1));
        let mut steps = BTreeMap::new();
        for path in bound.chain([jail.workspace.path(), bubblewrap]).chain(libraries.as_deref()) {
            let Some(barrier) = path.ancestors().skip(1).filter(|&folder| is_closed(folder)).last() else {
                continue;
            };
            for folder in path.ancestors().skip(1).take_while(|folder| folder.starts_with(barrier)) {
                steps.entry(folder).or_insert(if is_closed(folder) { Step::Cover } else { Step::Pass });
            }
            let flags = OpenTreeFlags::OPEN_TREE_CLONE
                | OpenTreeFlags::OPEN_TREE_CLOEXEC
                | OpenTreeFlags::AT_RECURSIVE;
            let copy = open_tree(CWD, path, flags).map_err(|error| {
                Error::Unavailable(format!(
                    "root's jails run as the user {}, who may not enter {} to reach {} (and mounting it failed: {error}); \
                     move it, or run as an ordinary user",
                    self.user.as_raw(),
                    barrier.display(),
                    path.display()
                ))
            })?;
            steps.insert(path, Step::Attach(copy, path.is_dir()));
        }
        let named =
            steps.into_iter().map(|(path, step)| Ok((CString::new(path.as_os_str().as_bytes())?, step)));
        Ok(named.collect::<io::Result<_>>()?)
    }
}
