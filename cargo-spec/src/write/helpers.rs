//! The operators of TLA+ that Rust lacks. The output has a copy of each that it uses.

/// Each function's name and text.
pub(super) const HELPERS: [(&str, &str); 11] = [
    (
        "except",
        "/// `EXCEPT`, which adds no key.
fn except<K: Value, V: Clone>(function: &Map<K, V>, key: K, value: V) -> Map<K, V> {
    let mut updated = function.clone();
    updated.entry(key).and_modify(|it| *it = value);
    updated
}",
    ),
    (
        "pairs",
        "/// `\\X`.
fn pairs<A: Value, B: Value>(firsts: &Set<A>, seconds: &Set<B>) -> Set<(A, B)> {
    let with = |first: &A| Vec::from_iter(seconds.iter().map(|it| (first.clone(), it.clone())));
    firsts.iter().flat_map(with).collect()
}",
    ),
    (
        "append",
        "/// `Append`.
fn append<T: Clone>(items: &Seq<T>, item: T) -> Seq<T> {
    let mut longer = items.clone();
    longer.push(item);
    longer
}",
    ),
    (
        "concat",
        "/// `\\o`.
fn concat<T: Clone>(first: &Seq<T>, second: &Seq<T>) -> Seq<T> {
    first.iter().chain(second.iter()).cloned().collect()
}",
    ),
    (
        "sub_seq",
        "/// `SubSeq`, which counts from 1 and includes both ends.
fn sub_seq<T: Clone>(items: &Seq<T>, from: i64, to: i64) -> Seq<T> {
    (from..=to).map(|index| items[index - 1].clone()).collect()
}",
    ),
    (
        "to_seq",
        "/// A function on `1..n`, as a sequence.
fn to_seq<T: Clone>(function: &Map<i64, T>) -> Seq<T> {
    (1..=function.len() as i64).map(|index| function[index].clone()).collect()
}",
    ),
    (
        "merge",
        "/// `@@`, in which the first function wins.
fn merge<K: Value, V: Clone>(first: &Map<K, V>, second: &Map<K, V>) -> Map<K, V> {
    let mut merged = second.clone();
    merged.extend(first.iter());
    merged
}",
    ),
    (
        "divide",
        "/// `\\div`, which rounds down.
fn divide(dividend: i64, divisor: i64) -> i64 {
    (dividend * divisor.signum()).div_euclid(divisor.abs())
}",
    ),
    (
        "modulo",
        "/// `%`, which is never negative.
fn modulo(dividend: i64, divisor: i64) -> i64 {
    assert!(divisor > 0, \"the divisor of % must be positive\");
    dividend.rem_euclid(divisor)
}",
    ),
    (
        "power",
        "/// `^`.
fn power(base: i64, exponent: i64) -> i64 {
    let exponent = u32::try_from(exponent).expect(\"an exponent can't be negative\");
    base.checked_pow(exponent).expect(\"the power overflows\")
}",
    ),
    (
        "undefined",
        "/// An expression on which TLC would stop with an error.
#[track_caller]
fn undefined<T>(cause: &str) -> T {
    panic!(\"{cause}\")
}",
    ),
];
