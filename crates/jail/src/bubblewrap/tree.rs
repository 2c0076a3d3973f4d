//! Walks over a workspace. A program may have made it any depth, closed its folders, or be moving them meanwhile.
//!
//! A walk follows no link, never recurses and holds two descriptors, which the standard library's do not promise.

use std::ffi::{CStr, CString};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::{self, AtFlags, CWD, Dir, FileType, Gid, Mode, OFlags, Stat, Uid};
use rustix::io::Errno;

/// The least that a name counts for.
const BLOCK_BYTES: u64 = 4096;
const PLACE: OFlags = OFlags::PATH.union(OFlags::NOFOLLOW).union(OFlags::CLOEXEC);

/// A folder on the way down, and the folders in it that are still to be walked.
struct Level {
    status: Stat,
    name: CString,
    pending: Vec<CString>,
}

/// Shows `visit` each name below `root`, a folder after its contents, until it says to stop.
fn walk(root: &Path, mut visit: impl FnMut(BorrowedFd<'_>, &CStr, &Stat) -> bool) -> io::Result<()> {
    let mut here = enter(CWD, root)?;
    let (mut levels, mut name) = (Vec::<Level>::new(), CString::default());
    loop {
        let mut level = Level { status: fs::fstat(&here)?, name, pending: Vec::new() };
        for entry in Dir::read_from(&here)?
            .map_while(Result::ok)
            .filter(|entry| ![c".", c".."].contains(&entry.file_name()))
        {
            match fs::statat(&here, entry.file_name(), AtFlags::SYMLINK_NOFOLLOW) {
                // Another file system that the host has mounted here is not the jail's to count or remove.
                Ok(found) if is_folder(&found) && found.st_dev != level.status.st_dev => {}
                Ok(found) if is_folder(&found) => level.pending.push(entry.file_name().into()),
                Ok(found) if !visit(here.as_fd(), entry.file_name(), &found) => return Ok(()),
                _ => {}
            }
        }
        (here, name) = loop {
            if let Some(next) = level.pending.pop() {
                let Ok(inner) = enter(here.as_fd(), next.as_c_str()) else { continue };
                levels.push(level);
                break (inner, next);
            }
            let Some(outer) = levels.pop() else { return Ok(()) };
            here = fs::openat(&here, c"..", OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty())?;
            if fs::fstat(&here)?.st_ino != outer.status.st_ino {
                return Err(io::Error::other("a folder was moved during the walk"));
            } else if !visit(here.as_fd(), &level.name, &level.status) {
                return Ok(());
            }
            level = outer;
        };
    }
}

/// Opens a folder, and first gives its owner back the right to.
fn enter(parent: BorrowedFd<'_>, name: impl rustix::path::Arg) -> io::Result<OwnedFd> {
    let place = fs::openat(parent, name, PLACE | OFlags::DIRECTORY, Mode::empty())?;
    let open = || fs::openat(&place, c".", OFlags::DIRECTORY | OFlags::CLOEXEC, Mode::empty());
    match open() {
        Err(Errno::ACCESS) => {
            Ok(fs::chmod(format!("/proc/self/fd/{}", place.as_raw_fd()), Mode::RWXU).and_then(|()| open())?)
        }
        opened => Ok(opened?),
    }
}

fn is_folder(status: &Stat) -> bool {
    FileType::from_raw_mode(status.st_mode).is_dir()
}

/// A sparse file counts in full, since the host may copy it.
pub fn weight(status: &Stat) -> u64 {
    let bytes = (status.st_size as u64).max(status.st_blocks as u64 * 512);
    let names = if is_folder(status) { 1 } else { status.st_nlink.max(1) };
    #[allow(clippy::useless_conversion, reason = "its width depends on the processor")]
    (bytes / u64::from(names)).max(BLOCK_BYTES)
}

/// The bytes in a workspace, as far as they could be counted.
pub fn size(root: &Path, should_stop: &dyn Fn() -> bool) -> u64 {
    let (mut bytes, mut names) = (0u64, 0u64);
    _ = walk(root, |_, _, status| {
        (bytes, names) = (bytes.saturating_add(weight(status)), names + 1);
        !(names.is_multiple_of(1024) && should_stop())
    });
    bytes
}

/// Gives away what root owns, apart from a file with a second name, which may be outside.
pub fn hand_over(root: &Path, user: Uid, group: Gid) -> io::Result<()> {
    let give = |place: OwnedFd| match fs::fstat(&place)? {
        found if found.st_uid == 0 && (is_folder(&found) || found.st_nlink == 1) => {
            fs::chownat(&place, c"", Some(user), Some(group), AtFlags::EMPTY_PATH)
        }
        _ => Ok(()),
    };
    give(fs::open(root, PLACE, Mode::empty())?)?;
    // What another run is moving is already its own.
    _ = walk(root, |parent, name, status| {
        _ = (status.st_uid == 0).then(|| fs::openat(parent, name, PLACE, Mode::empty()).and_then(give));
        true
    });
    Ok(())
}

pub fn remove(root: &Path) -> io::Result<()> {
    walk(root, |parent, name, status| {
        let unlink = || {
            fs::unlinkat(parent, name, if is_folder(status) { AtFlags::REMOVEDIR } else { AtFlags::empty() })
        };
        _ = unlink().or_else(|_| fs::fchmod(parent, Mode::RWXU).and_then(|()| unlink()));
        true
    })?;
    std::fs::remove_dir(root)
}
