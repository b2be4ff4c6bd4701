//! What every page has: a verdict at the top, and what backs it up below.

use std::fmt::Display;

use askama::Template;

use super::coverage::Coverage;
use super::finding::Finding;
use super::source::Snippet;
use super::text::{Prose, bounded, with_all_visible};
use super::walkthrough::Walkthrough;
use crate::LogVerdict;
use crate::text::clipped;

pub(super) const STYLES: [&str; 6] = [
    include_str!("assets/theme.css"),
    include_str!("assets/page.css"),
    include_str!("assets/walkthrough.css"),
    include_str!("assets/rows.css"),
    include_str!("assets/intervals.css"),
    include_str!("assets/tree.css"),
];
pub(super) const VIEWS: &str = include_str!("assets/views.js");
const SCRIPT: &str = include_str!("assets/step.js");

const MAX_TEXT_BYTES: usize = 100_000;

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct Page {
    tone: Tone,
    verdict: String,
    subject: String,
    pub(super) headline: String,
    /// How much the run covered.
    pub(super) extent: Option<String>,
    pub(super) caveats: Vec<String>,
    pub(super) walkthroughs: Vec<Walkthrough>,
    /// What is wrong, where there is nothing to step through.
    pub(super) finding: Option<Finding>,
    pub(super) properties: Vec<Property>,
    pub(super) coverage: Option<Coverage>,
    pub(super) source: Option<Snippet>,
    text: String,
}

/// How a verdict looks. The colour and sign of a pass are used for nothing else.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tone {
    Pass,
    Fail,
    Undecided,
    Error,
    Neutral,
}

pub(super) struct Property {
    pub(super) name: &'static str,
    pub(super) verdict: &'static str,
    pub(super) tone: Tone,
}

impl Page {
    /// A page with only a verdict, and the text of its `report`.
    pub(super) fn new(
        tone: Tone,
        verdict: &dyn Display,
        subject: &dyn Display,
        report: &dyn Display,
    ) -> Self {
        Self {
            tone,
            verdict: verdict.to_string(),
            subject: bounded(subject),
            headline: String::new(),
            extent: None,
            caveats: Vec::new(),
            walkthroughs: Vec::new(),
            finding: None,
            properties: Vec::new(),
            coverage: None,
            source: None,
            text: clipped(report, MAX_TEXT_BYTES),
        }
    }

    pub(super) fn finish(&self) -> String {
        with_all_visible(&self.to_string())
    }
}

impl Tone {
    pub(super) fn class(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Undecided => "undecided",
            Self::Error => "error",
            Self::Neutral => "neutral",
        }
    }

    /// A sign for the tone, so that no verdict is shown by colour alone.
    pub(super) fn sign(self) -> char {
        match self {
            Self::Pass => '✓',
            Self::Fail => '✗',
            Self::Undecided => '?',
            Self::Error => '!',
            Self::Neutral => '·',
        }
    }
}

impl From<LogVerdict> for Tone {
    fn from(verdict: LogVerdict) -> Self {
        match verdict {
            LogVerdict::Accepted => Self::Pass,
            LogVerdict::Violated | LogVerdict::Rejected => Self::Fail,
            LogVerdict::Incomplete => Self::Undecided,
            LogVerdict::Error => Self::Error,
        }
    }
}
