//! The files around the messages.

use std::fs;
use std::io::Cursor;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

use boa_fuse_dataset::Dataset;
use boa_fuse_import::hadoop::{Key, SequenceFile};
use boa_fuse_import::{Options, import};
use fastrand::Rng;
use tempfile::{TempDir, tempdir};

use crate::writing::{self, Layout, Record, integer, layouts, sequence_file, text};
use crate::{Imported, fixture};

const FILES: [&str; 3] = ["projects.seq", "ast/data", "commit/data"];

fn records(bytes: &[u8]) -> anyhow::Result<Vec<Record>> {
    let (mut file, mut records) = (SequenceFile::new(Cursor::new(bytes))?, Vec::new());
    while let Some(batch) = file.next_batch()? {
        records.extend(batch.keys.iter().cloned().zip(batch.values().map(<[u8]>::to_vec)));
    }
    Ok(records)
}

fn fixture_records(name: &str) -> Vec<Record> {
    records(&fs::read(fixture("keyed").join(name)).unwrap()).unwrap()
}

fn rewritten(layout: Layout) -> TempDir {
    let folder = tempdir().unwrap();
    FILES.iter().for_each(|name| writing::write(&folder.path().join(name), layout, &fixture_records(name)));
    folder
}

fn write_checksums(source: &Path) {
    let bytes = fs::read(source.join("projects.seq")).unwrap();
    let sums = bytes.chunks(512).flat_map(|chunk| crc32fast::hash(chunk).to_be_bytes());
    let sums: Vec<_> = b"crc\0\0\0\x02\0".iter().copied().chain(sums).collect();
    fs::write(source.join(".projects.seq.crc"), sums).unwrap();
}

fn assert_blames(error: &str, path: &Path) {
    assert!(error.starts_with(&format!("cannot read {}: ", path.display())), "{error}");
}

#[test]
fn every_layout_and_codec_gives_the_same_dataset() {
    let expected = Imported::new(&fixture("inline")).unwrap();
    let statistics = || expected.dataset.manifest().projects().map(|project| &project.statistics);
    assert_eq!(statistics().count(), 5);
    assert!(statistics().all(|statistics| statistics.revisions > 0 && statistics.head_trees.logical > 0));
    assert_eq!(Imported::new(&fixture("keyed")).unwrap().digest(), expected.digest());
    for layout in layouts() {
        assert_eq!(Imported::new(rewritten(layout).path()).unwrap().digest(), expected.digest(), "{layout:?}");
    }
}

/// The files are the fixture's `projects.seq`, as Hadoop 3.4.1 writes it with small blocks and Snappy chunks.
#[test]
fn every_layout_and_codec_is_read_as_hadoop_writes_it() {
    let files: Vec<_> = fs::read_dir(fixture("hadoop")).unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 8);
    for path in files {
        assert_eq!(records(&fs::read(&path).unwrap()).unwrap(), fixture_records(FILES[0]), "{path:?}");
    }
}

#[test]
fn projects_keep_their_order_whatever_the_number_of_workers() {
    let source = tempdir().unwrap();
    let ids: Vec<_> = (0..200).rev().map(|id| id.to_string()).collect();
    let project = |id: &String| [text(1, id), text(6, &"x".repeat(5000)), integer(21, 2)].concat();
    let records: Vec<_> = ids.iter().map(|id| (Key::Text(id.clone().into()), project(id))).collect();
    writing::write(&source.path().join("projects.seq"), Layout::Plain, &records);
    let [one, four] = [1, 4].map(|workers| {
        let (out, reported) = (tempdir().unwrap(), AtomicU64::new(0));
        let progress = |_| _ = reported.fetch_add(1, Ordering::Relaxed);
        import(source.path(), out.path(), &Options { workers, progress: Some(&progress) }).unwrap();
        assert_eq!(reported.into_inner(), 200);
        Dataset::open(out.path()).unwrap().manifest().clone()
    });
    assert_eq!(one, four);
    assert_eq!(one.segments.len(), 4);
    assert!(one.projects().map(|project| &project.id).eq(&ids));
    assert!(one.lacks.contains("stars") && !one.lacks.contains("description"));
}

#[test]
fn only_a_change_or_a_loss_is_imported_again() {
    let (source, out) = (rewritten(Layout::Plain), tempdir().unwrap());
    let is_unchanged = || import(source.path(), out.path(), &Options::default()).unwrap().unchanged;
    assert_eq!([is_unchanged(), is_unchanged()], [false, true]);
    writing::write(&source.path().join(FILES[0]), Layout::Plain, &fixture_records(FILES[0])[1..]);
    assert_eq!([is_unchanged(), is_unchanged()], [false, true]);
    fs::remove_file(out.path().join(&Dataset::open(out.path()).unwrap().segments()[0].file)).unwrap();
    assert_eq!([is_unchanged(), is_unchanged()], [false, true]);
    fs::write(out.path().join("boa-fuse-dataset.json"), "{").unwrap();
    assert_eq!([is_unchanged(), is_unchanged()], [false, true]);

    fs::write(source.path().join(FILES[0]), "SEQ").unwrap();
    import(source.path(), out.path(), &Options::default()).unwrap_err();
    let dataset = Dataset::open(out.path()).unwrap();
    assert!(dataset.has_all_segments() && dataset.manifest().projects().count() == 4);
}

#[test]
fn a_map_that_lacks_records_is_named() {
    for name in &FILES[1..] {
        let source = rewritten(Layout::Blocks("Default"));
        let path = source.path().join(name);
        writing::write(&path, Layout::Blocks("Default"), &fixture_records(name)[..6]);
        assert_blames(&Imported::new(source.path()).err().unwrap(), &path);
        fs::remove_file(&path).unwrap();
        assert_blames(&Imported::new(source.path()).err().unwrap(), &path);
    }
}

#[test]
fn trees_without_any_project_mean_that_the_projects_were_cut_off() {
    let source = rewritten(Layout::Plain);
    let path = source.path().join(FILES[0]);
    writing::write(&path, Layout::Plain, &[]);
    assert_blames(&Imported::new(source.path()).err().unwrap(), &path);
}

#[test]
fn projects_that_end_before_their_trees_get_a_warning_each_time() {
    let (source, out) = (rewritten(Layout::Plain), tempdir().unwrap());
    let warnings = || {
        let summary = import(source.path(), out.path(), &Options::default()).unwrap();
        summary.warnings(source.path()).collect::<String>()
    };
    assert_eq!(warnings(), "");
    let path = source.path().join(FILES[0]);
    writing::write(&path, Layout::Plain, &fixture_records(FILES[0])[..3]);
    for _ in 0..2 {
        assert!(warnings().starts_with(&format!("{} may be cut short", path.display())));
    }

    // Hadoop's checksums show that it was written so.
    write_checksums(source.path());
    assert!(!Imported::new(source.path()).unwrap().summary.seems_cut_short);
}

#[test]
fn a_map_that_ends_before_its_index_is_named() {
    let source = rewritten(Layout::Plain);
    let path = source.path().join("comments/data");
    writing::write(&path, Layout::Plain, &[]);
    fs::copy(fixture("keyed").join("ast/index"), path.with_file_name("index")).unwrap();
    assert_blames(&Imported::new(source.path()).err().unwrap(), &path);
    fs::remove_file(&path).unwrap();
    assert_blames(&Imported::new(source.path()).err().unwrap(), &path);
}

#[test]
fn a_cut_or_flipped_file_is_named_or_makes_no_difference() {
    let (source, mut random) = (rewritten(Layout::Blocks("Default")), Rng::with_seed(1));
    let expected = Imported::new(source.path()).unwrap().digest();
    for path in FILES.map(|name| source.path().join(name)) {
        let original = fs::read(&path).unwrap();
        for _ in 0..40 {
            let (mut bytes, position) = (original.clone(), random.usize(..original.len()));
            bytes[position] ^= 1 << random.u8(..8);
            bytes.truncate(if random.bool() { position } else { original.len() });
            fs::write(&path, bytes).unwrap();
            match Imported::new(source.path()) {
                Ok(imported) => assert_eq!(imported.digest(), expected),
                Err(error) => assert_blames(&error, &path),
            }
        }
        fs::write(&path, original).unwrap();
    }
}

#[test]
fn changed_messages_are_refused_or_make_a_sound_dataset() {
    let (source, mut random, mut refused) = (rewritten(Layout::Plain), Rng::with_seed(2), 0);
    for path in FILES.map(|name| source.path().join(name)) {
        let original = fs::read(&path).unwrap();
        for _ in 0..30 {
            let mut bytes = original.clone();
            bytes[random.usize(..original.len())] = random.u8(..);
            fs::write(&path, bytes).unwrap();
            if let Err(error) = Imported::new(source.path()) {
                assert!(error.starts_with(&format!("cannot read {}", source.path().display())), "{error}");
                refused += 1;
            }
        }
        fs::write(&path, original).unwrap();
    }
    assert!(refused > 30, "{refused}");
}

#[test]
fn hadoops_checksums_guard_a_file_that_has_none_of_its_own() {
    let source = rewritten(Layout::Plain);
    let path = source.path().join("projects.seq");
    let mut bytes = fs::read(&path).unwrap();
    write_checksums(source.path());
    Imported::new(source.path()).unwrap();
    let name = bytes.windows(7).position(|window| window == b"almanac").unwrap();
    bytes[name] = b'A';
    fs::write(&path, bytes).unwrap();
    assert!(Imported::new(source.path()).err().unwrap().ends_with("does not match the checksums in .projects.seq.crc"));
}

#[test]
fn the_reader_survives_any_change_and_trusts_only_checked_values() {
    let (original, mut random) = (fixture_records("commit/data")[..5].to_vec(), Rng::with_seed(3));
    for layout in layouts() {
        let file = sequence_file(layout, &original);
        let is_checked = !matches!(layout, Layout::Plain | Layout::Records("Snappy") | Layout::Blocks("Snappy"));
        for _ in 0..300 {
            let mut bytes = file.clone();
            bytes[random.usize(..file.len())] = random.u8(..);
            if let (Ok(records), true) = (records(&bytes), is_checked) {
                let values = |records: &[Record]| records.iter().map(|(_, value)| value.clone()).collect::<Vec<_>>();
                assert_eq!(values(&records), values(&original), "{layout:?}");
            }
        }
    }
}
