//! Aggregators of a distribution. They all read the values in order, so rounding cannot depend on how they arrived.

use std::io;

use boa_fuse_job::abi::Datum;
use boa_fuse_job::builtins::float_text::{java, plain};
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

use super::{Group, Rows};
use crate::Scalar;
use crate::combine::{Count, ExactSum};
use crate::shuffle::bytes::{damaged, put_number, take_number};
use crate::shuffle::{BLOCK_BYTES, Blob};
use crate::text::{from_ordered_bits, to_float};

const USUAL_PERCENT: f64 = 5.0;

pub fn median(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    figure(group, rows, Distribution::median)
}

pub fn variance(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    figure(group, rows, Distribution::variance)
}

pub fn stdev(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    figure(group, rows, |values| values.variance().map(f64::sqrt))
}

pub fn skewness(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    figure(group, rows, |values| values.skewness(values.variance()?))
}

pub fn kurtosis(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    figure(group, rows, |values| values.kurtosis(values.variance()?))
}

pub fn confidence(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    let percent = group.arguments.first().copied().unwrap_or(USUAL_PERCENT);
    figure(group, rows, |values| Ok(values.margin(values.variance()?, percent)))
}

fn figure(
    group: &mut Group<'_>,
    rows: &mut dyn Rows,
    work_out: impl Fn(&Distribution) -> io::Result<f64>,
) -> io::Result<()> {
    rows.row(&[plain(work_out(&Distribution::read(group)?)?).as_bytes()])
}

pub fn statistics(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    let values = Distribution::read(group)?;
    let (sum, variance) = (values.sum_of(|value| value)?, values.variance()?);
    let figures = [
        sum,
        sum / values.count as f64,
        values.median()?,
        variance.sqrt(),
        variance,
        values.kurtosis(variance)?,
        values.skewness(variance)?,
        values.margin(variance, USUAL_PERCENT),
    ];
    rows.row(&figures.map(java).each_ref().map(String::as_bytes))
}

pub fn quantile(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    let (values, cuts) = (Distribution::read(group)?, group.terms.keep as u128 - 1);
    let (mut cut, mut seen) = (1, 0);
    values.each(|value, count| {
        seen += u128::from(count);
        while seen * cuts >= cut * u128::from(values.count) {
            let text = if values.ty == Scalar::Float { java(value.as_float()) } else { value.as_int().to_string() };
            rows.row(&[java(cut as f64 / cuts as f64).as_bytes(), text.as_bytes()])?;
            cut += 1;
        }
        Ok(())
    })
}

pub fn histogram(group: &mut Group<'_>, rows: &mut dyn Rows) -> io::Result<()> {
    let &[low, high, buckets] = group.arguments else { return Err(damaged()) };
    let edge = |bucket: usize| low + (high - low) * bucket as f64 / buckets;
    let (mut counts, mut bucket) = (vec![0; buckets as usize], 0);
    while let Some((bits, count)) = next_number(group)? {
        let value = to_float(from_ordered_bits(bits, group.terms.value), group.terms.value);
        if (low..high).contains(&value) {
            while bucket + 1 < counts.len() && value >= edge(bucket + 1) {
                bucket += 1;
            }
            counts[bucket] += count;
        }
    }
    counts.iter().enumerate().try_for_each(|(bucket, count)| {
        let cells = [java(edge(bucket)), java(edge(bucket + 1)), count.to_string()];
        rows.row(&cells.each_ref().map(String::as_bytes))
    })
}

fn next_number(group: &mut Group<'_>) -> io::Result<Option<(u64, u64)>> {
    let Some(Count(count)) = group.next()? else { return Ok(None) };
    let bits = group.member[..].try_into().map_err(|_| damaged())?;
    Ok(Some((u64::from_be_bytes(bits), count)))
}

/// The different values of one index with their counts, kept where they can be read again.
struct Distribution {
    ty: Scalar,
    count: u64,
    /// Pairs of the step from the previous value's ordered bits, and a count. Those in `rest` come last.
    blocks: Vec<Blob>,
    rest: Vec<u8>,
}

impl Distribution {
    fn read(group: &mut Group<'_>) -> io::Result<Distribution> {
        let mut values = Distribution { ty: group.terms.value, count: 0, blocks: Vec::new(), rest: Vec::new() };
        let mut previous = 0;
        while let Some((bits, count)) = next_number(group)? {
            values.count += count;
            put_number(&mut values.rest, bits.wrapping_sub(std::mem::replace(&mut previous, bits)));
            put_number(&mut values.rest, count);
            if values.rest.len() >= BLOCK_BYTES {
                values.blocks.push(group.store.keep(&values.rest)?);
                values.rest.clear();
            }
        }
        Ok(values)
    }

    fn each(&self, mut visit: impl FnMut(Datum<'static>, u64) -> io::Result<()>) -> io::Result<()> {
        let mut bits = 0_u64;
        for block in self.blocks.iter().map(Blob::read).chain([Ok(self.rest[..].into())]) {
            let mut pairs = &block?[..];
            while !pairs.is_empty() {
                bits = bits.wrapping_add(take_number(&mut pairs)?);
                visit(from_ordered_bits(bits, self.ty), take_number(&mut pairs)?)?;
            }
        }
        Ok(())
    }

    fn each_float(&self, mut visit: impl FnMut(f64, u64)) -> io::Result<()> {
        self.each(|value, count| {
            visit(to_float(value, self.ty), count);
            Ok(())
        })
    }

    fn sum_of(&self, term: impl Fn(f64) -> f64) -> io::Result<f64> {
        let mut sum = ExactSum::default();
        self.each_float(|value, count| _ = sum.add(term(value) * count as f64))?;
        Ok(sum.round())
    }

    fn median(&self) -> io::Result<f64> {
        let (mut middle, mut seen) = ([0.0; 2], 0);
        self.each_float(|value, count| {
            for (middle, position) in middle.iter_mut().zip([(self.count - 1) / 2, self.count / 2]) {
                if seen <= position {
                    *middle = value;
                }
            }
            seen += count;
        })?;
        Ok(middle[0].midpoint(middle[1]))
    }

    /// By Welford's method, one value at a time, which gives the same last digits as Boa.
    fn variance(&self) -> io::Result<f64> {
        let (mut seen, mut mean, mut squares) = (0.0, 0.0, 0.0);
        self.each_float(|value, count| {
            for _ in 0..count {
                let deviation = value - mean;
                let step = deviation / (seen + 1.0);
                squares += seen * deviation * step;
                mean += step;
                seen += 1.0;
            }
        })?;
        Ok(if self.count > 1 { squares / (seen - 1.0) } else { 0.0 })
    }

    fn skewness(&self, variance: f64) -> io::Result<f64> {
        Ok(self.deviations(|deviation| deviation * deviation * deviation)? / (variance.sqrt() * variance))
    }

    fn kurtosis(&self, variance: f64) -> io::Result<f64> {
        Ok(self.deviations(|deviation| (deviation * deviation) * (deviation * deviation))? / (variance * variance))
    }

    /// The mean of a power of the deviations from the mean.
    fn deviations(&self, power: fn(f64) -> f64) -> io::Result<f64> {
        let mean = self.sum_of(|value| value)? / self.count as f64;
        Ok(self.sum_of(|value| power(value - mean))? / self.count as f64)
    }

    fn margin(&self, variance: f64, percent: f64) -> f64 {
        students_t(1.0 - percent / 200.0, self.count as f64 - 1.0) * variance.sqrt() / (self.count as f64).sqrt()
    }
}

/// The value that Student's t stays under with the given probability.
fn students_t(probability: f64, freedom: f64) -> f64 {
    if freedom < 5_000.0 {
        return StudentsT::new(0.0, 1.0, freedom).map_or(f64::NAN, |t| t.inverse_cdf(probability));
    }
    // Here the incomplete beta function loses digits, and Fisher's series around the normal value has them all.
    let normal = Normal::standard().inverse_cdf(probability);
    let square = normal * normal;
    let first = (square + 1.0) / 4.0;
    let second = ((5.0 * square + 16.0) * square + 3.0) / 96.0;
    let third = (((3.0 * square + 19.0) * square + 17.0) * square - 15.0) / 384.0;
    normal * (1.0 + (first + (second + third / freedom) / freedom) / freedom)
}

#[cfg(test)]
mod tests {
    use super::students_t;

    #[test]
    fn students_t_has_ten_digits_at_any_size() {
        let known =
            [(1.0, 12.706_204_736_17), (4.0, 2.776_445_105_198), (1e3, 1.962_339_080_826), (1e9, 1.959_963_986_912)];
        for (freedom, expected) in known {
            assert!((students_t(0.975, freedom) / expected - 1.0).abs() < 1e-10, "{freedom}");
        }
        assert!((students_t(0.975, 5_000.0) - students_t(0.975, 4_999.999_999)).abs() < 1e-10);
        assert!(students_t(0.975, 0.0).is_nan());
    }
}
