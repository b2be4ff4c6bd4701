//! The numbers of a history file, with all their digits.

use std::cmp::Ordering;
use std::fmt::{self, Display, Formatter};

/// A number whose point is further than this from its first digit is written with an exponent.
const MAX_PLAIN: i64 = 40;

/// A number. However it was spelt, it has one representation, so `7.0` equals `7`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    /// Nearly all numbers are of this kind, which needs no allocation.
    Small(i64),
    Other(Box<Decimal>),
}

impl Number {
    /// Parses a sign, digits, a fraction and an exponent. Only the digits are required.
    pub(super) fn parse(text: &str) -> Option<Self> {
        text.parse().ok().map(Self::Small).or_else(|| {
            let decimal = Decimal::parse(text)?;
            let small = decimal.whole().map(Self::Small);
            small.or_else(|| Some(Self::Other(Box::new(decimal))))
        })
    }

    /// The number, if it is whole and fits a `T`.
    pub(crate) fn whole<T: TryFrom<i128>>(&self) -> Option<T> {
        match self {
            Self::Small(small) => T::try_from(i128::from(*small)).ok(),
            Self::Other(decimal) => decimal.whole(),
        }
    }

    fn decimal(&self) -> Decimal {
        match self {
            Self::Small(small) => Decimal::parse(&small.to_string()).unwrap_or_default(),
            Self::Other(decimal) => Decimal::clone(decimal),
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Small(own), Self::Small(other)) => own.cmp(other),
            (Self::Other(own), Self::Other(other)) => own.compare(other),
            _ => self.decimal().compare(&other.decimal()),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Writes JSON, and different text for different numbers.
impl Display for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Small(small) => write!(f, "{small}"),
            Self::Other(decimal) => decimal.fmt(f),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Decimal {
    is_negative: bool,
    /// There is no zero at either end, so the number 0 has no digits.
    digits: String,
    /// The number is `0.digits` times ten to this power.
    point: i64,
}

impl Decimal {
    fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let all = [whole, fraction].concat();
        if whole.is_empty() || !all.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let exponent = i64::from(exponent.parse::<i32>().ok()?);
        Some(match all.trim_start_matches('0') {
            "" => Self::default(),
            digits => Self {
                is_negative: text.starts_with('-'),
                point: exponent + digits.len() as i64 - fraction.len() as i64,
                digits: digits.trim_end_matches('0').to_owned(),
            },
        })
    }

    fn whole<T: TryFrom<i128>>(&self) -> Option<T> {
        let zeros = u32::try_from(self.point - self.digits.len() as i64).ok()?;
        let digits = match self.digits.as_str() {
            "" => 0,
            digits => digits.parse::<i128>().ok()?,
        };
        let size = digits.checked_mul(10_i128.checked_pow(zeros)?)?;
        T::try_from(if self.is_negative { -size } else { size }).ok()
    }

    fn size(&self) -> (bool, i64, &str) {
        (!self.digits.is_empty(), self.point, &self.digits)
    }

    fn compare(&self, other: &Self) -> Ordering {
        match (self.is_negative, other.is_negative) {
            (false, false) => self.size().cmp(&other.size()),
            (true, true) => other.size().cmp(&self.size()),
            (true, false) => Ordering::Less,
            (false, true) => Ordering::Greater,
        }
    }
}

impl Display for Decimal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { digits, point, .. } = self;
        let sign = if self.is_negative { "-" } else { "" };
        let places = point.unsigned_abs() as usize;
        if digits.is_empty() {
            f.write_str("0")
        } else if point.abs() > MAX_PLAIN {
            let (first, rest) = digits.split_at(1);
            let dot = if rest.is_empty() { "" } else { "." };
            write!(f, "{sign}{first}{dot}{rest}e{}", point - 1)
        } else if *point <= 0 {
            write!(f, "{sign}0.{}{digits}", "0".repeat(places))
        } else if places < digits.len() {
            write!(f, "{sign}{}.{}", &digits[..places], &digits[places..])
        } else {
            write!(f, "{sign}{digits:0<places$}")
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Number;

    /// Every spelling of a few small numbers. Floats are exact enough to tell these apart.
    fn spellings() -> Vec<(Number, f64)> {
        let mut all = Vec::new();
        for sign in ["", "-"] {
            for mantissa in ["0", "0.0", "1", "10", "1.0", "0.1", "0.010", "1.5", "15"] {
                for exponent in ["", "e0", "E1", "e-1", "e+2", "e40", "e41", "e-42"] {
                    let text = format!("{sign}{mantissa}{exponent}");
                    all.push((Number::parse(&text).unwrap(), text.parse().unwrap()));
                }
            }
        }
        all
    }

    #[test]
    fn numbers_compare_and_print_as_their_values_do() {
        let all = spellings();
        for (number, float) in &all {
            assert_eq!(number.to_string().parse(), Ok(*float));
            let is_whole = float.fract() == 0.0 && float.abs() < 1e18;
            assert_eq!(number.whole(), is_whole.then_some(*float as i64));
            for (other, other_float) in &all {
                assert_eq!(number.partial_cmp(other), float.partial_cmp(other_float));
                assert_eq!(number == other, float == other_float);
            }
        }
    }

    #[test]
    fn other_text_is_no_number() {
        for text in ["", "-", "--1", ".5", "1.2.3", "1e", "1x", "1e99999999999"] {
            assert_eq!(Number::parse(text), None, "{text}");
        }
    }
}
