use std::fs;
use std::io::Cursor;
use std::path::Path;

use boa_fuse_dataset::{Dataset, Level, Manifest, Needs, NewerFormat, Segment, Writer, split_integer};
use fastrand::Rng;
use tempfile::tempdir;

use crate::sample::{self, describe_segment, segment_path};

const HEADER_LENGTH: usize = 80;

/// The file cut short, and with one bit flipped, at places all through it.
fn damaged(bytes: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    (0..bytes.len()).step_by(7).flat_map(|position| {
        let mut flipped = bytes.to_vec();
        flipped[position] ^= 1 << (position % 8);
        [bytes[..position].to_vec(), flipped]
    })
}

fn read_whole(folder: &Path) -> anyhow::Result<()> {
    let dataset = Dataset::open(folder)?;
    [Needs::default(), Needs::ALL]
        .into_iter()
        .try_for_each(|needs| dataset.load(&dataset.segments()[0], needs).map(drop))
}

fn refusal(manifest: &str) -> anyhow::Error {
    <Manifest>::read(Cursor::new(manifest)).unwrap_err()
}

#[test]
fn any_cut_or_flip_is_an_error_that_names_the_file() {
    let folder = tempdir().unwrap();
    let segment = segment_path(&sample::dataset(folder.path(), "a"));
    for path in [segment, folder.path().join("boa-fuse-dataset.json")] {
        let bytes = fs::read(&path).unwrap();
        for bytes in damaged(&bytes) {
            fs::write(&path, bytes).unwrap();
            assert_eq!(read_whole(folder.path()).unwrap_err().to_string(), format!("cannot read {}", path.display()));
        }
        fs::write(&path, bytes).unwrap();
    }
}

#[test]
fn a_sound_segment_under_another_name_is_damage_and_can_be_removed() {
    let (folder, other) = (tempdir().unwrap(), tempdir().unwrap());
    let dataset = sample::dataset(folder.path(), "a");
    let writer = Writer::open(folder.path()).unwrap();
    assert_eq!(writer.remove_damaged_segments().unwrap(), 0);
    fs::copy(segment_path(&sample::dataset(other.path(), "b")), segment_path(&dataset)).unwrap();
    assert!(format!("{:#}", read_whole(folder.path()).unwrap_err()).contains("its name does not match"));
    assert_eq!(writer.remove_damaged_segments().unwrap(), 1);
    assert!(!dataset.has_all_segments());
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let error = refusal(r#"{"format": 7, "anything": "else"}"#);
    assert!(error.is::<NewerFormat>());
    assert_eq!(error.to_string(), "it has format 7, and this boa-fuse reads only up to format 2");
}

#[test]
fn a_manifest_may_gain_a_line_end() {
    let folder = tempdir().unwrap();
    let dataset = sample::dataset(folder.path(), "a");
    let edited = [dataset.manifest().encode().unwrap(), b"\r\n".to_vec()].concat();
    assert_eq!(&Manifest::read(Cursor::new(edited)).unwrap(), dataset.manifest());
}

#[test]
fn a_manifest_cannot_name_a_file_outside_its_folder() {
    let folder = tempdir().unwrap();
    let mut manifest = sample::dataset(folder.path(), "a").manifest().clone();
    manifest.segments[0].file.insert_str(0, "../");
    let dataset = serde_json::to_string(&manifest).unwrap();
    let checksum = xxhash_rust::xxh3::xxh3_128(dataset.as_bytes());
    let forged = format!(r#"{{"format":1,"checksum":"{checksum:032x}","dataset":{dataset}}}"#);
    assert!(format!("{:#}", refusal(&forged)).contains("not the name of a segment"));
}

#[test]
fn whatever_loads_under_a_forged_checksum_can_be_walked() {
    let folder = tempdir().unwrap();
    let original = fs::read(segment_path(&sample::dataset(folder.path(), "a"))).unwrap();
    let (mut random, mut loaded) = (Rng::with_seed(1), 0);
    for _ in 0..3000 {
        let mut bytes = original.clone();
        let position = random.usize(HEADER_LENGTH..bytes.len());
        bytes[position] = if random.bool() { random.u8(..) } else { bytes[position] ^ 1 << random.u8(..8) };
        Segment::reseal(&mut bytes);
        let trees = random.choice([Level::None, Level::Head, Level::All, Level::All]).unwrap();
        match Segment::decode(&bytes, Needs { revisions: random.u8(..4) > 0, trees, parsed: trees }) {
            Ok(segment) => loaded += describe_segment(&segment).len(),
            Err(error) => assert!(!format!("{error:#}").contains("a checksum does not match"), "{error:#}"),
        }
    }
    assert!((300..2700).contains(&loaded), "{loaded} loaded");
}

#[test]
fn a_forged_length_allocates_nothing() {
    let folder = tempdir().unwrap();
    let mut bytes = fs::read(segment_path(&sample::dataset(folder.path(), "a"))).unwrap();
    let mut streams = &bytes[HEADER_LENGTH..];
    (0..4).for_each(|_count| assert!(split_integer(&mut streams).is_some()));
    let first_length = bytes.len() - streams.len();
    bytes[first_length..][..5].copy_from_slice(&[0xff, 0xff, 0xff, 0xff, 0x07]);
    Segment::reseal(&mut bytes);
    let error = Segment::decode(&bytes, Needs::default()).err().unwrap();
    assert!(format!("{error:#}").contains("too long for its block"), "{error:#}");
}
