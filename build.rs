//! Digests the compiler's source, so that a job which another version generated is never taken from the cache.

use std::error::Error;
use std::hash::{DefaultHasher, Hash, Hasher};

fn main() -> Result<(), Box<dyn Error>> {
    let mut hasher = DefaultHasher::new();
    for folder in ["grammar", "src", "runtime/services/src"]
        .into_iter()
        .filter(|folder| std::fs::exists(folder).is_ok_and(|it| it))
    {
        println!("cargo::rerun-if-changed={folder}");
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry?;
            if entry.file_type().is_file() {
                std::fs::read(entry.path())?.hash(&mut hasher);
            }
        }
    }
    println!("cargo::rustc-env=BOA_FUSE_COMPILER={}-{:016x}", env!("CARGO_PKG_VERSION"), hasher.finish());
    Ok(())
}
