//! The compiled programs of a run.

use std::path::Path;

use anyhow::{Context, Result};
use boa_fuse_job::abi::{ENTRY_SYMBOL, Entry};

#[derive(Clone, Copy)]
pub struct Library {
    pub(crate) entry: &'static Entry,
}

impl Library {
    /// For programs that are linked into this process.
    pub fn new(entry: &'static Entry) -> Library {
        Library { entry }
    }

    /// Loads a job for the rest of the process. That runs its code, so it must be one that boa-fuse built.
    pub fn load(path: &Path) -> Result<Library> {
        let load = || -> Result<Library> {
            // A bare name would be looked for in the system's folders.
            let path = std::path::absolute(path)?;
            // SAFETY: A job has no initialisers of its own, and exports an `Entry` under this name. It is never
            // unloaded, since threads keep destructors that point into it.
            unsafe {
                let library = std::mem::ManuallyDrop::new(libloading::Library::new(&path)?);
                Ok(Library::new(&**library.get::<*const Entry>(ENTRY_SYMBOL)?))
            }
        };
        load().with_context(|| format!("cannot load the job {}", path.display()))
    }
}
