//! Sums of floats that do not depend on the order of their terms.

use std::io;

use smallvec::SmallVec;

use crate::shuffle::bytes::{damaged, put_number, put_signed, take_number, take_signed};

/// The bits from one limb to the next. A term then takes 68 bits of a limb, which leaves room for 2^59 terms.
const STRIDE: usize = 16;
const LIMBS: usize = 2048 / STRIDE;
const FRACTION_BITS: u32 = 52;

/// A whole number of the least float, 2^-1074, in limbs that overlap so that adding needs no carry.
#[derive(Default)]
pub struct ExactSum {
    /// Only the limbs from `lowest` on that a term has reached. Terms of a like size reach one or two.
    limbs: SmallVec<i128, 2>,
    lowest: usize,
    /// The sum of the terms that are not finite.
    beyond: f64,
}

impl ExactSum {
    /// Gives the bytes by which the sum grew.
    #[inline]
    pub fn add(&mut self, term: f64) -> usize {
        if !term.is_finite() || term == 0.0 {
            self.beyond += term;
            return 0;
        }
        let bits = term.abs().to_bits();
        let exponent = (bits >> FRACTION_BITS).saturating_sub(1);
        let size = i128::from(bits - (exponent << FRACTION_BITS)) << (exponent as usize % STRIDE);
        self.add_to_limb(exponent as usize / STRIDE, if term < 0.0 { -size } else { size })
    }

    pub fn absorb(&mut self, other: ExactSum) -> usize {
        self.beyond += other.beyond;
        other.limbs.into_iter().zip(other.lowest..).map(|(amount, limb)| self.add_to_limb(limb, amount)).sum()
    }

    #[inline]
    fn add_to_limb(&mut self, limb: usize, amount: i128) -> usize {
        let grown = if limb.wrapping_sub(self.lowest) < self.limbs.len() { 0 } else { self.reach(limb) };
        self.limbs[limb - self.lowest] += amount;
        grown
    }

    #[cold]
    fn reach(&mut self, limb: usize) -> usize {
        let before = self.limbs.capacity();
        if self.limbs.is_empty() {
            self.lowest = limb;
        }
        self.limbs.splice(..0, std::iter::repeat_n(0, self.lowest.saturating_sub(limb)));
        self.lowest = self.lowest.min(limb);
        self.limbs.resize(self.limbs.len().max(limb - self.lowest + 1), 0);
        (self.limbs.capacity() - before) * size_of::<i128>()
    }

    /// The nearest float.
    pub fn round(&self) -> f64 {
        if self.beyond != 0.0 {
            return self.beyond;
        }
        let (mut digits, mut top) = (Vec::with_capacity(self.limbs.len()), 0_i128);
        for limb in &self.limbs {
            top += limb;
            digits.push(top as u16);
            top >>= STRIDE;
        }
        while top.unsigned_abs() < 1 << 100
            && let Some(digit) = digits.pop()
        {
            top = top << STRIDE | i128::from(digit);
        }
        // One low bit stands for all the digits that are left, so that the cast rounds as it would with them.
        top |= i128::from(digits.iter().any(|&digit| digit != 0));
        let exponent = ((self.lowest + digits.len()) * STRIDE) as i64 - 1074;
        let power = |exponent: i64| f64::from_bits(((exponent + 1023) as u64) << FRACTION_BITS);
        top as f64 * power(exponent / 2) * power(exponent - exponent / 2)
    }

    pub fn encode(&self, bytes: &mut Vec<u8>) {
        for number in [self.beyond.to_bits(), self.lowest as u64, self.limbs.len() as u64] {
            put_number(bytes, number);
        }
        self.limbs.iter().for_each(|&limb| put_signed(bytes, limb));
    }

    pub fn decode(bytes: &mut &[u8]) -> io::Result<ExactSum> {
        let beyond = f64::from_bits(take_number(bytes)?);
        let (lowest, count) = (take_number(bytes)? as usize, take_number(bytes)? as usize);
        if lowest.saturating_add(count) > LIMBS {
            return Err(damaged());
        }
        Ok(ExactSum { limbs: (0..count).map(|_| take_signed(bytes)).collect::<Result<_, _>>()?, lowest, beyond })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sum(terms: &[f64]) -> f64 {
        let mut sum = ExactSum::default();
        terms.iter().for_each(|&term| _ = sum.add(term));
        sum.round()
    }

    #[test]
    fn nothing_is_lost_before_the_end() {
        assert_eq!(sum(&[1e100, 1.0, -1e100]), 1.0);
        assert_eq!(sum(&[0.1; 10]), 1.0);
        assert_eq!(sum(&[f64::MAX, f64::MAX, -f64::MAX]), f64::MAX);
        assert_eq!(sum(&[-1.0, -f64::EPSILON / 2.0, -5e-324]), -1.0 - f64::EPSILON);
        assert_eq!(sum(&[f64::MAX, f64::MAX]), f64::INFINITY);
        assert!(sum(&[f64::INFINITY, 1.0, f64::NEG_INFINITY]).is_nan());
    }

    #[test]
    fn two_terms_round_as_the_processor_does() {
        for seed in 0..20_000 {
            let bits = boa_fuse_job::hash::mix(1, seed);
            let left = f64::from_bits(bits >> (seed % 3 * 6));
            let right = f64::from_bits(left.to_bits() ^ boa_fuse_job::hash::mix(2, seed) >> (seed % 16) ^ seed << 63);
            assert!(sum(&[left, right]) == left + right || (left + right).is_nan(), "{left:e} + {right:e}");
        }
    }
}
