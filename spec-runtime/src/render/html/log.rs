//! The page of a log's validation.

use super::coverage::Coverage;
use super::finding::Finding;
use super::page::{Page, Tone};
use super::source::Snippet;
use super::space_time::Diagram;
use super::text::{bounded, each_bounded};
use super::tree::Tree;
use super::walkthrough::{Frame, Picture, Walkthrough};
use crate::log::window::Event;
use crate::render::counterexample::{self, Line};
use crate::render::trace::Choices;
use crate::text::{Commas, Count, Counted};
use crate::validate::report::Conclusion;
use crate::{LogReport, LogVerdict};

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
        page.walkthrough = (!self.window.events.is_empty()).then(|| walkthrough(self));
        if self.window.focus.is_none() {
            page.finding = finding(self);
            if let Some(finding) = &mut page.finding {
                finding.state = state(self);
            }
        }
        if let Conclusion::Accepted(taken) = &self.conclusion {
            page.coverage = Some(Coverage::new(self.spec, taken, "in explaining the log"));
        }
        page.source = Snippet::whole(self.spec);
        page.finish()
    }
}

fn walkthrough(report: &LogReport) -> Walkthrough {
    let window = &report.window;
    let diagram = Diagram::new(window, mark(report));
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
    let events = (window.start..).zip(&window.events);
    Walkthrough {
        title: Counted(report.events as u64, "event").to_string(),
        remarks,
        picture: Picture::SpaceTime(diagram),
        ending: None,
        frames: events.map(|(at, it)| frame(report, at, it)).collect(),
        opening: window.focus.map_or(0, |focus| focus - window.start),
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

fn frame(report: &LogReport, index: usize, event: &Event) -> Frame {
    let mut frame = Frame {
        label: event.place.to_string(),
        title: event.text.clone(),
        ..Frame::default()
    };
    let senders = Vec::from_iter(event.senders.iter().map(|sender| &sender.place));
    if !senders.is_empty() {
        frame.facts.push(("hears from", bounded(Commas(&senders))));
    }
    let is_at_fault = report.window.focus == Some(index);
    let setting = report.conclusion.setting();
    let rows = setting
        .iter()
        .flat_map(|it| it.rows().into_iter().zip(&it.events));
    for (row, _) in rows.filter(|(_, (event, _))| *event == index) {
        frame.facts.push(("step", bounded(row.step)));
        if !row.choices.is_empty() {
            frame
                .facts
                .push(("chose", bounded(Choices(report.spec, row.choices))));
        }
        if row.old != row.new || !row.traffic.is_empty() {
            frame
                .facts
                .push(("changes", bounded(Commas(&row.changes()))));
        }
        if !is_at_fault {
            frame.source = Snippet::of_step(report.spec, row.step.info().line);
        }
    }
    if is_at_fault {
        frame.finding = finding(report);
        frame.state = state(report);
    }
    frame
}

fn state(report: &LogReport) -> Option<Tree> {
    Tree::alone(&report.conclusion.setting()?.variables)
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
    Some(finding)
}
