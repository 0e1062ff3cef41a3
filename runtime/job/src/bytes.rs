//! Comparing and searching short texts a word at a time. The standard library is made for long ones, and takes longer
//! to set out than this takes in all.

use std::cmp::Ordering;

/// The most bytes that [`ends`] holds all of.
pub const SHORT: usize = 16;

/// A search for more bytes than this is left to the standard library, which never takes quadratic time.
const LONGEST_NEEDLE: usize = 32;

/// Two words from the ends of the bytes. With their length, they tell all [`SHORT`] texts apart.
#[inline(always)]
pub fn ends(bytes: &[u8]) -> [u64; 2] {
    let len = bytes.len();
    if len <= 8 {
        return [packed(bytes), 0];
    }
    [bytes.first_chunk(), bytes.last_chunk()].map(|word| word.map_or(0, |word| u64::from_le_bytes(*word)))
}

/// A word that, with their length, tells all texts of up to eight bytes apart.
#[inline(always)]
pub fn packed(bytes: &[u8]) -> u64 {
    let (Some(first), Some(last)) = (bytes.first_chunk(), bytes.last_chunk()) else {
        let (Some(first), Some(last)) = (bytes.first(), bytes.last()) else { return 0 };
        return u64::from(*first) << 8 | u64::from(bytes[bytes.len() / 2]) << 16 | u64::from(*last) << 24;
    };
    u64::from(u32::from_le_bytes(*first)) | u64::from(u32::from_le_bytes(*last)) << 32
}

#[inline(always)]
pub fn same(left: &[u8], right: &[u8]) -> bool {
    if left.len() != right.len() || left.len() > SHORT {
        return std::ptr::eq(left, right) || left == right;
    }
    let (left, right) = (ends(left), ends(right));
    (left[0] ^ right[0]) | (left[1] ^ right[1]) == 0
}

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
pub fn is_ascii(text: &[u8]) -> bool {
    let all = match text.last_chunk::<SHORT>() {
        Some(last) => text.as_chunks().0.iter().chain([last]).fold(0, |all, it| all | u128::from_le_bytes(*it)),
        None => ends(text).into_iter().fold(0, |all, word| all | u128::from(word)),
    };
    all & u128::from_le_bytes([0x80; SHORT]) == 0
}

/// Byte `n` of the result has its top bit set if byte `n` of the word is the one wanted.
#[inline]
pub fn marks(word: [u8; 8], wanted: u8) -> u64 {
    const LOW_BITS: u64 = u64::from_le_bytes([0x7f; 8]);
    let differences = u64::from_le_bytes(word) ^ u64::from_le_bytes([wanted; 8]);
    !(((differences & LOW_BITS) + LOW_BITS) | differences | LOW_BITS)
}

/// The positions of the bits that are set.
#[inline]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        position
    })
}

/// The offset at which the needle first stands.
pub fn find(text: &str, needle: &str) -> Option<usize> {
    if is_searched_by_words(needle) { search::<false>(text.as_bytes(), needle.as_bytes()) } else { text.find(needle) }
}

/// The offset at which the needle last stands.
pub fn rfind(text: &str, needle: &str) -> Option<usize> {
    if is_searched_by_words(needle) { search::<true>(text.as_bytes(), needle.as_bytes()) } else { text.rfind(needle) }
}

fn is_searched_by_words(needle: &str) -> bool {
    (1..=LONGEST_NEEDLE).contains(&needle.len())
}

/// Tries eight offsets at once for the needle's first and last bytes.
#[inline]
fn search<const BACKWARDS: bool>(text: &[u8], needle: &[u8]) -> Option<usize> {
    let (first, last, lasts) = (*needle.first()?, *needle.last()?, text.get(needle.len() - 1..)?);
    let is_at = |start: &usize| needle.len() <= 2 || same(&text[*start..*start + needle.len()], needle);
    let Some(final_word) = lasts.len().checked_sub(8) else {
        let mut starts = (0..lasts.len()).filter(|at| text[*at] == first && lasts[*at] == last);
        return if BACKWARDS { starts.rfind(is_at) } else { starts.find(is_at) };
    };
    for word in 0..lasts.len().div_ceil(8) {
        let at = if BACKWARDS { final_word.saturating_sub(8 * word) } else { final_word.min(8 * word) };
        let mut candidates = marks(*text[at..].first_chunk()?, first) & marks(*lasts[at..].first_chunk()?, last);
        while candidates != 0 {
            let bit = if BACKWARDS { candidates.ilog2() } else { candidates.trailing_zeros() };
            if let Some(start) = Some(at + bit as usize / 8).filter(is_at) {
                return Some(start);
            }
            candidates ^= 1 << bit;
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_compare_as_slices_do() {
        let text = |len: usize, changed: usize| (0..len).map(|at| u8::from(at == changed)).collect::<Vec<u8>>();
        let texts: Vec<_> = (0..20).flat_map(|len| (0..=len).map(move |changed| text(len, changed))).collect();
        for (left, right) in texts.iter().flat_map(|left| texts.iter().map(move |right| (left, right))) {
            assert_eq!((compare(left, right), same(left, right)), (left.cmp(right), left == right));
        }
    }

    #[test]
    fn a_needle_is_found_where_the_standard_library_finds_it() {
        let whole = "abaabé/aab.abbbbbbbbbbbbbbbabéaaaaaaaaaaaaaaaaac😀ab";
        let bounds: Vec<_> = (0..=whole.len()).filter(|at| whole.is_char_boundary(*at)).collect();
        let parts = bounds.iter().flat_map(|start| bounds.iter().filter_map(|end| whole.get(*start..*end)));
        for (text, needle) in parts.clone().step_by(7).flat_map(|text| parts.clone().map(move |part| (text, part))) {
            assert_eq!((find(text, needle), rfind(text, needle)), (text.find(needle), text.rfind(needle)));
            assert_eq!(is_ascii(needle.as_bytes()), needle.is_ascii());
        }
    }
}
