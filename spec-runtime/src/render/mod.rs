//! Reports as text, JSON, pages and other tools' formats. Nothing here decides a verdict.
//!
//! The file for each kind of report words its parts as sentences. Text and pages both lay those
//! out, and neither reads the other's output.

mod anomalies;
pub(crate) mod batch;
mod check;
mod counterexample;
pub(crate) mod coverage;
mod drive;
mod examples;
mod formats;
mod history;
#[cfg(feature = "html")]
mod html;
mod json;
#[cfg(feature = "cli")]
pub(crate) mod listing;
mod obstacles;
mod reasons;
mod test;
mod trace;
mod validation;

use std::fmt::{self, Display, Formatter, Write};

pub use formats::DotError;
pub(crate) use formats::state_graph;
#[cfg(feature = "explorer")]
pub(crate) use html::explorer;
#[cfg(feature = "explorer")]
pub(crate) use test::test_source;

use crate::machine::Spec;
use crate::model::info::SpecInfo;
use crate::text::{Commas, FILE_WIDTH, wrapped};

/// A report as text. A terminal shows its headline in colour.
pub(crate) struct Text {
    pub(crate) headline: String,
    pub(crate) body: String,
}

impl Text {
    fn new(headline: String, write_body: impl FnOnce(&mut dyn Write) -> fmt::Result) -> Self {
        let mut body = String::new();
        // Writing to a string fails only if a user's `Debug` does, and what came before is kept.
        let _ = write_body(&mut body);
        Self { headline, body }
    }
}

impl Display for Text {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&wrapped(
            &format!("{}\n{}", self.headline, self.body),
            FILE_WIDTH,
        ))
    }
}

fn write_lines(out: &mut dyn Write, lines: impl IntoIterator<Item: Display>) -> fmt::Result {
    lines
        .into_iter()
        .try_for_each(|line| writeln!(out, "{line}"))
}

/// A spec's name, with its constants.
fn title(spec: &Spec) -> String {
    match spec.settings().as_slice() {
        [] => spec.info.name.to_owned(),
        settings => format!("{} ({})", spec.info.name, Commas(settings)),
    }
}

/// Says where the spec was when time or memory ran out, if it was within a step.
fn still_running(spec: &SpecInfo, line: Option<u32>) -> Option<String> {
    let place = spec.place(line?);
    Some(format!("a step or property was still running, at {place}"))
}
