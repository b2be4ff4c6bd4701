//! The page of a model-checking run or a simulation.

use super::behaviour::{self, End, Item};
use super::coverage::Coverage;
use super::finding::Finding;
use super::page::{Page, Property, Tone};
use super::source::Snippet;
use super::text::{bounded, each_bounded};
use super::walkthrough::Walkthrough;
use crate::explore::CheckSummary;
use crate::machine::{DEADLOCK, Refutation, Violation};
use crate::model::info::SpecInfo;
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
        page.coverage = Coverage::if_counted(spec, &self.taken, scope);
        match (&self.refutation, &self.verdict) {
            (Some(refutation), _) => page.walkthrough = Some(walkthrough(spec, refutation)),
            (None, Verdict::Violated(name)) => {
                page.finding = Some(Finding::of_property(
                    format!("{name} holds in no state"),
                    spec,
                    name,
                ));
            }
            _ => {}
        }
        page.finish()
    }
}

pub(super) fn walkthrough(
    spec: &SpecInfo,
    Refutation { trace, violation }: &Refutation,
) -> Walkthrough {
    let steps = (2..)
        .zip(trace.rows())
        .map(|(number, row)| Item::taken(number, row));
    let items = Vec::from_iter([Item::at(1, &trace.initial)].into_iter().chain(steps));
    let (name, last) = (violation.property(spec), items.len());
    let wrong = match violation {
        Violation::Property { .. } => format!("{name} is broken at state {last}"),
        Violation::Deadlock(_) => format!("Deadlock in state {last}"),
        Violation::Panic { .. } => format!("A panic in state {last}"),
        Violation::Unrefined { state, .. } => {
            format!("State {last} doesn't refine {}", state.info.name)
        }
        Violation::Lasso(_) => format!("This goes on for ever, and breaks {name}"),
    };
    let mut finding = Finding::of_property(wrong, spec, name);
    finding.add_lines(counterexample::explanation(violation));
    if let Violation::Panic { panic, .. } = violation
        && let Some((file, line)) = &panic.location
        && let Some(source) = spec.sources().find(|it| it.file == file)
    {
        let file_number = source.line - SpecLine(source.line).number();
        finding.source = Snippet::of_item(spec, file_number + line);
    }
    let end = violation.cycle_start().map_or(End::Badly, End::Cycle);
    Walkthrough {
        ending: Some(finding),
        ..behaviour::walkthrough("Counterexample", &items, end)
    }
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
