//! Damaged data gets an error that names the file, and a damaged cache is made again.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;

use crate::faults::{CENSUS, Lab, contents, copy_folder, names};
use crate::support::{checkout, files, fixture, fixture_repositories};

#[test]
fn a_damaged_dataset_of_ours_is_named() {
    let lab = Lab::new();
    lab.run(&["ingest", &fixture(), "--out=dataset"]).succeeds();
    let targets = [files(&lab.path("dataset"), "segment"), files(&lab.path("dataset"), "json")].concat();
    try_damage(&lab, &targets);

    let (answer, segment) = (lab.census("dataset"), &targets[0]);
    fs::remove_file(segment).unwrap();
    lab.run(&["census.boa", "--data=dataset"]).fails(1, segment.file_name().unwrap().to_str().unwrap());
    lab.run(&["ingest", &fixture(), "--out=dataset"]).succeeds();
    assert_eq!(lab.census("dataset"), answer);
}

#[test]
fn a_damaged_dataset_of_boas_is_named() {
    let lab = Lab::new();
    copy_folder(&checkout("tests/fixture/boa-dataset-keyed"), &lab, "dataset");
    try_damage(&lab, &["projects.seq", "ast/data", "commit/data"].map(|name| lab.path("dataset").join(name)));
}

/// Damage to bytes that the run has no use for may go unnoticed, and then the answer is right.
fn try_damage(lab: &Lab, targets: &[PathBuf]) {
    let (answer, mut random) = (lab.census("dataset"), Rng::with_seed(1));
    for target in targets {
        let (original, mut refusals) = (fs::read(target).unwrap(), 0);
        for round in 0..10 {
            let (mut bytes, position) = (original.clone(), random.usize(..original.len()));
            match round % 2 {
                0 => bytes.truncate(position),
                _ => bytes[position] ^= 1 << random.u8(..8),
            }
            fs::write(target, bytes).unwrap();
            let run = lab.run(&["census.boa", "--data=dataset"]);
            if run.code == Some(0) {
                assert_eq!(run.stdout, answer, "{} at {position}", target.display());
            } else {
                let name = target.strip_prefix(lab.path("")).unwrap();
                assert_eq!(run.fails(1, name.to_str().unwrap()).stdout, "");
                refusals += 1;
            }
        }
        assert!(refusals >= 5, "{}", target.display());
        fs::write(target, original).unwrap();
    }
}

#[test]
fn format_1_opens_and_a_newer_one_is_refused_and_kept() {
    let lab = Lab::new();
    copy_folder(&checkout("runtime/dataset/tests/format-1"), &lab, "dataset");
    lab.census("dataset");

    let manifest = "dataset/boa-fuse-dataset.json";
    let newer = lab.read(manifest).replacen(r#""format":1"#, r#""format":99"#, 1);
    lab.write(manifest, &newer);
    lab.run(&["census.boa", "--data=dataset"]).fails(1, manifest).says("it has format 99");
    for source in [&fixture(), fixture_repositories()] {
        lab.run(&["ingest", source, "--out=dataset"]).fails(1, "it has format 99");
        assert_eq!(lab.read(manifest), newer);
    }
}

#[test]
fn a_damaged_job_or_job_library_is_built_again() {
    let (lab, data) = (Lab::new(), fixture());
    let answer = lab.census(&data);
    let job = &files(&lab.path("cache/jobs"), std::env::consts::DLL_EXTENSION)[0];
    flip(job);
    assert_eq!(lab.census(&data), answer);
    assert_eq!((lab.builds("rlib"), lab.builds("cdylib")), (1, 2));

    flip(&files(&lab.path("cache/runtime"), "rlib")[0]);
    fs::write(job, "").unwrap();
    assert_eq!(lab.census(&data), answer);
    assert_eq!((lab.builds("rlib"), lab.builds("cdylib")), (2, 3));
}

#[test]
fn a_damaged_build_folder_is_not_trusted() {
    let (lab, data) = (Lab::new(), fixture());
    let (builds, program) = (lab.path("cache/builds"), r#"s: output set of string; s << "genuine";"#);
    let run_after_edit = |number: u32| {
        lab.write("census.boa", format!("{CENSUS} edit := {number};"));
        lab.run(&["census.boa", "-e", program, "--data", &data]).succeeds().stdout
    };
    let answer = run_after_edit(0);

    // The module that is not edited would still link, and give a wrong answer.
    let damage = |object: &PathBuf| {
        let mut bytes = fs::read(object).unwrap();
        let position = bytes.windows(7).position(|window| window == b"genuine")?;
        bytes[position] ^= 1;
        fs::write(object, bytes).ok()
    };
    assert!(files(&builds, "o").iter().filter_map(damage).count() > 0);
    assert_eq!(run_after_edit(1), answer);

    names(&builds).iter().for_each(|name| flip(&builds.join(name)));
    assert_eq!(run_after_edit(2), answer);
}

#[test]
fn damaged_converted_data_and_timings_are_made_again() {
    let lab = Lab::new();
    for data in [&fixture(), fixture_repositories()] {
        let answer = lab.census(data);
        for extension in ["segment", "json"] {
            files(&lab.path("cache/datasets"), extension).iter().for_each(|file| flip(file));
            assert_eq!(lab.census(data), answer);
        }
        contents(&lab.path("cache/timings"))
            .keys()
            .for_each(|name| _ = lab.write(&format!("cache/timings/{name}"), "{"));
        assert_eq!(lab.census(data), answer);
    }
}

/// Changes a bit near the end, where a segment has its trees.
fn flip(file: &Path) {
    let mut bytes = fs::read(file).unwrap();
    let position = bytes.len() * 9 / 10;
    bytes.get_mut(position).into_iter().for_each(|byte| *byte ^= 4);
    fs::write(file, bytes).unwrap();
}
