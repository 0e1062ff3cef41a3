//! Arithmetic, with Java's answers at the edges, and random numbers.

use crate::{Program, Result, fail};

/// The absolute value. The least int stays as it is.
///
/// Boa: `abs(int): int`
#[inline]
pub fn abs_int(number: i64) -> i64 {
    number.wrapping_abs()
}

/// The greater of the two.
///
/// Boa: `max(int, int): int`
/// Boa: `max(time, time): time`
#[inline]
pub fn max_int(left: i64, right: i64) -> i64 {
    left.max(right)
}

/// The lesser of the two.
///
/// Boa: `min(int, int): int`
/// Boa: `min(time, time): time`
#[inline]
pub fn min_int(left: i64, right: i64) -> i64 {
    left.min(right)
}

/// The greater of the two, or NaN if either is.
///
/// Boa: `max(float, float): float`
pub fn max_float(left: f64, right: f64) -> f64 {
    if left.is_nan() || right.is_nan() { f64::NAN } else { std::cmp::max_by(left, right, f64::total_cmp) }
}

/// The lesser of the two, or NaN if either is.
///
/// Boa: `min(float, float): float`
pub fn min_float(left: f64, right: f64) -> f64 {
    -max_float(-left, -right)
}

/// The highest set bit alone.
///
/// Boa: `highbit(int): int`
pub fn highbit(number: i64) -> i64 {
    (number as u64).checked_ilog2().map_or(0, |bit| 1 << bit)
}

/// The nearest int. A half goes up.
///
/// Boa: `round(float): int`
pub fn round(number: f64) -> i64 {
    let floor = number.floor();
    (if number - floor >= 0.5 { floor + 1.0 } else { floor }) as i64
}

/// The absolute value.
///
/// Boa: `abs(float): float`
pub fn abs(number: f64) -> f64 {
    number.abs()
}

/// The least whole number that is not below it.
///
/// Boa: `ceil(float): float`
pub fn ceil(number: f64) -> f64 {
    number.ceil()
}

/// The greatest whole number that is not above it.
///
/// Boa: `floor(float): float`
pub fn floor(number: f64) -> f64 {
    number.floor()
}

/// The number without its fraction.
///
/// Boa: `trunc(float): float`
pub fn trunc(number: f64) -> f64 {
    number.trunc()
}

/// The nearest whole number. A half goes to the even one.
///
/// Boa: `rint(float): float`
pub fn rint(number: f64) -> f64 {
    number.round_ties_even()
}

/// The square root.
///
/// Boa: `sqrt(float): float`
pub fn sqrt(number: f64) -> f64 {
    number.sqrt()
}

/// The cube root.
///
/// Boa: `cbrt(float): float`
pub fn cbrt(number: f64) -> f64 {
    number.cbrt()
}

/// e to the power of the number.
///
/// Boa: `exp(float): float`
pub fn exp(number: f64) -> f64 {
    number.exp()
}

/// `exp(x) - 1`, accurate near zero.
///
/// Boa: `expm1(float): float`
pub fn expm1(number: f64) -> f64 {
    number.exp_m1()
}

/// The natural logarithm.
///
/// Boa: `log(float): float`
pub fn log(number: f64) -> f64 {
    number.ln()
}

/// The logarithm to base 10.
///
/// Boa: `log10(float): float`
pub fn log10(number: f64) -> f64 {
    number.log10()
}

/// `log(1 + x)`, accurate near zero.
///
/// Boa: `log1p(float): float`
pub fn log1p(number: f64) -> f64 {
    number.ln_1p()
}

/// The sine of an angle in radians.
///
/// Boa: `sin(float): float`
pub fn sin(number: f64) -> f64 {
    number.sin()
}

/// The cosine of an angle in radians.
///
/// Boa: `cos(float): float`
pub fn cos(number: f64) -> f64 {
    number.cos()
}

/// The tangent of an angle in radians.
///
/// Boa: `tan(float): float`
pub fn tan(number: f64) -> f64 {
    number.tan()
}

/// The inverse sine.
///
/// Boa: `asin(float): float`
pub fn asin(number: f64) -> f64 {
    number.asin()
}

/// The inverse cosine.
///
/// Boa: `acos(float): float`
pub fn acos(number: f64) -> f64 {
    number.acos()
}

/// The inverse tangent.
///
/// Boa: `atan(float): float`
pub fn atan(number: f64) -> f64 {
    number.atan()
}

/// The hyperbolic sine.
///
/// Boa: `sinh(float): float`
pub fn sinh(number: f64) -> f64 {
    number.sinh()
}

/// The hyperbolic cosine.
///
/// Boa: `cosh(float): float`
pub fn cosh(number: f64) -> f64 {
    number.cosh()
}

/// The hyperbolic tangent.
///
/// Boa: `tanh(float): float`
pub fn tanh(number: f64) -> f64 {
    number.tanh()
}

/// The inverse hyperbolic sine.
///
/// Boa: `asinh(float): float`
pub fn asinh(number: f64) -> f64 {
    number.asinh()
}

/// The inverse hyperbolic cosine.
///
/// Boa: `acosh(float): float`
pub fn acosh(number: f64) -> f64 {
    number.acosh()
}

/// The inverse hyperbolic tangent.
///
/// Boa: `atanh(float): float`
pub fn atanh(number: f64) -> f64 {
    number.atanh()
}

/// An angle in radians as degrees.
///
/// Boa: `todegrees(float): float`
pub fn todegrees(number: f64) -> f64 {
    number.to_degrees()
}

/// An angle in degrees as radians.
///
/// Boa: `toradians(float): float`
pub fn toradians(number: f64) -> f64 {
    number.to_radians()
}

/// 1.0 or -1.0 by the sign. A zero or NaN stays as it is.
///
/// Boa: `signum(float): float`
pub fn signum(number: f64) -> f64 {
    if number == 0.0 { number } else { number.signum() }
}

/// The distance to the next float of greater magnitude.
///
/// Boa: `ulp(float): float`
pub fn ulp(number: f64) -> f64 {
    let size = number.abs();
    if size >= f64::MAX { size - size.next_down() } else { size.next_up() - size }
}

/// The first int to the power of the second. It wraps at 64 bits, and a fraction is dropped.
///
/// Boa: `pow(int, int): int`
pub fn pow_int(base: i64, exponent: i64) -> Result<i64> {
    if exponent < 0 && base == 0 {
        fail!("zero has no negative powers");
    }
    if exponent < 0 && base.unsigned_abs() > 1 {
        return Ok(0);
    }
    let bits = (0..i64::BITS - exponent.leading_zeros()).rev().map(|bit| exponent >> bit & 1 == 1);
    Ok(bits.fold(1, |power: i64, is_set| power.wrapping_mul(power).wrapping_mul(if is_set { base } else { 1 })))
}

/// The first number to the power of the second.
///
/// Boa: `pow(float, float): float`
pub fn pow(base: f64, exponent: f64) -> f64 {
    // Java leaves these undefined, where C gives 1.
    if base.abs() == 1.0 && !exponent.is_finite() { f64::NAN } else { base.powf(exponent) }
}

/// The angle of the point whose y and x are given.
///
/// Boa: `atan2(float, float): float`
pub fn atan2(y: f64, x: f64) -> f64 {
    y.atan2(x)
}

/// The length of the hypotenuse.
///
/// Boa: `hypot(float, float): float`
pub fn hypot(x: f64, y: f64) -> f64 {
    x.hypot(y)
}

/// What is left of the first number after taking away the nearest multiple of the second.
///
/// Boa: `ieeeremainder(float, float): float`
pub fn ieeeremainder(dividend: f64, divisor: f64) -> f64 {
    let divisor = divisor.abs();
    // Within two divisors, a tie can go to the even multiple.
    let mut rest = dividend.abs() % (2.0 * divisor);
    if rest > divisor - rest {
        rest -= divisor;
        if rest >= divisor - rest {
            rest -= divisor;
        }
    }
    rest * dividend.signum()
}

/// Whether it is NaN.
///
/// Boa: `isnan(float): bool`
pub fn isnan(number: f64) -> bool {
    number.is_nan()
}

/// Whether it is infinite.
///
/// Boa: `isinf(float): bool`
pub fn isinf(number: f64) -> bool {
    number.is_infinite()
}

/// Whether it is neither infinite nor NaN.
///
/// Boa: `isfinite(float): bool`
pub fn isfinite(number: f64) -> bool {
    number.is_finite()
}

/// Whether it is finite, and neither zero nor subnormal.
///
/// Boa: `isnormal(float): bool`
pub fn isnormal(number: f64) -> bool {
    number.is_normal()
}

/// A random number from 0 up to 1. It depends on `--seed`, the program and the project.
///
/// Boa: `rand(): float` (Stateful)
pub fn rand(program: &Program) -> f64 {
    (program.random() >> 11) as f64 / (1u64 << 53) as f64
}

/// A random int from 0 up to, but without, the limit.
///
/// Boa: `nrand(int): int` (Stateful)
pub fn nrand(program: &Program, limit: i64) -> Result<i64> {
    if limit < 1 {
        fail!("nrand needs a limit above zero, not {limit}");
    }
    Ok(((u128::from(program.random()) * limit as u128) >> 64) as i64)
}
