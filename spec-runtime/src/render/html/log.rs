//! The page of a log's validation.

use super::coverage::Coverage;
use super::finding::Finding;
use super::page::{Page, Tone};
use super::source::Snippet;
use super::space_time::Diagram;
use super::text::{bounded, lines};
use super::tree::Tree;
use super::walkthrough::{Frame, Picture, Walkthrough};
use crate::LogReport;
use crate::log::window::Event;
use crate::render::validation;
use crate::text::{Commas, Count, Counted};
use crate::validate::report::{BreachKind, Conclusion, Rejection};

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
        let mut said = lines(|f| self.conclusion(f, &self.conclusion)).into_iter();
        page.headline = said.next().unwrap_or_default();
        if let Conclusion::Incomplete(..) = self.conclusion {
            page.caveats.extend(said.next());
        }
        page.caveats.extend(lines(|f| self.caveats(f)));
        page.walkthrough = (!self.window.events.is_empty()).then(|| walkthrough(self));
        if self.window.focus.is_none() {
            page.finding = finding(self, &self.conclusion);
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
    let diagram = Diagram::new(window, mark(&report.conclusion));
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
fn mark(conclusion: &Conclusion) -> &'static str {
    match conclusion {
        Conclusion::Rejected(_) => "diverges",
        Conclusion::Violated(_) => "violates",
        Conclusion::Incomplete(..) => "got this far",
        Conclusion::Error(..) | Conclusion::Accepted(_) => "error",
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
    let steps = setting
        .iter()
        .flat_map(|it| it.steps.iter().zip(&it.indices.1));
    for ((_, scene), _) in steps.filter(|(_, event)| **event == index) {
        frame.facts.push(("step", bounded(&scene.name)));
        if !scene.choices.is_empty() {
            frame.facts.push(("chose", bounded(Commas(&scene.choices))));
        }
        if !scene.changes.is_empty() {
            frame
                .facts
                .push(("changes", bounded(Commas(&scene.changes))));
        }
        if !is_at_fault {
            frame.source = Snippet::of_step(report.spec, scene.line);
        }
    }
    if is_at_fault {
        frame.finding = finding(report, &report.conclusion);
        frame.state = state(report);
    }
    frame
}

fn state(report: &LogReport) -> Option<Tree> {
    Tree::alone(&report.conclusion.setting()?.variables)
}

fn finding(report: &LogReport, conclusion: &Conclusion) -> Option<Finding> {
    let spec = report.spec;
    let breach = |kind: &BreachKind| lines(|f| validation::breach(f, spec, kind)).concat();
    match conclusion {
        Conclusion::Accepted(_) | Conclusion::Error(..) => None,
        Conclusion::Violated(violation) => {
            let name = violation.kind.property(spec);
            Some(Finding::of_property(breach(&violation.kind), spec, name))
        }
        Conclusion::Rejected(rejection) => {
            let mut finding = Finding::new(tried(rejection));
            finding.set_obstacles(spec, &rejection.obstacles);
            let earlier = rejection.earlier.iter();
            let told = |(place, kind): &(_, _)| format!("On the way, at {place}, {}", breach(kind));
            finding.lines = earlier.map(told).collect();
            Some(finding)
        }
        Conclusion::Incomplete(_, so_far) => {
            let mut finding = finding(report, so_far)?;
            let doubt = "The search hit a limit, so it may have missed a way past this.";
            finding.lines.insert(0, doubt.to_owned());
            Some(finding)
        }
    }
}

fn tried(rejection: &Rejection) -> String {
    match rejection.tries {
        _ if rejection.obstacles.is_empty() => "No candidate was found".to_owned(),
        (1, _) => "What failed".to_owned(),
        (all, shown) if all == shown => format!("What failed, in {all} possible states"),
        (all, shown) => format!("What failed, in the first {shown} of {all} possible states"),
    }
}
