//! `boa-fuse info`

use std::ffi::OsString;

use anyhow::Result;
use boa_fuse_dataset::Needs;
use boa_fuse_ingest::Selection;
use clap::Args;

use super::options::plain_driver;
use crate::console::Console;
use crate::driver::Data;

/// Show a dataset's projects, commits, languages, parse failures and size
#[derive(Args)]
#[command(after_help = "Example:\n  boa-fuse info corpus/")]
pub struct Info {
    /// Anything that --data takes
    #[arg(value_name = "DATA", required = true)]
    sources: Vec<OsString>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    selection: Selection,
}

impl Info {
    pub fn run(self, console: &Console) -> Result<()> {
        let dataset = plain_driver(console, None)?.open(&Data::new(self.sources, &self.selection), Needs::ALL)?;
        let info = boa_fuse_ingest::info(&dataset);
        super::print(if self.json { serde_json::to_string_pretty(&info)? } else { info.to_string() }.trim_end())
    }
}
