//! The user's private cache: built jobs, converted datasets and the like, each kind on a shelf of its own.
//!
//! An entry is a folder with a [`lease`]. A process that is done with the cache brings it back within its bound.

mod evict;
mod lease;

use std::fs::{self, DirBuilder, File};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, anyhow, ensure};
use bytesize::ByteSize;
pub use evict::Entry;
use lease::Held;

use crate::interrupt::Scratch;

/// The file beside an artifact that holds its digest.
const DIGEST: &str = "digest";
/// The folder that holds, shelf by shelf, the leases of the entries.
const LEASES: &str = "boa-fuse-leases";
const SCRATCH: &str = "scratch";
const DEFAULT_BOUND: ByteSize = ByteSize::gib(10);

#[derive(Debug)]
pub struct Cache {
    root: PathBuf,
    bound: Option<u64>,
    held: Mutex<Held>,
    has_grown: AtomicBool,
}

impl Cache {
    /// The folder in `BOA_FUSE_CACHE`, or else one in the platform's cache folder, bounded by `BOA_FUSE_CACHE_SIZE`.
    pub fn locate() -> Result<Cache> {
        let chosen = std::env::var_os("BOA_FUSE_CACHE").filter(|path| !path.is_empty()).map(PathBuf::from);
        let root = chosen.or_else(|| Some(dirs::cache_dir()?.join("boa-fuse")));
        let mut cache = Cache::at(&root.context("there is no folder for a cache; set BOA_FUSE_CACHE to one")?)?;
        let size = std::env::var_os("BOA_FUSE_CACHE_SIZE").filter(|size| !size.is_empty());
        let bound = size.map_or(Ok(DEFAULT_BOUND), |size| {
            let parsed = size.to_string_lossy().trim().parse();
            parsed.map_err(|_| anyhow!("BOA_FUSE_CACHE_SIZE is `{}`, and not a size such as 20GiB", size.display()))
        });
        cache.bound = Some(bound?.0);
        Ok(cache)
    }

    /// A cache without a bound.
    pub fn at(root: &Path) -> Result<Cache> {
        Ok(Cache { root: std::path::absolute(root)?, bound: None, held: Mutex::default(), has_grown: false.into() })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn bound(&self) -> Option<u64> {
        self.bound
    }

    /// A folder that only this user can write to. Code is loaded from shelves, so any other is refused.
    pub fn shelf(&self, name: &str) -> Result<PathBuf> {
        let shelf = self.root.join(name);
        let made = DirBuilder::new().recursive(true).mode(0o700).create(&shelf).and_then(|()| fs::metadata(&shelf));
        let metadata = made.with_context(|| format!("cannot create the cache folder {}", shelf.display()))?;
        ensure!(
            metadata.uid() == rustix::process::geteuid().as_raw() && metadata.mode() & 0o022 == 0,
            "other users can write to the cache folder {}; remove it, or set BOA_FUSE_CACHE to a folder of your own",
            shelf.display()
        );
        // Whoever can write to the root can swap a shelf after that check, unless the root is sticky, as `/tmp` is.
        ensure!(
            fs::metadata(&self.root)?.mode() & 0o1002 != 0o002,
            "other users can write to the cache folder {}; set BOA_FUSE_CACHE to a folder of your own",
            self.root.display()
        );
        Ok(shelf)
    }

    /// The folder of an entry, which may not be there yet. It is not evicted while this cache is open.
    pub fn entry(&self, shelf: &str, key: &Key) -> Result<PathBuf> {
        self.named_entry(shelf, &key.name())
    }

    /// Like [`entry`](Self::entry), for a folder that another crate names.
    pub fn named_entry(&self, shelf: &str, name: &str) -> Result<PathBuf> {
        let entry = self.shelf(shelf)?.join(name);
        // A cache that cannot be written to still serves what it has.
        if let Ok(leases) = self.shelf(&format!("{LEASES}/{shelf}")) {
            _ = self.held.lock().unwrap_or_else(PoisonError::into_inner).add(shelf, leases.join(name));
        }
        if !entry.exists() {
            self.note_growth();
        }
        Ok(entry)
    }

    /// Says that an entry has grown in place, so that the bound is checked.
    pub fn note_growth(&self) {
        self.has_grown.store(true, Ordering::Relaxed);
    }

    /// The folder in which runs remember how long programs took.
    pub fn timings(&self) -> Result<PathBuf> {
        self.entry("timings", &Key::default())
    }

    /// A file that [`store`](Self::store) put away, unless it is missing or damaged.
    pub fn artifact(&self, shelf: &str, key: &Key, file: &str) -> Result<Option<PathBuf>> {
        let entry = self.entry(shelf, key)?;
        let (path, recorded) = (entry.join(file), fs::read_to_string(entry.join(DIGEST)).ok());
        Ok(recorded.is_some_and(|recorded| digest(&path).is_ok_and(|actual| actual == recorded)).then_some(path))
    }

    /// Has `make` write a file into an empty folder, and makes that the entry in one step.
    pub fn store(&self, shelf: &str, key: &Key, file: &str, make: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let (entry, staging) = (self.entry(shelf, key)?, self.scratch()?);
        make(staging.path())?;
        let publish = || {
            fs::write(staging.path().join(DIGEST), digest(&staging.path().join(file))?)?;
            fs::rename(staging.path(), &entry)
        };
        // What stands in the way is either another process's equal entry, or a damaged one.
        if publish().is_err() && self.artifact(shelf, key, file)?.is_none() {
            let _ = fs::remove_dir_all(&entry);
            publish().with_context(|| format!("cannot write to the cache at {}", entry.display()))?;
        }
        Ok(entry.join(file))
    }

    /// A folder that is removed when it is dropped, or on Ctrl-C.
    pub fn scratch(&self) -> Result<Scratch> {
        let shelf = self.shelf(SCRATCH)?;
        // A sweep must not come between the folder's making and its locking.
        let _turn = lock(&shelf)?;
        Scratch::new(&shelf).with_context(|| format!("cannot write to the cache at {}", shelf.display()))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let held = std::mem::take(self.held.get_mut().unwrap_or_else(PoisonError::into_inner));
        if held.release() {
            // The work is done, and a later process prunes what this one cannot.
            _ = self.prune_if_due(self.has_grown.load(Ordering::Relaxed));
        }
    }
}

/// Waits until no other process holds the folder, and holds it until the file is dropped.
pub fn lock(folder: &Path) -> Result<File> {
    let locked =
        fs::create_dir_all(folder).and_then(|()| File::open(folder)).and_then(|file| file.lock().map(|()| file));
    locked.with_context(|| format!("cannot lock {}", folder.display()))
}

/// The BLAKE3 digest of a file, in hexadecimal.
pub fn digest(file: &Path) -> std::io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(File::open(file)?)?.finalize().to_string())
}

/// A digest of all that an entry depends on.
#[derive(Clone, Default)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Key {
        self.0.update(&part.as_ref().len().to_le_bytes()).update(part.as_ref());
        self
    }

    pub fn name(&self) -> String {
        self.0.finalize().to_hex()[..32].to_owned()
    }
}
