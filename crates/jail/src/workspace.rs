//! The one folder that a jail can write to. A program chooses what is in it, so the host trusts none of that.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use cap_std::fs::{Dir, File, OpenOptions};

use crate::backend::tree;
use crate::conversations::Lease;
use crate::{Error, view};

/// As root, a workspace changes its owner, and none of these should.
const SYSTEM_TREES: [&str; 9] = ["/bin", "/boot", "/dev", "/etc", "/lib", "/proc", "/sbin", "/sys", "/usr"];
const SYSTEM_FOLDERS: [&str; 11] =
    ["/", "/home", "/mnt", "/opt", "/root", "/run", "/srv", "/tmp", "/var", "/var/lib", "/var/tmp"];
const MAX_LISTED: usize = 10_000;

/// A folder that lasts between runs. No path or link leads its methods out of it.
#[derive(Debug)]
pub struct Workspace {
    path: PathBuf,
    kind: Kind,
}

#[derive(Debug, PartialEq)]
enum Kind {
    Given,
    /// It is removed by the process of this id, and so not by a forked child.
    Temporary(u32),
    Conversation,
}

/// One name in a folder.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// Bytes that are not UTF-8 become U+FFFD.
    pub name: String,
    /// `file`, `folder`, `link` or `other`.
    pub kind: &'static str,
    /// In bytes, and 0 unless it is a file.
    pub size: u64,
}

/// A program can leave a link in its workspace, and root gives away what a workspace holds.
#[cfg(target_os = "linux")]
fn is_led_astray(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let is_foreign_link =
        |step: &Path| fs::symlink_metadata(step).is_ok_and(|found| found.is_symlink() && found.uid() != 0);
    rustix::process::geteuid().is_root()
        && path.components().collect::<PathBuf>().ancestors().any(is_foreign_link)
}

#[cfg(not(target_os = "linux"))]
fn is_led_astray(_: &Path) -> bool {
    false
}

impl Workspace {
    /// The folder at `path`, which is made if need be.
    pub fn open(path: &Path) -> Result<Workspace, Error> {
        let refuse =
            |why: &str| Error::Invalid(format!("cannot use {} as a workspace: {why}", path.display()));
        if path.as_os_str().is_empty() {
            return Err(refuse("its path is empty"));
        } else if is_led_astray(path) {
            return Err(refuse("root would follow a link that another user made; give the real path"));
        }
        let real = fs::create_dir_all(path).and_then(|()| fs::canonicalize(path));
        let real = real.map_err(|error| refuse(&error.to_string()))?;
        let is_system = SYSTEM_FOLDERS.iter().any(|folder| real == Path::new(folder))
            || (SYSTEM_TREES.iter().any(|tree| real.starts_with(tree)) && !is_for_applications(&real));
        if is_system
            || std::env::home_dir().and_then(|home| fs::canonicalize(home).ok()).as_ref() == Some(&real)
        {
            return Err(refuse("a program could change all that is in it; give it a folder of its own"));
        }
        Ok(Workspace { path: real, kind: Kind::Given })
    }

    /// A new folder, which is removed when this is dropped.
    pub fn temporary() -> Result<Workspace, Error> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let path = fs::canonicalize(builder.prefix("noexec-").tempdir()?.keep())?;
        Ok(Workspace { path, kind: Kind::Temporary(std::process::id()) })
    }

    pub(crate) fn of_conversation(path: PathBuf) -> Result<Workspace, Error> {
        let workspace = Workspace { path, kind: Kind::Conversation };
        workspace.lease()?;
        Ok(workspace)
    }

    /// Where it is on the host. Opening a file below it by this path would follow a program's links.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it ends with this object.
    pub fn is_temporary(&self) -> bool {
        matches!(self.kind, Kind::Temporary(_))
    }

    /// The folder that holds every conversation's workspace.
    pub(crate) fn siblings(&self) -> Option<&Path> {
        self.path.parent().filter(|_| self.kind == Kind::Conversation)
    }

    /// Keeps a conversation's workspace from expiring.
    pub(crate) fn lease(&self) -> io::Result<Option<Lease>> {
        (self.kind == Kind::Conversation).then(|| Lease::take(&self.path)).transpose()
    }

    /// The contents of a file of at most `most` bytes.
    pub fn read(&self, path: &str, most: u64) -> io::Result<Vec<u8>> {
        self.within(path, |folder, path| {
            let (file, mut contents) = (open_plain(folder, path, OpenOptions::new().read(true))?, Vec::new());
            if file.metadata()?.len() > most
                || file.take(most.saturating_add(1)).read_to_end(&mut contents)? as u64 > most
            {
                return Err(io::Error::new(
                    ErrorKind::FileTooLarge,
                    format!("it has more than {most} bytes"),
                ));
            }
            Ok(contents)
        })
    }

    /// Makes or replaces a file, and the folders above it.
    pub fn write(&self, path: &str, contents: &[u8]) -> io::Result<()> {
        self.within(path, |folder, path| {
            folder.create_dir_all(path.parent().unwrap_or(Path::new("")))?;
            open_plain(folder, path, OpenOptions::new().write(true).create(true).truncate(true))?
                .write_all(contents)
        })
    }

    /// What is in a folder of at most 10,000 names, sorted. Links are not followed.
    pub fn list(&self, path: &str) -> io::Result<Vec<Entry>> {
        self.within(path, |folder, path| {
            let mut entries = Vec::new();
            for entry in folder.read_dir(path)? {
                let entry = entry?;
                let Ok(found) = entry.metadata() else { continue };
                let kinds =
                    [(found.is_file(), "file"), (found.is_dir(), "folder"), (found.is_symlink(), "link")];
                let kind = kinds.into_iter().find(|&(is_kind, _)| is_kind).map_or("other", |(_, kind)| kind);
                let size = if found.is_file() { found.len() } else { 0 };
                entries.push(Entry { name: entry.file_name().to_string_lossy().into(), kind, size });
                if entries.len() > MAX_LISTED {
                    return Err(io::Error::other(format!("it has more than {MAX_LISTED} names")));
                }
            }
            entries.sort_unstable();
            Ok(entries)
        })
    }

    pub(crate) fn size_of(&self, path: &str) -> io::Result<u64> {
        self.within(path, |folder, path| Ok(folder.metadata(path)?.len()))
    }

    /// A path is relative to the workspace, or starts as it does in the jail.
    fn within<T>(&self, given: &str, action: impl FnOnce(&Dir, &Path) -> io::Result<T>) -> io::Result<T> {
        let _lease = self.lease()?;
        let path = view::HOMES
            .iter()
            .find_map(|home| Path::new(given).strip_prefix(home).ok())
            .unwrap_or(Path::new(given));
        let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
        let done = Dir::open_ambient_dir(&self.path, cap_std::ambient_authority())
            .and_then(|folder| action(&folder, path));
        done.map_err(|error| match (error.kind(), error.raw_os_error()) {
            (kind @ ErrorKind::PermissionDenied, None) => {
                io::Error::new(kind, format!("{given:?} leads out of the workspace"))
            }
            (kind, _) => io::Error::new(kind, format!("{given:?}: {error}")),
        })
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        if self.kind == Kind::Temporary(std::process::id()) {
            _ = tree::remove(&self.path);
        }
    }
}

fn is_for_applications(path: &Path) -> bool {
    ["/dev/shm", "/usr/src"].iter().any(|parent| path.parent().is_some_and(|path| path.starts_with(parent)))
}

/// Opening a named pipe would otherwise wait for ever.
fn open_plain(folder: &Dir, path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    cap_std::fs::OpenOptionsExt::custom_flags(options, libc::O_NONBLOCK);
    let file = folder.open_with(path, options)?;
    if file.metadata()?.is_file() { Ok(file) } else { Err(io::Error::other("it is not a regular file")) }
}
