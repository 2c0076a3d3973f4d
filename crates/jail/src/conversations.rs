//! A workspace for each conversation, under one root.
//!
//! Beside each is a file that no jail can reach. Its time says when the workspace was last used, and its lock that
//! it is in use now.

use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use sha2::{Digest, Sha256};

use crate::backend::tree;
use crate::{Error, Workspace};

const MARKER: &str = "noexec-used";

/// The root of many workspaces. Several processes can share one.
#[derive(Clone, Debug)]
pub struct Workspaces {
    root: PathBuf,
}

impl Workspaces {
    /// The folder is made if need be.
    pub fn open(root: &Path) -> Result<Workspaces, Error> {
        private_folder(root)?;
        Ok(Workspaces { root: fs::canonicalize(root)? })
    }

    /// The workspace of a conversation. Any bytes make an id, and no two ids share a folder.
    pub fn get(&self, id: &[u8]) -> Result<Workspace, Error> {
        let legible: String = id
            .iter()
            .filter(|byte| byte.is_ascii_alphanumeric())
            .take(24)
            .map(|&byte| char::from(byte))
            .collect();
        let digest: String = Sha256::digest(id)[..20].iter().map(|byte| format!("{byte:02x}")).collect();
        Workspace::of_conversation(self.root.join(format!("{legible}_{digest}")))
    }

    /// Removes the workspaces that are not in use and have not been for this long, and says how many.
    pub fn expire(&self, idle: Duration) -> Result<usize, Error> {
        let mut count = 0;
        for entry in fs::read_dir(&self.root)? {
            let path = entry?.path();
            let Some(Ok(marker)) = (path.extension() == Some(MARKER.as_ref())).then(|| File::open(&path))
            else {
                continue;
            };
            if marker.try_lock().is_ok()
                && is_linked(&marker)?
                && marker.metadata()?.modified()?.elapsed().is_ok_and(|age| age >= idle)
            {
                let workspace = path.with_extension("");
                if workspace.exists() {
                    tree::remove(&workspace)?;
                }
                fs::remove_file(&path)?;
                count += 1;
            }
        }
        Ok(count)
    }
}

/// Keeps a workspace from expiring.
pub(crate) struct Lease(File);

impl Lease {
    /// A workspace that has expired starts again, empty.
    pub fn take(workspace: &Path) -> io::Result<Lease> {
        loop {
            let marker = File::options()
                .read(true)
                .append(true)
                .create(true)
                .open(workspace.with_extension(MARKER))?;
            marker.lock_shared()?;
            if is_linked(&marker)? {
                return private_folder(workspace).map(|()| Lease(marker));
            }
        }
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        _ = self.0.set_modified(SystemTime::now());
    }
}

/// False if it was expired while this waited for its lock.
fn is_linked(marker: &File) -> io::Result<bool> {
    #[cfg(unix)]
    return Ok(std::os::unix::fs::MetadataExt::nlink(&marker.metadata()?) > 0);
    #[cfg(not(unix))]
    marker.metadata().map(|_| true)
}

fn private_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}
