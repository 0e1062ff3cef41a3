use std::{fs, thread};

use boa_fuse_dataset::{Dataset, Manifest, Needs, Writer, is_dataset};
use tempfile::tempdir;

use crate::sample::{self, segment_path};

#[test]
fn a_folder_with_other_files_is_left_alone() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("thesis.tex"), "").unwrap();
    let error = Writer::open(folder.path()).unwrap_err();
    assert!(error.to_string().contains("is not empty and is not a boa-fuse dataset"), "{error}");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn the_next_writer_clears_up_after_an_interrupted_one() {
    let folder = tempdir().unwrap();
    let abandoned = sample::project("a").write(&Writer::open(folder.path()).unwrap()).unwrap();
    let names = [abandoned.file.as_str(), ".boa-fuse-unfinished-x", "notes.segment"];
    names[1..].iter().for_each(|name| fs::write(folder.path().join(name), "").unwrap());
    assert!(!is_dataset(folder.path()));
    sample::dataset(folder.path(), "b");
    assert_eq!(names.map(|name| folder.path().join(name).exists()), [false, false, true]);
}

#[test]
fn an_old_segment_stays_until_its_last_reader_is_done() {
    let folder = tempdir().unwrap();
    let old = sample::dataset(folder.path(), "a");
    let path = segment_path(&old);
    assert_ne!(sample::dataset(folder.path(), "b").manifest().digest(), old.manifest().digest());
    old.load(&old.segments()[0], Needs::ALL).unwrap();
    drop(old);
    Writer::open(folder.path()).unwrap().finish().unwrap();
    assert!(!path.exists());
}

#[test]
fn writers_take_turns_and_break_no_reader() {
    let folder = tempdir().unwrap();
    let add_projects = |prefix: &str| {
        for number in 0..5 {
            let writer = Writer::open(folder.path()).unwrap();
            let mut segments = writer.manifest().unwrap().unwrap_or_default().segments;
            segments.push(sample::project(&format!("{prefix}{number}")).write(&writer).unwrap());
            sample::commit(&writer, segments);
            writer.finish().unwrap();
            let dataset = Dataset::open(folder.path()).unwrap();
            dataset.segments().iter().for_each(|info| drop(dataset.load(info, Needs::ALL).unwrap()));
        }
    };
    thread::scope(|scope| {
        ["a", "b", "c"].into_iter().for_each(|prefix| drop(scope.spawn(move || add_projects(prefix))))
    });
    assert_eq!(Dataset::open(folder.path()).unwrap().segments().len(), 15);
}

#[test]
fn the_projects_of_segments_may_interleave_but_not_change_order() {
    let folder = tempdir().unwrap();
    let writer = Writer::open(folder.path()).unwrap();
    let manifest = |first, second| {
        let mut pack = sample::project(first);
        sample::add_project(&mut pack, second);
        let segments = [pack, sample::project("b")].map(|pack| pack.write(&writer).unwrap()).into();
        let mut manifest = Manifest { segments, ..Manifest::default() };
        manifest.rank_by_id();
        manifest
    };
    let interleaved = manifest("a", "c");
    assert_eq!(interleaved.projects().map(|project| project.rank).collect::<Vec<_>>(), [0, 2, 1]);
    writer.commit(&interleaved).unwrap();
    assert!(writer.commit(&manifest("c", "a")).unwrap_err().to_string().contains("out of order"));
    assert_eq!(writer.manifest().unwrap(), Some(interleaved));
}
