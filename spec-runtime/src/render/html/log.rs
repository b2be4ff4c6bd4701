//! The page of a log's validation.

use super::behaviour::Share;
use super::coverage::Coverage;
use super::events::{self, Explained};
use super::finding::Finding;
use super::page::{Page, Tone};
use super::source::Snippet;
use super::text::{bounded, each_bounded};
use super::tree::Tree;
use super::walkthrough::{Frame, Picture, Walkthrough};
use crate::log::window::Event;
use crate::machine::{Row, State};
use crate::render::counterexample;
use crate::render::reasons::Line;
use crate::render::trace::Choices;
use crate::text::{Commas, Count, Counted};
use crate::validate::report::Conclusion;
use crate::{LogReport, LogVerdict};

/// How many of an event's last steps its frame lists.
const MAX_STEPS: usize = 8;

impl LogReport {
    /// The report as one self-contained HTML page, with a space-time diagram of the events round
    /// the point of divergence, and why each candidate failed there. It needs the `html` feature.
    pub fn to_html(&self) -> String {
        let verdict = self.verdict();
        let tone = match self.is_vacuous() {
            true => Tone::Undecided,
            false => verdict.into(),
        };
        let mut page = Page::new(tone, &verdict, &self.spec.name, self);
        page.headline = bounded(self.headline());
        page.caveats = each_bounded([self.causes(), self.caveats()].concat());
        page.walkthroughs
            .extend((!self.window.events.is_empty()).then(|| walkthrough(self)));
        if self.window.focus.is_none() {
            page.finding = finding(self);
            if let Some(finding) = &mut page.finding {
                finding.state = state(self);
            }
        }
        if let Conclusion::Accepted(coverage) = &self.conclusion {
            page.coverage = Some(Coverage::new(coverage, "in explaining the log"));
        }
        page.source = Snippet::whole(self.spec);
        page.finish()
    }
}

fn walkthrough(report: &LogReport) -> Walkthrough {
    let window = &report.window;
    let mut explained = Explained {
        steps: vec![Vec::new(); window.events.len()],
        actor: match &report.conclusion {
            Conclusion::Rejected(rejection) => rejection.actor.as_ref(),
            _ => None,
        },
    };
    for (row, event) in report
        .course
        .iter()
        .flat_map(|it| it.trace.rows().into_iter().zip(&it.events))
    {
        let steps = event
            .checked_sub(window.start)
            .and_then(|at| explained.steps.get_mut(at));
        steps.into_iter().for_each(|steps| steps.push(row));
    }
    let mut remarks = Vec::new();
    if window.events.len() < report.events {
        let [first, last, all] = [
            window.start + 1,
            window.start + window.events.len(),
            report.events,
        ]
        .map(|number| Count(number as u64));
        remarks.push(format!("Showing events {first} to {last} of {all}."));
    }
    if report.causal {
        remarks.push("Events are in an order that the clocks allow.".to_owned());
    }
    if window.names.is_some() {
        remarks.push("Arrows are messages.".to_owned());
    }
    let events = (window.start..).zip(window.events.iter().zip(&explained.steps));
    Walkthrough {
        title: Counted(report.events as u64, "event").to_string(),
        remarks,
        picture: Picture::Timeline(events::timeline(window, &explained, mark(report))),
        ending: None,
        frames: events
            .map(|(at, (event, steps))| frame(report, at, event, steps))
            .collect(),
        opening: window.focus.map_or(0, |focus| focus - window.start),
        has_fault: window.focus.is_some(),
        again: None,
    }
}

/// What the diagram says of the event at fault.
fn mark(report: &LogReport) -> &'static str {
    match report.verdict() {
        LogVerdict::Rejected => "diverges",
        LogVerdict::Violated => "violates",
        LogVerdict::Incomplete => "got this far",
        LogVerdict::Error | LogVerdict::Accepted => "error",
    }
}

fn frame(report: &LogReport, index: usize, event: &Event, steps: &[Row<'_>]) -> Frame {
    let share = Share::among(report.window.events.len());
    let mut frame = Frame {
        name: format!("line-{}", event.place.line.unwrap_or_default()),
        label: event.place.to_string(),
        title: event.text.clone(),
        ..Frame::default()
    };
    let senders = Vec::from_iter(event.senders.iter().map(|sender| &sender.place));
    if !senders.is_empty() {
        frame.facts.push(("hears from", bounded(Commas(&senders))));
    }
    let is_at_fault = report.window.focus == Some(index);
    let omitted = steps.len().saturating_sub(MAX_STEPS);
    if omitted > 0 {
        frame
            .facts
            .push(("first", Counted(omitted as u64, "step").to_string()));
    }
    for row in &steps[omitted..] {
        frame.facts.push(("step", bounded(row.step)));
        if !row.choices.is_empty() {
            frame
                .facts
                .push(("chose", bounded(Choices(report.spec, row.choices))));
        }
        if row.old != row.new || !row.traffic.is_empty() {
            frame
                .facts
                .push(("changes", bounded(Commas(&row.own_changes()))));
        }
    }
    let last = steps.last().filter(|_| !is_at_fault);
    frame.source =
        last.and_then(|row| Snippet::of_step(report.spec, row.step.info().line, share.lines));
    let ends = steps
        .first()
        .zip(steps.last())
        .map(|(first, last)| (first.old, last.new));
    frame.state = (ends.or_else(|| state_during(report, index).map(|it| (it, it))))
        .map(|(old, new)| Tree::new(Some(&old.shown()), &new.shown(), share.nodes));
    if is_at_fault {
        frame.finding = finding(report);
        frame.state = state(report).or(frame.state);
    } else if steps.is_empty() && frame.state.is_some() {
        frame.facts.push(("step", "none".to_owned()));
    }
    frame
}

/// The spec's state at an event for which it took no step, if that is known.
fn state_during(report: &LogReport, event: usize) -> Option<&State> {
    let course = report.course.as_ref()?;
    let earlier = course.events.iter().take_while(|it| **it < event).count();
    let is_reached = report.window.focus.is_none_or(|focus| event <= focus);
    // With clocks, the steps may be in another order than the rows.
    let is_in_order = course.events[earlier..].iter().all(|it| *it > event);
    let is_kept = earlier > 0 || course.is_from_start;
    (is_reached && is_in_order && is_kept).then(|| course.trace.state(earlier))
}

/// The variables that bear on the fault.
fn state(report: &LogReport) -> Option<Tree> {
    Tree::alone(&report.conclusion.setting()?.variables)
}

/// What went wrong where the validation ended, with the event that it went wrong at.
#[cfg(feature = "explorer")]
pub(super) fn ending(report: &LogReport) -> Option<Finding> {
    let (mut finding, setting) = finding(report).zip(report.conclusion.setting())?;
    finding.facts.push(("next is", bounded(&setting.place)));
    finding.facts.extend(
        setting
            .event
            .iter()
            .map(|event| ("its event", bounded(event))),
    );
    Some(finding)
}

fn finding(report: &LogReport) -> Option<Finding> {
    let spec = report.spec;
    let (mut finding, earlier) = match &report.conclusion {
        Conclusion::Accepted(_) | Conclusion::Unreached(_) => return None,
        Conclusion::Violated(_, violation) => {
            let title = bounded(counterexample::summary(spec, violation));
            (
                Finding::of_property(title, spec, violation.property(spec)),
                None,
            )
        }
        Conclusion::Rejected(rejection) => {
            let mut finding = match rejection.obstacles.is_empty() {
                true => Finding::new("No candidate was found"),
                false => Finding::new(rejection.heading()),
            };
            finding.set_obstacles(spec, &rejection.obstacles);
            (finding, report.earlier(rejection))
        }
    };
    let doubt = "The search hit a limit, so it may have missed a way past this.";
    let doubt = report.limit().map(|_| doubt.to_owned());
    finding.add_lines(doubt.into_iter().chain(earlier).map(Line::sentence));
    finding.add_lines(report.explanation());
    Some(finding)
}
