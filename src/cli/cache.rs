//! `boa-fuse cache`

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::Result;
use bytesize::ByteSize;
use clap::{Args, Subcommand};
use indicatif::HumanDuration;

use crate::cache::{self, Entry};
use crate::console::Console;
use crate::plural::count;

const AFTER_HELP: &str = "\
Examples:
  boa-fuse cache
  boa-fuse cache clear

BOA_FUSE_CACHE names the cache's folder. BOA_FUSE_CACHE_SIZE bounds it; the default is 10GiB.";

/// List or clear the cache of jobs, datasets, clones and results
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct Cache {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Subcommand)]
enum Action {
    /// Remove all that no running process uses
    #[command(after_help = "Example:\n  boa-fuse cache clear")]
    Clear,
}

impl Cache {
    pub fn run(self, console: &Console) -> Result<()> {
        let cache = cache::Cache::locate()?;
        let Some(Action::Clear) = self.action else { return super::print(listing(&cache)) };
        let removed = cache.clear()?;
        let freed = ByteSize(removed.iter().map(|entry| entry.bytes).sum());
        console.status(format_args!("removed {}, which frees {freed}", count(removed.len(), "item")));
        let kept = cache.entries().len();
        if kept > 0 {
            console.status(format_args!("kept {} that another process is using", count(kept, "item")));
        }
        Ok(())
    }
}

fn listing(cache: &cache::Cache) -> String {
    let (entries, mut shelves) = (cache.entries(), BTreeMap::<&str, Vec<&Entry>>::new());
    entries.iter().for_each(|entry| shelves.entry(&entry.shelf).or_default().push(entry));
    let row = |(shelf, entries): (&str, Vec<&Entry>)| {
        let size = ByteSize(entries.iter().map(|entry| entry.bytes).sum()).to_string();
        let last_use = match entries.iter().map(|entry| entry.last_use.elapsed().unwrap_or(Duration::ZERO)).min() {
            _ if entries.iter().any(|entry| entry.is_in_use) => "in use".to_owned(),
            Some(since) => format!("{} ago", HumanDuration(since)),
            None => "never".to_owned(),
        };
        format!("\n{shelf:10} {:>8} {size:>11}  {last_use}", entries.len())
    };
    let rows: String = shelves.into_iter().chain([("total", entries.iter().collect())]).map(row).collect();
    let bound = cache.bound().map(|bound| format!(", bounded at {}", ByteSize(bound))).unwrap_or_default();
    format!("{}{bound}\n\n{:10} {:>8} {:>11}  last use{rows}", cache.root().display(), "shelf", "entries", "size")
}
