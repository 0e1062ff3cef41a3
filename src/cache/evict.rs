//! Listing the entries, and removing them. Only what has a lease, or is named as our scratch, is ever touched.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result};

use super::lease::{Idle, measure};
use super::{Cache, LEASES, SCRATCH, lock};
use crate::interrupt::SCRATCH_PREFIX;

/// An entry that was used within this time is not evicted.
const RECENTLY: Duration = Duration::from_mins(5);
/// A process that added nothing prunes only if none has for this long.
const PRUNING_INTERVAL: Duration = Duration::from_hours(1);
/// The file, among the leases, whose time is that of the last pruning.
const PRUNED: &str = "pruned";

pub struct Entry {
    pub shelf: String,
    pub bytes: u64,
    pub last_use: SystemTime,
    pub is_in_use: bool,
    folder: PathBuf,
    lease: PathBuf,
}

impl Cache {
    /// Every entry, with the least recently used first.
    pub fn entries(&self) -> Vec<Entry> {
        let leases = children(&self.root.join(LEASES)).flat_map(|shelf| children(&shelf));
        let mut entries: Vec<_> = leases.filter_map(|lease| self.survey(lease)).collect();
        entries.sort_by_key(|entry| entry.last_use);
        entries
    }

    /// Removes all that no process uses, and gives the entries that went.
    pub fn clear(&self) -> Result<Vec<Entry>> {
        self.sweep()?;
        let mut removed = Vec::new();
        for entry in self.entries() {
            if self.evict(&entry)? {
                removed.push(entry);
            }
        }
        Ok(removed)
    }

    pub(super) fn prune_if_due(&self, has_grown: bool) -> Result<()> {
        let (Some(bound), pruned) = (self.bound, self.root.join(LEASES).join(PRUNED)) else { return Ok(()) };
        let since = fs::metadata(&pruned).and_then(|file| file.modified()).ok().and_then(|time| time.elapsed().ok());
        if !has_grown && since.is_some_and(|since| since < PRUNING_INTERVAL) {
            return Ok(());
        }
        File::create(&pruned)?.set_modified(SystemTime::now())?;
        self.sweep()?;
        let entries = self.entries();
        let mut total: u64 = entries.iter().map(|entry| entry.bytes).sum();
        for entry in entries.iter().filter(|entry| !entry.last_use.elapsed().is_ok_and(|since| since < RECENTLY)) {
            if total > bound && self.evict(entry).unwrap_or(false) {
                total -= entry.bytes;
            }
        }
        Ok(())
    }

    /// Also ends a lease whose entry was only looked for, and never made.
    fn survey(&self, lease: PathBuf) -> Option<Entry> {
        let shelf = lease.parent()?.file_name()?.to_str()?.to_owned();
        let folder = self.root.join(&shelf).join(lease.file_name()?);
        let mut idle = Idle::take(&lease);
        if !folder.exists() {
            _ = idle.map(Idle::end);
            return None;
        }
        let bytes = idle.as_mut().and_then(|idle| idle.bytes(&folder).ok()).unwrap_or_else(|| measure(&folder));
        let last_use = fs::metadata(&lease).ok()?.modified().ok()?;
        Some(Entry { shelf, bytes, last_use, is_in_use: idle.is_none(), folder, lease })
    }

    /// Says whether the entry went. It stays if it has been used since it was listed.
    fn evict(&self, entry: &Entry) -> Result<bool> {
        let idle = Idle::take(&entry.lease).filter(|idle| idle.last_use().is_ok_and(|time| time == entry.last_use));
        let Some(idle) = idle else { return Ok(false) };
        // It leaves in one step, so that nobody ever finds half of it. A sweep finishes what we cannot.
        let name =
            format!("{SCRATCH_PREFIX}{}-{}", entry.shelf, entry.folder.file_name().unwrap_or_default().display());
        let evicted = self.shelf(SCRATCH)?.join(name);
        fs::rename(&entry.folder, &evicted).with_context(|| format!("cannot remove {}", entry.folder.display()))?;
        // A clone has a lock file beside it.
        _ = fs::remove_file(entry.folder.with_extension("lock"));
        idle.end()?;
        _ = fs::remove_dir_all(evicted);
        Ok(true)
    }

    /// Removes the scratch folders that killed processes left.
    fn sweep(&self) -> Result<()> {
        let shelf = self.root.join(SCRATCH);
        if !shelf.is_dir() {
            return Ok(());
        }
        let is_abandoned = |folder: &PathBuf| {
            folder.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(SCRATCH_PREFIX.as_bytes()))
                && File::open(folder).is_ok_and(|folder| folder.try_lock().is_ok())
        };
        let turn = lock(&shelf)?;
        let abandoned: Vec<_> = children(&shelf).filter(is_abandoned).collect();
        drop(turn);
        // Another process may be removing them too.
        abandoned.iter().for_each(|folder| _ = fs::remove_dir_all(folder));
        Ok(())
    }
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|child| child.path())
}
