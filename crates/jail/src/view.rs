//! The files and the environment that a policy gives a jail.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::{self, Component, Path, PathBuf};

use crate::{Error, Policy, Workspace};

const SYSTEM: [&str; 7] = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];
const OF_ETC: [&str; 8] = [
    "alternatives",
    "ld.so.cache",
    "ssl/certs",
    "ssl/cert.pem",
    "pki/tls/certs",
    "pki/ca-trust",
    "ca-certificates",
    "fonts",
];
/// Not the whole of a prefix, which may be a project's folder, or hold conda's tokens and other environments.
const OF_PYTHON: [&str; 7] = ["bin", "lib", "lib64", "libexec", "share", "ssl", "pyvenv.cfg"];
/// The jail has its own.
const RESERVED: [&str; 4] = ["/", "/tmp", "/run", "/etc"];
/// Where the workspace appears: the first that no readable path is below.
pub(crate) const HOMES: [&str; 2] = ["/work", "/workspace"];
const MAX_LINKS: usize = 40;

pub(crate) enum Item {
    /// A file or a folder of the host, by its canonical path.
    Readable(PathBuf),
    Link(PathBuf),
}

pub(crate) struct View {
    /// By their paths in the jail, so parents come first.
    pub items: BTreeMap<PathBuf, Item>,
    pub home: &'static str,
    pub python: Option<PathBuf>,
    pub env: BTreeMap<OsString, OsString>,
}

impl View {
    pub fn new(workspace: &Workspace, policy: &Policy) -> Result<View, Error> {
        let mut view = View { items: BTreeMap::new(), home: HOMES[0], python: None, env: BTreeMap::new() };
        for path in SYSTEM.map(Path::new) {
            if let Some(item) = fs::read_link(path).map(Item::Link).ok().or_else(|| readable(path)) {
                view.items.insert(path.into(), item);
            }
        }
        OF_ETC.iter().for_each(|name| view.add_if_present(&Path::new("/etc").join(name)));
        if let Some(python) = &policy.python {
            view.add_python(python, workspace.path())?;
        }
        for path in &policy.read {
            view.add_read(path, workspace)?;
        }
        let shows = |root: &Path| {
            view.items.values().any(|item| matches!(item, Item::Readable(source) if root.starts_with(source)))
        };
        if let Some(root) = workspace.siblings().filter(|root| shows(root)) {
            return Err(Error::Invalid(format!(
                "every jail can read {}, so it cannot keep conversations apart; put it outside /usr and Python's folders",
                root.display()
            )));
        }
        let is_free = |home: &&str| !view.items.keys().any(|path| path.starts_with(home));
        let taken = || Error::Invalid("paths below both /work and /workspace cannot be readable".into());
        view.home = HOMES.into_iter().find(is_free).ok_or_else(taken)?;
        view.env = view.default_env().into_iter().chain(policy.env.iter().cloned()).collect();
        Ok(view)
    }

    fn default_env(&self) -> Vec<(OsString, OsString)> {
        let mut path = OsString::new();
        if let Some(folder) = self.python.as_deref().and_then(Path::parent) {
            path.extend([folder.as_os_str(), ":".as_ref()]);
        }
        path.push("/usr/local/bin:/usr/bin:/bin");
        let fixed = [
            ("HOME", "/tmp"),
            ("LANG", "C.UTF-8"),
            // A thread for each core would pass the cap on processes.
            ("OMP_NUM_THREADS", "1"),
            ("OPENBLAS_NUM_THREADS", "1"),
            ("PYTHONDONTWRITEBYTECODE", "1"),
            ("PYTHONPATH", self.home),
            // What was printed before a cap ends the run is then kept.
            ("PYTHONUNBUFFERED", "1"),
        ];
        fixed
            .into_iter()
            .map(|(name, value)| (name.into(), value.into()))
            .chain([("PATH".into(), path)])
            .collect()
    }

    fn covers(&self, path: &Path) -> bool {
        path.ancestors().any(|ancestor| self.items.contains_key(ancestor))
    }

    fn add_if_present(&mut self, path: &Path) {
        if let Some(item) = readable(path).filter(|_| !self.covers(path)) {
            self.items.retain(|other, _| !other.starts_with(path));
            self.items.insert(path.into(), item);
        }
    }

    fn add_read(&mut self, given: &Path, workspace: &Workspace) -> Result<(), Error> {
        let refuse = |why: &str| Error::Invalid(format!("cannot make {} readable: {why}", given.display()));
        let real = fs::canonicalize(given).map_err(|error| refuse(&error.to_string()))?;
        let path = lexical(given)?;
        let is_reserved = |path: &&PathBuf| {
            RESERVED.iter().any(|reserved| path == &Path::new(reserved))
                || path.starts_with("/proc")
                || path.starts_with("/dev")
        };
        if [&path, &real].iter().any(is_reserved) {
            return Err(refuse("the jail has its own; name the files that it needs"));
        } else if fs::canonicalize(&path).ok().as_ref() != Some(&real) {
            return Err(refuse("it has `..` after a link; write it without"));
        } else if passes_through(&path, workspace.path()) {
            return Err(refuse("it is in the workspace, where a program could swap it for a link"));
        } else if workspace.siblings().is_some_and(|root| root.starts_with(&real) || real.starts_with(root)) {
            return Err(refuse("it holds the workspaces of other conversations"));
        }
        [path, real].iter().for_each(|path| self.add_if_present(path));
        Ok(())
    }

    /// Nothing is run to learn where an interpreter's files are, since a jailed program may have changed them.
    fn add_python(&mut self, given: &Path, workspace: &Path) -> Result<(), Error> {
        let refuse = |why: &str| Error::Invalid(format!("cannot use the Python {}: {why}", given.display()));
        let is_bare = given.components().count() == 1 && !given.exists();
        let python = if is_bare { on_path(given).next() } else { Some(lexical(given)?) };
        let python =
            python.filter(|python| python.is_file()).ok_or_else(|| refuse("there is no such file"))?;
        let hops = hops(&python);
        let homes = hops.iter().filter_map(|hop| venv_home(prefix(hop)?));
        let prefixes: Vec<_> =
            hops.iter().cloned().chain(homes).filter_map(|hop| prefix(&hop).map(PathBuf::from)).collect();
        if hops.iter().chain(&prefixes).any(|path| passes_through(path, workspace)) {
            return Err(refuse("it is in the workspace, where a program could change it"));
        } else if prefixes.is_empty() {
            return Err(refuse(
                "it is in no installation or venv; if it is a shim, give the interpreter's own path",
            ));
        }
        for prefix in
            prefixes.into_iter().flat_map(|prefix| [fs::canonicalize(&prefix).ok(), Some(prefix)]).flatten()
        {
            OF_PYTHON.iter().for_each(|name| self.add_if_present(&prefix.join(name)));
        }
        for (hop, next) in hops.iter().zip(&hops[1..]) {
            if !self.covers(hop) {
                self.items.insert(hop.clone(), Item::Link(next.clone()));
            }
        }
        self.python = Some(python);
        Ok(())
    }
}

/// The first `python3` on the `PATH` that is no shim and is not in `workspace`.
pub fn find_python(workspace: &Path) -> Option<PathBuf> {
    let is_installed = |python: &PathBuf| hops(python).iter().any(|hop| prefix(hop).is_some());
    on_path(Path::new("python3")).find(|python| !passes_through(python, workspace) && is_installed(python))
}

pub(crate) fn on_path(name: &Path) -> impl Iterator<Item = PathBuf> {
    let folders: Vec<_> = std::env::var_os("PATH").iter().flat_map(std::env::split_paths).collect();
    folders
        .into_iter()
        .filter(|folder| folder.is_absolute())
        .map(move |folder| folder.join(name))
        .filter(|path| path.is_file())
}

/// Whether a program that can write to `workspace` could change what `path` leads to.
pub(crate) fn passes_through(path: &Path, workspace: &Path) -> bool {
    let is_inside = |part: &Path| fs::canonicalize(part).is_ok_and(|real| real.starts_with(workspace));
    path.ancestors().flat_map(hops).any(|hop| hop.ancestors().any(is_inside))
}

fn readable(path: &Path) -> Option<Item> {
    fs::canonicalize(path).ok().map(Item::Readable)
}

/// The absolute path, with no `..` and no link followed.
fn lexical(path: &Path) -> Result<PathBuf, Error> {
    let mut whole = PathBuf::new();
    for component in path::absolute(path)?.components() {
        if component == Component::ParentDir { _ = whole.pop() } else { whole.push(component) }
    }
    Ok(whole)
}

/// A path, and then each that its links lead to.
fn hops(path: &Path) -> Vec<PathBuf> {
    let follow = |link: &PathBuf| lexical(&link.parent()?.join(fs::read_link(link).ok()?)).ok();
    std::iter::successors(Some(path.into()), follow).take(MAX_LINKS).collect()
}

/// The installation or the venv whose `bin` holds this file.
fn prefix(python: &Path) -> Option<&Path> {
    let prefix = python.parent()?.parent()?;
    let mut libraries = ["lib", "lib64"]
        .into_iter()
        .filter_map(|name| fs::read_dir(prefix.join(name)).ok())
        .flatten()
        .flatten();
    let has_library = libraries.any(|entry| {
        entry.file_name().as_encoded_bytes().starts_with(b"py") && entry.path().join("os.py").is_file()
    });
    (has_library || prefix.join("pyvenv.cfg").is_file()).then_some(prefix)
}

/// A file in the `bin` of a venv's base installation.
fn venv_home(prefix: &Path) -> Option<PathBuf> {
    let text = fs::read_to_string(prefix.join("pyvenv.cfg")).ok()?;
    let (_, home) =
        text.lines().filter_map(|line| line.split_once('=')).find(|(key, _)| key.trim() == "home")?;
    lexical(&Path::new(home.trim()).join("python3")).ok()
}
