//! Any bytes are either refused, or give one value for each key.

#![no_main]

use std::io::Cursor;

use boa_fuse_import::hadoop::SequenceFile;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let open = || SequenceFile::new(Cursor::new(bytes));
    let (Ok(mut records), Ok(mut keys)) = (open(), open()) else { return };
    while let Ok(Some(batch)) = records.next_batch() {
        assert_eq!(batch.values().count(), batch.keys.len());
        assert_eq!(keys.next_keys().expect("the keys can be read alone"), Some(batch.keys));
    }
});
