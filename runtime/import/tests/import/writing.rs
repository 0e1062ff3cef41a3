//! Writing Boa's files, so as to read them.

use std::fs;
use std::io::Write;
use std::path::Path;

use boa_fuse_import::hadoop::Key;

const SYNC: &[u8; 20] = b"\xff\xff\xff\xffsixteen of sync!";

pub type Record = (Key, Vec<u8>);

#[derive(Clone, Copy, Debug)]
pub enum Layout {
    Plain,
    Records(&'static str),
    /// Of three records each.
    Blocks(&'static str),
}

pub fn layouts() -> impl Iterator<Item = Layout> {
    let codecs = ["Default", "Gzip", "BZip2", "Snappy"].into_iter();
    codecs.flat_map(|codec| [Layout::Records(codec), Layout::Blocks(codec)]).chain([Layout::Plain])
}

pub fn write(path: &Path, layout: Layout, records: &[Record]) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, sequence_file(layout, records)).unwrap();
}

pub fn sequence_file(layout: Layout, records: &[Record]) -> Vec<u8> {
    let class = |name: &str| counted(format!("org.apache.hadoop.io.{name}").as_bytes());
    let keys = class(if let Some((Key::Text(_), _)) = records.first() { "Text" } else { "LongWritable" });
    let compression = match layout {
        Layout::Plain => vec![0, 0],
        Layout::Records(codec) => [vec![1, 0], class(&format!("compress.{codec}Codec"))].concat(),
        Layout::Blocks(codec) => [vec![1, 1], class(&format!("compress.{codec}Codec"))].concat(),
    };
    let metadata = b"\0\0\0\x01\x01k\x01v";
    let mut file = [b"SEQ\x06".as_slice(), &keys, &class("BytesWritable"), &compression, metadata, &SYNC[4..]].concat();
    for group in records.chunks(3) {
        file.extend(SYNC);
        let keys: Vec<_> = group.iter().map(|(key, _)| key_bytes(key)).collect();
        let values: Vec<_> = group.iter().map(|(_, value)| [&word(value.len())[..], value].concat()).collect();
        if let Layout::Blocks(codec) = layout {
            file.extend(vint(group.len()));
            for items in [keys, values] {
                let lengths: Vec<_> = items.iter().flat_map(|item| vint(item.len())).collect();
                file.extend([lengths, items.concat()].iter().flat_map(|buffer| counted(&compress(codec, buffer))));
            }
            continue;
        }
        for (key, value) in keys.iter().zip(values) {
            let value = if let Layout::Records(codec) = layout { compress(codec, &value) } else { value };
            file.extend([&word(key.len() + value.len())[..], &word(key.len()), key, &value].concat());
        }
    }
    file
}

fn compress(codec: &str, bytes: &[u8]) -> Vec<u8> {
    let mut output = Vec::new();
    let mut encoder: Box<dyn Write> = match codec {
        "Default" => Box::new(flate2::write::ZlibEncoder::new(&mut output, flate2::Compression::fast())),
        "Gzip" => Box::new(flate2::write::GzEncoder::new(&mut output, flate2::Compression::fast())),
        "BZip2" => Box::new(bzip2::write::BzEncoder::new(&mut output, bzip2::Compression::fast())),
        _ => {
            let chunks = bytes.chunks(500).map(|chunk| snap::raw::Encoder::new().compress_vec(chunk).unwrap());
            let chunks = chunks.flat_map(|chunk| [&word(chunk.len())[..], &chunk].concat());
            return word(bytes.len()).into_iter().chain(chunks).collect();
        }
    };
    encoder.write_all(bytes).unwrap();
    drop(encoder);
    output
}

fn key_bytes(key: &Key) -> Vec<u8> {
    match key {
        Key::Number(number) => number.to_be_bytes().into(),
        Key::Text(text) => counted(text),
    }
}

fn word(value: usize) -> [u8; 4] {
    (value as u32).to_be_bytes()
}

fn vint(value: usize) -> Vec<u8> {
    let digits: Vec<_> = word(value).into_iter().skip_while(|byte| *byte == 0).collect();
    if value < 0x80 { vec![value as u8] } else { [vec![0x90 - digits.len() as u8], digits].concat() }
}

fn counted(bytes: &[u8]) -> Vec<u8> {
    [&vint(bytes.len()), bytes].concat()
}

/// A protobuf field with an integer.
pub fn integer(number: u64, value: i64) -> Vec<u8> {
    [varint(number << 3), varint(value as u64)].concat()
}

/// A protobuf field with a string.
pub fn text(number: u64, text: &str) -> Vec<u8> {
    message(number, &[text.into()])
}

/// A protobuf field with a message of these fields.
pub fn message(number: u64, fields: &[Vec<u8>]) -> Vec<u8> {
    let body = fields.concat();
    [varint(number << 3 | 2), varint(body.len() as u64), body].concat()
}

fn varint(value: u64) -> Vec<u8> {
    if value < 0x80 { vec![value as u8] } else { [vec![value as u8 | 0x80], varint(value >> 7)].concat() }
}
