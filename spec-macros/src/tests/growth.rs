//! Generated code grows in proportion to the spec.

use super::{expand, has_errors};
use crate::tokens::words;

/// Asserts that the last ten of 30 copies cost no more than the ten before them.
fn assert_linear(shape: &str, body: impl Fn(usize) -> String) {
    let size = |copies| {
        let body = body(copies);
        let expansion = expand(&format!(
            "var x: u8 = 0;
             procedure pause() {{ 'pause: skip; }}
             process p {{ 'start: skip; {body} }}"
        ));
        assert!(!has_errors(&expansion), "{shape} doesn't compile");
        words(expansion).len()
    };
    let [ten, twenty, thirty] = [10, 20, 30].map(size);
    assert!(
        thirty - twenty <= twenty - ten,
        "{shape} gives {ten}, {twenty} and {thirty} words"
    );
}

/// `shape` with labels that no other copy has.
fn numbered(shape: &str, copy: usize) -> String {
    shape.replace('#', &copy.to_string())
}

#[test]
fn statements_in_a_row() {
    for shape in [
        "either { x += 1; } or { x -= 1; }",
        "either { 'a#: x += 1; } or { x -= 1; }",
        "either { 'a#: x += 1; } or { 'b#: x -= 1; }",
        "if x > 0 { x -= 1; } else { x += 1; }",
        "if x > 0 { 'a#: x -= 1; }",
        "if x > 0 { call pause(); 'a#: x -= 1; } else { x += 1; }",
        "match x { 0 => { 'a#: x = 1; } 1 => x = 2, _ => { 'b#: x = 0; } }",
        "with y in 0..x { x = y; }",
        "'a#: while x > 0 { if x == 2 { break; } 'b#: x -= 1; } x += 1;",
    ] {
        assert_linear(shape, |copies| {
            (0..copies).map(|copy| numbered(shape, copy)).collect()
        });
    }
}

#[test]
fn nested_statements() {
    for shape in [
        "either { @ } or { x -= 1; } x += 1;",
        "either { 'a#: x = 1; @ } or { x -= 1; } x += 1;",
        "if x > 0 { 'a#: x = 1; @ } x += 1;",
    ] {
        let nest = |inner: String, copy| numbered(shape, copy).replace('@', &inner);
        assert_linear(shape, |copies| (0..copies).fold("skip;".to_owned(), nest));
    }
}

#[test]
fn long_expressions() {
    assert_linear("a sum", |copies| format!("x = x{};", " + x".repeat(copies)));
    assert_linear("a guard", |copies| {
        format!("await x > 0{};", " && x < 9".repeat(copies))
    });
}
