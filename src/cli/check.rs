//! `boa-fuse check`

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Programs, plain_driver};
use crate::console::Console;
use crate::plural::count;

/// Report the errors in programs; needs no rustc
#[derive(Args)]
#[command(after_help = "Example:\n  boa-fuse check queries/")]
pub struct Check {
    /// A .boa file or a folder of them
    #[arg(value_name = "PROGRAM", required_unless_present = "text")]
    paths: Vec<PathBuf>,
    /// A program's text
    #[arg(short = 'e', value_name = "TEXT", allow_hyphen_values = true)]
    text: Vec<String>,
}

impl Check {
    pub fn run(self, console: &Console) -> Result<()> {
        let entries = Programs { paths: self.paths, text: self.text, ..Programs::default() }.entries(console)?;
        let (all, sound) = (entries.len(), plain_driver(console, None)?.compile(entries).len());
        match all - sound {
            0 if all == 0 => {}
            0 => console.status(format_args!("no errors in {}", count(all, "program"))),
            faulty => console.status(format_args!("errors in {faulty} of {}", count(all, "program"))),
        }
        Ok(())
    }
}
