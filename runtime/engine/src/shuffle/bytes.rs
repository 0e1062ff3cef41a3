//! Numbers of variable length, seven bits to a byte, and byte strings that follow their length.

use std::io;

#[inline]
pub fn put_number(bytes: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

#[inline]
pub fn take_number(bytes: &mut &[u8]) -> io::Result<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = *bytes.split_off_first().ok_or_else(damaged)?;
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(number);
        }
    }
    Err(damaged())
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

#[inline]
pub fn take_bytes<'a>(bytes: &mut &'a [u8]) -> io::Result<&'a [u8]> {
    let length = take_number(bytes)? as usize;
    bytes.split_off(..length).ok_or_else(damaged)
}

pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let words = left.as_chunks::<8>().0.iter().zip(right.as_chunks::<8>().0);
    let start = 8 * words.take_while(|(left, right)| left == right).count();
    start + left[start..].iter().zip(&right[start..]).take_while(|(left, right)| left == right).count()
}

#[cold]
pub fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "partial results are damaged")
}
