//! Any bytes under a matching checksum are either refused, or give a manifest or a forest that can be used.

#![no_main]

use std::io::Cursor;

use boa_fuse_dataset::{Level, Manifest, Needs, Segment};
use boa_fuse_job::forest::Forest;
use boa_fuse_job::schema::{Class, Role};
use xxhash_rust::xxh3::xxh3_128;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match bytes.starts_with(b"{") {
        true => manifest(bytes),
        false => segment(bytes.to_vec()),
    }
});

/// Tries the bytes as a whole file, and as the part that the checksum covers.
fn manifest(bytes: &[u8]) {
    let decode = |bytes: &[u8]| <Manifest>::read(Cursor::new(bytes));
    let envelope = format!(r#"{{"format":1,"checksum":"{:032x}","dataset":"#, xxh3_128(bytes));
    for manifest in [bytes, &[envelope.as_bytes(), bytes, b"}"].concat()].map(decode).into_iter().flatten() {
        let again = decode(&manifest.encode().expect("what was read can be written"));
        assert_eq!(again.expect("what was written can be read").digest(), manifest.digest());
    }
}

fn segment(mut bytes: Vec<u8>) {
    Segment::reseal(&mut bytes);
    for needs in [Needs::default(), Needs { trees: Level::Head, ..Needs::ALL }, Needs::ALL] {
        let Ok(segment) = Segment::decode(&bytes, needs) else { continue };
        read_edges(&segment.history.forest(), segment.history.tags.len());
        read_edges(&segment.trees.forest(), segment.trees.tags.len());
    }
}

fn read_edges(forest: &Forest<'_>, nodes: usize) {
    for index in 0..nodes as u32 {
        std::hint::black_box(forest.node(index).ty());
        let (roles, targets) = forest.edges(index);
        for (role, &target) in roles.iter().zip(targets) {
            match Role(*role).class() {
                Class::Child | Class::Link => assert!(target < index, "children come before their parents"),
                Class::Text => assert!(std::str::from_utf8(forest.text(target).as_bytes()).is_ok()),
                Class::Number => assert!((target as usize) < forest.numbers.len()),
                Class::Inline | Class::Tree | Class::Tag => {}
            }
        }
    }
}
