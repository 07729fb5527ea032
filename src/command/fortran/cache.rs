//! The user's cache of built things. An entry is a folder that appears whole, by a rename, and never changes.

use std::env;
use std::fs::{self, DirBuilder, File, Permissions};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use nix::unistd::geteuid;

/// The folder for `key`. If there is none yet, `fill` makes its content.
pub fn entry(kind: &str, key: &impl Hash, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    let name = Path::new(kind).join(format!("{:016x}", hasher.finish()));

    if let Some(entry) = preferred_root().map(|root| root.join(&name)) {
        if entry.is_dir() {
            return Ok(entry);
        }
        if let Ok(lock) = lock(&entry) {
            return complete(entry, lock, fill);
        }
    }
    let entry = temporary_root()?.join(name);
    let lock = lock(&entry).with_context(|| unwritable(&entry))?;
    complete(entry, lock, fill)
}

fn preferred_root() -> Option<PathBuf> {
    let absolute = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(absolute("XDG_CACHE_HOME").or_else(|| Some(absolute("HOME")?.join(".cache")))?.join("morphmpi"))
}

/// Serves a user whose home cannot be written. The name is predictable, so that later compiles find it again.
fn temporary_root() -> Result<PathBuf> {
    let user = geteuid().as_raw();
    let root = path::absolute(env::temp_dir().join(format!("morphmpi-{user}")))?;
    DirBuilder::new().recursive(true).mode(0o700).create(&root).with_context(|| unwritable(&root))?;
    let found = root.symlink_metadata()?;
    ensure!(
        found.is_dir() && found.uid() == user && found.mode() & 0o022 == 0,
        "other users can write to {}, so its modules cannot be trusted. Set XDG_CACHE_HOME to a folder of your own.",
        root.display()
    );
    Ok(root)
}

fn unwritable(path: &Path) -> String {
    format!("cannot keep Fortran modules in {} (set XDG_CACHE_HOME to a writable folder)", path.display())
}

/// Waits for any other process that is making `entry`. Fails if the cache cannot be written.
fn lock(entry: &Path) -> Result<File> {
    fs::create_dir_all(parent(entry))?;
    let file = File::create(entry.with_extension("lock"))?;
    // Some cluster file systems have no locks. There each process builds its own copy, and the first rename wins.
    let _ = file.lock();
    Ok(file)
}

fn complete(entry: PathBuf, _lock: File, fill: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    if !entry.is_dir() {
        let draft = tempfile::Builder::new().permissions(Permissions::from_mode(0o755)).tempdir_in(parent(&entry))?;
        fill(draft.path())?;
        let renamed = fs::rename(draft.path(), &entry);
        if !entry.is_dir() {
            renamed.with_context(|| unwritable(&entry))?;
        }
    }
    Ok(entry)
}

fn parent(entry: &Path) -> &Path {
    entry.parent().expect("an entry is inside the cache")
}
