//! The store. A dataset is a folder with a [`Manifest`] that lists immutable segments, each with whole projects.
//!
//! ```text
//! forests --(Pack)--> Writer::write_segment --> SegmentInfo --> Writer::commit
//! Dataset::open --> Dataset::load --> Segment
//! ```
//!
//! Nothing read from disk is trusted: a forest that loads can be walked without a check of its own.

mod block;
mod envelope;
mod folder;
mod manifest;
mod needs;
mod pack;
mod segment;
mod statistics;

pub use block::{put_integer, split_integer};
pub use folder::{Dataset, Writer, is_dataset, write_segment};
pub use manifest::{Listed, Manifest, ProjectBrief, ProjectInfo, SegmentInfo};
pub use needs::{Level, Needs};
pub use pack::Pack;
pub use segment::Segment;
pub use statistics::{NodeCounts, Statistics};

/// The version of the format that this crate writes, and the newest that it reads.
pub const FORMAT: u32 = 2;

/// The error for a dataset that a later boa-fuse wrote. Unlike a damaged one, it should not be replaced.
#[derive(Debug)]
pub struct NewerFormat(pub u32);

impl std::fmt::Display for NewerFormat {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "it has format {}, and this boa-fuse reads only up to format {FORMAT}", self.0)
    }
}

fn check_format(format: u32) -> anyhow::Result<()> {
    anyhow::ensure!(format <= FORMAT, NewerFormat(format));
    anyhow::ensure!(format > 0, "it is damaged: there is no format 0");
    Ok(())
}
