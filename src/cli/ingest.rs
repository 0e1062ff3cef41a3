//! `boa-fuse ingest`

use std::ffi::OsString;
use std::num::NonZero;
use std::path::PathBuf;

use anyhow::Result;
use boa_fuse_ingest::Selection;
use clap::Args;

use super::options::plain_driver;
use super::spark::{self, Placement};
use crate::console::Console;
use crate::driver::Data;

/// Turn repositories into a dataset, or bring one up to date
#[derive(Args)]
#[command(after_help = "Example:\n  boa-fuse ingest clones/ --metadata projects.json --out corpus/")]
pub struct Ingest {
    /// A git repository or URL, a folder of repositories, a source folder, or a dataset of Boa's
    #[arg(value_name = "SOURCE", required = true)]
    sources: Vec<OsString>,
    /// The dataset's folder
    #[arg(long, value_name = "DATASET")]
    out: PathBuf,
    /// Remove the projects that are not among the sources, or cannot be read, and replace those with a source's id
    #[arg(long)]
    prune: bool,
    /// The number of workers [default: the cores available]
    #[arg(long, value_name = "N")]
    workers: Option<NonZero<u16>>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    placement: Placement,
}

impl Ingest {
    pub fn run(self, console: &Console) -> Result<()> {
        let data = Data::new(self.sources, &self.selection);
        let driver = plain_driver(console, self.workers)?;
        if let Some(cluster) = self.placement.cluster()? {
            return spark::ingest(&cluster, &driver, &data, &self.out, self.prune);
        }
        console.status(driver.ingest(&data, &self.out, self.prune)?);
        Ok(())
    }
}
