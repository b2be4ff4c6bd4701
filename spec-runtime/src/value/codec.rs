//! The primitives of the canonical encoding. Decoding only ever reads what encoding wrote.

use std::hash::Hasher;

use super::Repr;

/// Appends a number in LEB128, which takes one byte below 128.
#[inline]
pub fn write_number(number: u64, out: &mut Vec<u8>) {
    if number < 0x80 {
        out.push(number as u8);
    } else {
        write_long_number(number, out);
    }
}

fn write_long_number(mut number: u64, out: &mut Vec<u8>) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Reads what [`write_number`] wrote.
#[inline]
pub fn read_number(input: &mut &[u8]) -> u64 {
    let mut byte = read_byte(input);
    let mut number = u64::from(byte & 0x7f);
    let mut shift = 7;
    while byte >= 0x80 {
        byte = read_byte(input);
        number |= u64::from(byte & 0x7f) << shift;
        shift += 7;
    }
    number
}

#[inline]
pub(crate) fn read_byte(input: &mut &[u8]) -> u8 {
    let byte = input[0];
    *input = &input[1..];
    byte
}

#[inline]
pub(crate) fn read_bytes<'a>(count: usize, input: &mut &'a [u8]) -> &'a [u8] {
    let (bytes, rest) = input.split_at(count);
    *input = rest;
    bytes
}

/// [`append`] takes its fast path if it can read this many bytes.
pub(crate) const SLACK: usize = 32;

/// Appends the first `count` of these bytes. Copying too many and cutting them off again takes two
/// instructions, where an exact copy takes a call.
#[inline]
pub(crate) fn append(bytes: &[u8], count: usize, out: &mut Vec<u8>) {
    if count <= SLACK && bytes.len() >= SLACK {
        let length = out.len();
        out.extend_from_slice(&bytes[..SLACK]);
        out.truncate(length + count);
    } else {
        out.extend_from_slice(&bytes[..count]);
    }
}

pub(crate) fn encoded<T: Repr>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.encode(&mut bytes);
    bytes
}

/// A copy that, unlike a clone, is flat and shares nothing.
pub(crate) fn unshared<T: Repr>(value: &T) -> T {
    T::decode(&mut encoded(value).as_slice())
}

/// Implements `Hash` for a value whose parts needn't implement it.
pub fn hash<T: Repr, H: Hasher>(value: &T, hasher: &mut H) {
    hasher.write(&encoded(value));
}
