//! Numbers of variable length, seven bits to a byte, and byte strings that follow their length.

use std::io;

pub use boa_fuse_dataset::put_integer as put_number;
use boa_fuse_dataset::split_integer;

#[inline(always)]
pub fn take_number(bytes: &mut &[u8]) -> io::Result<u64> {
    if let [byte @ ..0x80, rest @ ..] = *bytes {
        *bytes = rest;
        return Ok((*byte).into());
    }
    take_long_number(bytes)
}

fn take_long_number(bytes: &mut &[u8]) -> io::Result<u64> {
    split_integer(bytes).ok_or_else(damaged)
}

/// The sign goes in the lowest bit, so that a number near zero is short.
pub fn put_signed(bytes: &mut Vec<u8>, number: i128) {
    let folded = ((number << 1) ^ (number >> 127)) as u128;
    put_number(bytes, folded as u64);
    put_number(bytes, (folded >> 64) as u64);
}

pub fn take_signed(bytes: &mut &[u8]) -> io::Result<i128> {
    let folded = u128::from(take_number(bytes)?) | u128::from(take_number(bytes)?) << 64;
    Ok((folded >> 1) as i128 ^ -((folded & 1) as i128))
}

#[inline]
pub fn put_bytes(bytes: &mut Vec<u8>, part: &[u8]) {
    put_number(bytes, part.len() as u64);
    bytes.extend_from_slice(part);
}

#[inline(always)]
pub fn take_bytes<'a>(bytes: &mut &'a [u8]) -> io::Result<&'a [u8]> {
    let length = take_number(bytes)? as usize;
    bytes.split_off(..length).ok_or_else(damaged)
}

#[cold]
pub fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "partial results are damaged")
}
