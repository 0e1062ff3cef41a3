//! Finding the programs that a command line names, and naming them.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use boa_fuse_ingest::Selection;
use walkdir::WalkDir;

use super::{Data, Entry};
use crate::console::Console;
use crate::source::Source;
use crate::syntax::MAX_BYTES;

/// Each argument is a file or a folder of them, perhaps with `@DATA`. Those that cannot be read are reported.
pub fn discover(arguments: &[PathBuf], default: Option<&Data>, selection: &Selection, console: &Console) -> Vec<Entry> {
    let (mut found, mut seen, mut folders) = (Vec::new(), HashSet::new(), HashMap::new());
    for argument in arguments {
        let (path, data) = split_data(argument);
        let data = data.map(|data| Data::new([data], selection)).or(default.cloned());
        for file in program_files(path).map_err(|error| console.error(error)).unwrap_or_default() {
            let place = place(&file, &mut folders);
            if seen.insert((place.clone(), data.clone())) {
                found.push((file, place, data.clone()));
            }
        }
    }
    let names = names(&found.iter().map(|(_, place, data)| (place.as_path(), data.as_ref())).collect::<Vec<_>>());
    let entries = found.into_iter().zip(names).filter_map(|((file, _, data), name)| {
        let source = Arc::new(read_despite_flaws(&file).map_err(|error| console.error(error)).ok()?);
        Some(Entry { name, source, path: Some(file), data, weight: None, release: 0.0 })
    });
    entries.collect()
}

pub fn read_source(path: &Path) -> Result<Source> {
    let mut source = read_despite_flaws(path)?;
    source.flaw.take().map_or(Ok(source), |flaw| bail!(flaw))
}

fn read_despite_flaws(path: &Path) -> Result<Source> {
    // With room for most programs, one call reads them.
    let (mut bytes, context) = (Vec::with_capacity(16 << 10), format!("cannot read {}", path.display()));
    // Line ends may still shrink, so the exact limit is the parser's to apply.
    let read = File::open(path).and_then(|file| file.take(2 * MAX_BYTES as u64 + 1).read_to_end(&mut bytes));
    let is_too_long = read.with_context(|| context.clone())? > 2 * MAX_BYTES;
    let mut source = Source::new(path.display().to_string(), &String::from_utf8_lossy(&bytes));
    if is_too_long {
        source.flaw = Some(format!("{context}: a program may have at most {MAX_BYTES} bytes"));
    } else if str::from_utf8(&bytes).is_err() {
        source.flaw = Some(format!("{context}: it is not UTF-8 text; save it as UTF-8"));
    }
    Ok(source)
}

/// `a.boa@PATH`. A file whose own name holds an `@` is taken whole.
fn split_data(argument: &Path) -> (&Path, Option<&OsStr>) {
    let bytes = argument.as_os_str().as_bytes();
    let marks = (0..bytes.len()).filter(|at| bytes[*at] == b'@' && !argument.exists());
    let mut splits =
        marks.map(|at| (Path::new(OsStr::from_bytes(&bytes[..at])), Some(OsStr::from_bytes(&bytes[at + 1..]))));
    splits.find(|(program, _)| program.exists()).unwrap_or((argument, None))
}

/// The file itself, or the `.boa` files under a folder.
pub fn program_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let is_visible = |entry: &walkdir::DirEntry| entry.depth() == 0 || !entry.file_name().as_bytes().starts_with(b".");
    let entries = WalkDir::new(path).sort_by_file_name().into_iter().filter_entry(is_visible);
    let mut files = entries.map(|entry| Ok(entry?.into_path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("boa")) && !file.is_dir()
    });
    ensure!(!files.is_empty(), "there is no .boa file in {}", path.display());
    Ok(files)
}

/// The file's absolute path, without `..`. A link keeps its own name.
fn place(file: &Path, folders: &mut HashMap<PathBuf, PathBuf>) -> PathBuf {
    let parent = std::path::absolute(file).ok().and_then(|file| Some(file.parent()?.to_owned())).unwrap_or_default();
    let folder = folders.entry(parent).or_insert_with_key(|parent| parent.canonicalize().unwrap_or_default());
    folder.join(file.file_name().unwrap_or_default())
}

/// A file's stem, or where stems collide, its path from the colliding files' common folder. Letter case does not
/// tell names apart, since it does not on every file system.
fn names(programs: &[(&Path, Option<&Data>)]) -> Vec<String> {
    let stem = |place: &Path| place.file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
    let mut namesakes: HashMap<String, Vec<&Path>> = HashMap::new();
    programs.iter().for_each(|(place, _)| namesakes.entry(stem(place)).or_default().push(place));
    let mut taken = HashSet::new();
    let names = programs.iter().map(|(place, data)| {
        let others = &namesakes[&stem(place)];
        let common = place.ancestors().skip(1).find(|folder| others.iter().all(|other| other.starts_with(folder)));
        let relative = common.and_then(|folder| place.strip_prefix(folder).ok()).unwrap_or(place);
        let mut name = relative.with_extension("").to_string_lossy().into_owned();
        // As a folder of tables, `.` or `..` would be another folder.
        if name.rsplit('/').next().is_some_and(|stem| stem.bytes().all(|byte| byte == b'.')) {
            name = relative.to_string_lossy().into_owned();
        }
        if let Some(data) = data.filter(|_| others.iter().filter(|other| other == &place).count() > 1) {
            name = format!("{name}@{}", data.name());
        }
        let numbered = (1..).map(|number| if number == 1 { name.clone() } else { format!("{name}-{number}") });
        numbered.into_iter().find(|name| taken.insert(name.to_lowercase())).unwrap_or_default()
    });
    names.collect()
}
