//! Integers of any size: a checked machine word that widens when it overflows.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, AddAssign, Mul, MulAssign, Neg, Sub, SubAssign};
use std::str::FromStr;
use std::sync::Arc;

use dashu_int::IBig;
use dashu_int::ops::{BitTest, Gcd, UnsignedAbs};

use crate::{Error, ParseError, Result, budget};

/// An integer of any size. It is a machine word until a result overflows, and so is nearly as fast as one.
///
/// ```
/// use presburger::Int;
///
/// let big = Int::from(i64::MAX) + 1;
/// assert_eq!((big.to_string().as_str(), big.to_i64()), ("9223372036854775808", None));
/// assert_eq!(Int::from(-7).floor_div(&2.into()), Int::from(-4));
/// ```
///
/// # Panics
///
/// Like the primitive integers, every division and remainder panics if the divisor is zero.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Int(Width);

/// A value that fits a word is never `Big`, so equal values are represented equally.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Width {
    Small(i64),
    Big(Arc<IBig>),
}

use Width::{Big, Small};

impl Int {
    /// The number 0.
    pub const ZERO: Int = Int(Small(0));
    /// The number 1.
    pub const ONE: Int = Int(Small(1));

    /// Returns the number as an `i64`, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Small(value) => Some(value),
            Big(_) => None,
        }
    }

    /// Returns the number as an `i64`, or [`Error::Overflow`] if it does not fit.
    pub fn try_to_i64(&self) -> Result<i64> {
        self.to_i64().ok_or(Error::Overflow)
    }

    /// Returns the nearest float.
    pub fn to_f64(&self) -> f64 {
        match &self.0 {
            Small(value) => *value as f64,
            Big(value) => value.to_f64().value(),
        }
    }

    /// Tells whether the number is 0.
    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Small(0))
    }

    /// Tells whether the number is 1.
    #[inline]
    pub fn is_one(&self) -> bool {
        matches!(self.0, Small(1))
    }

    /// Tells whether the number is 1 or -1.
    #[inline]
    pub fn is_unit(&self) -> bool {
        matches!(self.0, Small(1 | -1))
    }

    /// Returns -1, 0 or 1, whichever has the number's sign.
    #[inline]
    pub fn sign(&self) -> i64 {
        match &self.0 {
            Small(value) => i64::from(*value > 0) - i64::from(*value < 0),
            Big(value) => big_sign(value),
        }
    }

    /// Tells whether the number is greater than 0.
    #[inline]
    pub fn is_positive(&self) -> bool {
        self.sign() > 0
    }

    /// Tells whether the number is less than 0.
    #[inline]
    pub fn is_negative(&self) -> bool {
        self.sign() < 0
    }

    /// Returns the absolute value.
    #[inline]
    pub fn abs(&self) -> Int {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// Adds `a * b` in place. This is the step of every inner loop on rows.
    #[inline]
    pub fn add_product(&mut self, a: &Int, b: &Int) {
        if let (Small(sum), Small(a), Small(b)) = (&mut self.0, &a.0, &b.0)
            && let Some(result) = checked_add_product(*sum, *a, *b)
        {
            *sum = result;
        } else {
            self.add_big_product(a, b);
        }
    }

    #[cold]
    #[inline(never)]
    fn add_big_product(&mut self, a: &Int, b: &Int) {
        *self += a * b;
    }

    #[inline]
    pub(crate) fn is_negative_of(&self, other: &Int) -> bool {
        match (&self.0, &other.0) {
            (Small(a), Small(b)) => a.checked_add(*b) == Some(0),
            _ => (self + other).is_zero(),
        }
    }

    /// Returns the number raised to the power `exponent`.
    pub fn pow(&self, exponent: u32) -> Int {
        Int::from_big(self.big().pow(exponent as usize))
    }

    /// Returns the quotient rounded towards zero, as `/` does in C and in Rust.
    #[inline]
    pub fn trunc_div(&self, divisor: &Int) -> Int {
        self.combine(divisor, i64::checked_div, |a, b| a / b)
    }

    #[inline]
    fn trunc_rem(&self, divisor: &Int) -> Int {
        self.combine(divisor, i64::checked_rem, |a, b| a % b)
    }

    /// Returns the quotient rounded down.
    pub fn floor_div(&self, divisor: &Int) -> Int {
        if let (Small(value), Small(divisor @ 1..)) = (&self.0, &divisor.0) {
            return Int(Small(value.div_euclid(*divisor)));
        }
        let quotient = self.trunc_div(divisor);
        if self.trunc_rem(divisor).sign() * divisor.sign() < 0 { quotient - 1 } else { quotient }
    }

    /// Returns the quotient rounded up.
    pub fn ceil_div(&self, divisor: &Int) -> Int {
        -(-self).floor_div(divisor)
    }

    /// Returns the remainder of [`Int::floor_div`], which has the divisor's sign.
    pub fn modulo(&self, divisor: &Int) -> Int {
        let remainder = self.trunc_rem(divisor);
        if remainder.sign() * divisor.sign() < 0 { remainder + divisor } else { remainder }
    }

    /// Tells whether `divisor` divides the number.
    pub fn is_multiple_of(&self, divisor: &Int) -> bool {
        self.trunc_rem(divisor).is_zero()
    }

    /// Returns the greatest common divisor, which is never negative. That of 0 and `x` is `|x|`.
    #[inline]
    pub fn gcd(&self, other: &Int) -> Int {
        let small = |a: i64, b: i64| i64::try_from(gcd(a.unsigned_abs(), b.unsigned_abs())).ok();
        self.combine(other, small, |a, b| a.gcd(b).into())
    }

    /// Returns the least common multiple, which is never negative.
    pub fn lcm(&self, other: &Int) -> Int {
        if self.is_zero() { Int::ZERO } else { (self.trunc_div(&self.gcd(other)) * other).abs() }
    }

    /// Applies `small` if both numbers are machine words and it does not overflow, and `big` otherwise.
    #[inline]
    fn combine(&self, other: &Int, small: impl Fn(i64, i64) -> Option<i64>, big: fn(IBig, IBig) -> IBig) -> Int {
        if let (Small(a), Small(b)) = (&self.0, &other.0)
            && let Some(result) = small(*a, *b)
        {
            return Int(Small(result));
        }
        self.combine_big(other, big)
    }

    #[cold]
    #[inline(never)]
    fn combine_big(&self, other: &Int, big: fn(IBig, IBig) -> IBig) -> Int {
        let (a, b) = (self.big(), other.big());
        let words = 1 + (&a).unsigned_abs().bit_len().max((&b).unsigned_abs().bit_len()) / 128;
        // An exhausted budget stays exhausted, so the caller's next step reports it.
        let _ = budget::spend(words.saturating_mul(words));
        Int::from_big(big(a, b))
    }

    fn big(&self) -> IBig {
        match &self.0 {
            Small(value) => IBig::from(*value),
            Big(value) => IBig::clone(value),
        }
    }
}

#[cold]
#[inline(never)]
fn big_sign(value: &IBig) -> i64 {
    if value.sign() == dashu_int::Sign::Negative { -1 } else { 1 }
}

/// Multiplies, or returns `None` on overflow. WebAssembly has no overflow flag and checks a product by a call that
/// works in 128 bits, so small factors skip the check.
#[inline]
fn checked_mul(a: i64, b: i64) -> Option<i64> {
    if a == i64::from(a as i32) && b == i64::from(b as i32) { Some(a * b) } else { a.checked_mul(b) }
}

/// Returns `sum + a * b`, or `None` on overflow.
#[inline]
fn checked_add_product(sum: i64, a: i64, b: i64) -> Option<i64> {
    sum.checked_add(checked_mul(a, b)?)
}

#[inline]
pub(crate) fn gcd(mut a: u64, mut b: u64) -> u64 {
    while a > 1 {
        (a, b) = (b % a, a);
    }
    if a == 1 { 1 } else { b }
}

impl Default for Int {
    fn default() -> Int {
        Int::ZERO
    }
}

impl Int {
    fn from_big(value: IBig) -> Int {
        Int(i64::try_from(&value).map_or_else(|_| Big(Arc::new(value)), Small))
    }
}

macro_rules! from_primitive {
    ($($primitive:ty),*) => {$(
        impl From<$primitive> for Int {
            #[inline]
            fn from(value: $primitive) -> Int {
                i64::try_from(value).map_or_else(|_| Int::from_big(IBig::from(value)), |small| Int(Small(small)))
            }
        }
    )*};
}
from_primitive!(i32, i64, i128, u64, usize);

impl From<&Int> for Int {
    fn from(value: &Int) -> Int {
        value.clone()
    }
}

macro_rules! operator {
    ($operator:ident $method:ident, $assign:ident $assign_method:ident, $checked:path) => {
        impl $operator<&Int> for &Int {
            type Output = Int;
            #[inline]
            fn $method(self, other: &Int) -> Int {
                self.combine(other, $checked, |a, b| a.$method(b))
            }
        }
        operator!($operator $method, Int, &Int, |a, b| (&a).$method(b));
        operator!($operator $method, Int, Int, |a, b| (&a).$method(&b));
        operator!($operator $method, &Int, Int, |a, b| a.$method(&b));
        operator!($operator $method, Int, i64, |a, b| (&a).$method(&Int(Small(b))));
        operator!($operator $method, &Int, i64, |a, b| a.$method(&Int(Small(b))));
        impl<T> $assign<T> for Int
        where
            for<'a> &'a Int: $operator<T, Output = Int>,
        {
            #[inline]
            fn $assign_method(&mut self, other: T) {
                *self = (&*self).$method(other);
            }
        }
    };
    ($operator:ident $method:ident, $left:ty, $right:ty, |$a:ident, $b:ident| $result:expr) => {
        impl $operator<$right> for $left {
            type Output = Int;
            #[inline]
            fn $method(self, $b: $right) -> Int {
                let $a = self;
                $result
            }
        }
    };
}
operator!(Add add, AddAssign add_assign, i64::checked_add);
operator!(Sub sub, SubAssign sub_assign, i64::checked_sub);
operator!(Mul mul, MulAssign mul_assign, checked_mul);

impl Neg for &Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        Int::ZERO - self
    }
}

impl Neg for Int {
    type Output = Int;
    #[inline]
    fn neg(self) -> Int {
        -&self
    }
}

impl std::iter::Sum for Int {
    fn sum<I: Iterator<Item = Int>>(terms: I) -> Int {
        terms.fold(Int::ZERO, |sum, term| sum + term)
    }
}

impl Ord for Int {
    #[inline]
    fn cmp(&self, other: &Int) -> Ordering {
        match (&self.0, &other.0) {
            (Small(a), Small(b)) => a.cmp(b),
            (Big(a), Big(b)) => a.cmp(b),
            (Big(_), Small(_)) => self.sign().cmp(&0),
            (Small(_), Big(_)) => 0.cmp(&other.sign()),
        }
    }
}

impl PartialOrd for Int {
    #[inline]
    fn partial_cmp(&self, other: &Int) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Int {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.0 {
            Small(value) => value.fmt(formatter),
            Big(value) => value.fmt(formatter),
        }
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl FromStr for Int {
    type Err = ParseError;

    fn from_str(digits: &str) -> Result<Int, ParseError> {
        let complaint = |_| ParseError { range: 0..digits.len(), message: "not an integer".into() };
        let big = |_| IBig::from_str(digits).map(Int::from_big).map_err(complaint);
        digits.parse().map(|small| Int(Small(small))).or_else(big)
    }
}
