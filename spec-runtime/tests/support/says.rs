//! Looking for a phrase in a report, whose lines may be broken anywhere.

use std::fmt::Display;

/// The text, with one space for each run of white space.
pub fn words(text: &impl Display) -> String {
    Vec::from_iter(text.to_string().split_whitespace()).join(" ")
}

#[track_caller]
pub fn assert_says(report: &impl Display, phrase: &str) {
    let is_said = words(report).contains(&words(&phrase));
    assert!(is_said, "no {phrase:?} in:\n{report}");
}
