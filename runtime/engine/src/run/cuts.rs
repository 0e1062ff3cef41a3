//! Where a project's revisions are cut into [units](Portion::UNITS) of about equal work for a job.

use std::ops::Range;

use boa_fuse_dataset::Level;
use boa_fuse_job::abi::Portion;
use boa_fuse_job::forest::Node;
use boa_fuse_job::schema::{ChangedFile, CodeRepository, NodeType, Project, Revision};

use crate::Job;

// What a job that reads each of these spends on it, in bytes of a commit's message.
const REVISION: u64 = 32;
const FILE: u64 = 16;
const TREE: u64 = 1024;

/// The weights for one job. They come from its plan alone, so that all of its tasks cut alike.
#[derive(Clone, Copy)]
pub struct Scale {
    log_byte: u64,
    file: u64,
    tree: u64,
}

/// The first revision of each unit, and the end of the last.
pub struct Cuts([u32; Portion::UNITS as usize + 1]);

impl Scale {
    pub fn of(job: &Job) -> Scale {
        let cut = || job.programs.iter().filter(|program| program.is_divisible);
        Scale {
            log_byte: cut().any(|program| program.shape.reads_logs).into(),
            file: FILE * u64::from(cut().any(|program| program.shape.reads_files)),
            tree: TREE * u64::from(cut().any(|program| program.needs.trees == Level::All)),
        }
    }

    /// The job does not cut a project with several repositories.
    pub fn cut(self, project: Node<'_>) -> Cuts {
        let repository = project.node_or_blank(Project::code_repositories, NodeType::CodeRepository);
        let (mut starts, mut total) = (Vec::new(), 0);
        for revision in repository.nodes(CodeRepository::revisions) {
            starts.push(total * u64::from(Portion::UNITS));
            total += self.weigh(revision);
        }
        Cuts(std::array::from_fn(|unit| starts.partition_point(|start| *start < total * unit as u64) as u32))
    }

    /// One file stands for all of its revision: a large commit is mostly all code or none.
    fn weigh(self, revision: Node<'_>) -> u64 {
        let mut files = revision.nodes(Revision::files);
        let count = files.len();
        let has_tree = self.tree > 0 && files.nth(count / 2).is_some_and(|file| file.has(ChangedFile::tree));
        let log = self.log_byte * revision.text(Revision::log).len() as u64;
        REVISION + log + count as u64 * (self.file + self.tree * u64::from(has_tree))
    }
}

impl Cuts {
    /// The positions of a portion's revisions.
    pub fn revisions(&self, portion: Portion) -> Range<u32> {
        self.0[portion.start as usize]..self.0[portion.end as usize]
    }
}
