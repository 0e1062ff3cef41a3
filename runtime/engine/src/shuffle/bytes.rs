//! Numbers of variable length, seven bits to a byte, byte strings that follow their length, and their order.

use std::cmp::Ordering;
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

/// This and the next two are for keys, which are so short that a call of `memcmp` costs more than the work.
#[inline]
pub fn common_prefix(left: &[u8], right: &[u8]) -> usize {
    let length = left.len().min(right.len());
    let (left, right) = (&left[..length], &right[..length]);
    let (Some(left_end), Some(right_end)) = (left.last_chunk(), right.last_chunk()) else {
        return left.iter().zip(right).take_while(|(left, right)| left == right).count();
    };
    let difference = |left: &[u8; 8], right: &[u8; 8]| u64::from_le_bytes(*left) ^ u64::from_le_bytes(*right);
    for (word, (left, right)) in left.as_chunks().0.iter().zip(right.as_chunks().0).enumerate() {
        if left != right {
            return 8 * word + difference(left, right).trailing_zeros() as usize / 8;
        }
    }
    length - 8 + difference(left_end, right_end).trailing_zeros() as usize / 8
}

#[inline]
pub fn compare(left: &[u8], right: &[u8]) -> Ordering {
    let shared = common_prefix(left, right);
    left.get(shared).cmp(&right.get(shared))
}

#[inline]
pub fn same(left: &[u8], right: &[u8]) -> bool {
    left.len() == right.len() && common_prefix(left, right) == left.len()
}

#[cold]
pub fn damaged() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "partial results are damaged")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_compare_as_slices_do() {
        let key = |length: usize, changed: usize| (0..length).map(|at| u8::from(at == changed)).collect::<Vec<u8>>();
        let keys: Vec<_> = (0..20).flat_map(|length| (0..=length).map(move |changed| key(length, changed))).collect();
        for (left, right) in keys.iter().flat_map(|left| keys.iter().map(move |right| (left, right))) {
            assert_eq!((compare(left, right), same(left, right)), (left.cmp(right), left == right));
        }
    }
}
