//! The page of a model-checking run or a simulation.

use super::behaviour::{self, End, Item};
use super::coverage::Coverage;
use super::finding::Finding;
use super::page::{Page, Property, Tone};
use super::source::Snippet;
use super::text::{bounded, each_bounded};
use super::walkthrough::Walkthrough;
use crate::explore::CheckSummary;
use crate::machine::{DEADLOCK, Refutation, Trace, Violation};
use crate::model::info::{PropertyKind, SpecInfo};
use crate::render::{counterexample, title};
use crate::text::SpecLine;
use crate::{CheckReport, Limit, Model, PropertyVerdict, Verdict};

impl<M: Model> CheckReport<M> {
    /// The report as one self-contained HTML page, with a counterexample to step through, and
    /// coverage. It needs the `html` feature.
    pub fn to_html(&self) -> String {
        self.summary.to_html()
    }
}

impl CheckSummary {
    pub(crate) fn to_html(&self) -> String {
        let spec = self.spec.info;
        let (tone, headline) = match &self.verdict {
            Verdict::Holds => {
                let extent = self
                    .constraints()
                    .unwrap_or("every state was explored".to_owned());
                (Tone::Pass, format!("all that was checked holds; {extent}"))
            }
            Verdict::Violated(name) => (Tone::Fail, counterexample::violated(spec, name)),
            Verdict::Incomplete(limit @ Limit::Walks(_)) => (
                Tone::Undecided,
                format!("{limit}; a simulation doesn't explore every state"),
            ),
            Verdict::Incomplete(limit) => (Tone::Undecided, limit.to_string()),
            Verdict::Error(error) => (Tone::Error, error.to_string()),
        };
        let mut page = Page::new(tone, &self.verdict_word(), &title(&self.spec), self);
        page.headline = bounded(headline);
        page.source = Snippet::whole(spec);
        let warnings = self.warning_lines(&self.notable_warnings());
        page.caveats = each_bounded(
            self.causes()
                .into_iter()
                .chain(warnings)
                .chain(self.sample()),
        );
        if tone == Tone::Error {
            return page.finish();
        }
        page.extent = Some(self.extent());
        page.properties = Vec::from_iter(self.properties.iter().map(|it| property(*it, tone)));
        let scope = match tone {
            Tone::Pass => "in the search",
            _ => "before the run ended",
        };
        page.coverage =
            Coverage::if_counted(&self.coverage, scope).map(Coverage::without_reachables);
        let found = self.refutations().chain(&self.witness);
        page.walkthroughs = found.map(|it| walkthrough(spec, it)).collect();
        if let Verdict::Violated(name) = self.verdict
            && self.refutation.is_none()
        {
            let title = format!("{name} holds in no state");
            page.finding = Some(Finding::of_property(title, spec, name));
        }
        page.finish()
    }
}

pub(super) fn walkthrough(
    spec: &SpecInfo,
    Refutation { trace, violation }: &Refutation,
) -> Walkthrough {
    let (title, end) = match violation {
        Violation::Property { index, .. }
            if spec.properties[*index].kind == PropertyKind::Reachable =>
        {
            ("Witness", End::Reached)
        }
        _ => (
            "Counterexample",
            violation.cycle_start().map_or(End::Badly, End::Cycle),
        ),
    };
    Walkthrough {
        ending: Some(finding(trace, violation)),
        ..behaviour::walkthrough(title, &Item::all_of(trace), end)
    }
}

/// What is wrong at the end of a trace.
pub(super) fn finding(trace: &Trace, violation: &Violation) -> Finding {
    let spec = trace.initial.info;
    let (name, last) = (violation.property(spec), trace.transitions.len() + 1);
    let wrong = match violation {
        Violation::Property { index, .. }
            if spec.properties[*index].kind == PropertyKind::Reachable =>
        {
            format!("{name} holds in state {last}")
        }
        Violation::Property { .. } => format!("{name} is broken at state {last}"),
        Violation::Deadlock(_) => format!("Deadlock in state {last}"),
        Violation::Panic { .. } => format!("A panic in state {last}"),
        Violation::Unrefined(it) => format!("State {last} doesn't refine {}", it.state.info.name),
        Violation::Lasso(_) => format!("This goes on for ever, and breaks {name}"),
    };
    let mut finding = Finding::of_property(wrong, spec, name);
    finding.add_lines(counterexample::numbered_explanation(trace, violation));
    if let Violation::Panic { panic, .. } = violation
        && let Some((file, line)) = &panic.location
        && let Some(source) = spec.sources().find(|it| it.file == file)
    {
        let file_number = source.line - SpecLine(source.line).number();
        finding.source = Snippet::of_item(spec, file_number + line);
    }
    finding
}

fn property((name, verdict): (&'static str, PropertyVerdict), run: Tone) -> Property {
    Property {
        name: if name == DEADLOCK {
            "no deadlock"
        } else {
            name
        },
        verdict: verdict.word(),
        tone: match verdict {
            PropertyVerdict::Holds if run == Tone::Pass => Tone::Pass,
            PropertyVerdict::Violated => Tone::Fail,
            PropertyVerdict::Incomplete => Tone::Undecided,
            PropertyVerdict::Holds | PropertyVerdict::NotChecked => Tone::Neutral,
        },
    }
}
