//! The page of a check of transactions, or of another workload.

use super::finding::Finding;
use super::intervals::{Chart, Item};
use super::page::{Page, Property, Tone};
use super::text::bounded;
use super::walkthrough::{Frame, Picture, Walkthrough};
use crate::history::report::Entry;
use crate::history::window::Turn;
use crate::history::{Anomaly, AnomalyReport, HistoryVerdict, Isolation};
use crate::render::anomalies::{MAX_SHOWN, more};
use crate::render::examples::{Paragraph, paragraphs};
use crate::render::reasons::Line;

/// Each case of a proof is drawn apart, up to this many.
const MAX_CHARTS: usize = 6;

impl AnomalyReport {
    /// The report as one self-contained HTML page, with the operations of each example as
    /// intervals, and a cycle's dependencies as arrows. It needs the `html` feature.
    pub fn to_html(&self) -> String {
        let tone = match self.verdict {
            HistoryVerdict::Accepted if self.warnings.is_empty() => Tone::Pass,
            HistoryVerdict::Rejected => Tone::Fail,
            _ => Tone::Undecided,
        };
        let name = self.file.as_deref().unwrap_or("the history");
        let mut page = Page::new(tone, &self.verdict, &name, self);
        page.headline = bounded(self.outcome());
        page.extent = Some(match self.models.is_empty() {
            true => format!("{} · {}", self.extent(), self.summary().concat()),
            false => self.extent(),
        });
        page.caveats
            .extend(self.warnings.iter().map(ToString::to_string));
        page.walkthroughs
            .extend(self.anomalies.iter().map(walkthrough));
        page.properties.extend(self.models.iter().map(property));
        page.finish()
    }
}

fn property(&(model, fits): &(Isolation, Option<bool>)) -> Property {
    let (verdict, tone) = match fits {
        Some(true) => ("fits", Tone::Pass),
        Some(false) => ("doesn't fit", Tone::Fail),
        None => ("undecided", Tone::Undecided),
    };
    let name = model.name();
    Property {
        name,
        verdict,
        tone,
    }
}

fn walkthrough(anomaly: &Anomaly) -> Walkthrough {
    let (names, paragraphs) = (anomaly.names(), paragraphs(anomaly));
    let shown = &anomaly.operations[..anomaly.operations.len().min(MAX_SHOWN)];
    let items = Vec::from_iter(shown.iter().enumerate().map(|(step, entry)| Item {
        entry,
        turn: Some(Turn {
            position: step,
            time: entry.call,
        }),
        step,
        is_at_fault: false,
        is_left_out: entry.is_failed,
    }));
    let step = |index: usize| shown.iter().position(|entry| entry.index == index);
    let chart = |Paragraph { lead, arrows, .. }: &Paragraph| {
        let arrows = arrows
            .iter()
            .filter_map(|(from, to, word)| Some((step(*from)?, step(*to)?, *word)));
        Chart::new(bounded(lead), &items, false).with_arrows(arrows)
    };
    let cycles = paragraphs.iter().filter(|it| !it.arrows.is_empty());
    let mut charts = Vec::from_iter(cycles.take(MAX_CHARTS).map(chart));
    if charts.is_empty() {
        charts.push(Chart::new(String::new(), &items, false));
    }
    let mut finding = Finding::new("Why");
    finding.add_lines(paragraphs.iter().flat_map(|it| {
        let items = it.sentences.iter().map(Line::item);
        [Line::sentence(&it.lead)].into_iter().chain(items)
    }));
    let frame = |entry: &Entry| Frame {
        name: format!("operation-{}", entry.index),
        label: format!("{}: client {}", names[&entry.index], entry.client),
        title: bounded(entry),
        ..Frame::default()
    };
    Walkthrough {
        title: anomaly.title(),
        remarks: Vec::from_iter(more(anomaly.operations.len(), "more transaction")),
        picture: Picture::Example(charts),
        ending: Some(finding),
        frames: shown.iter().map(frame).collect(),
        opening: 0,
        has_fault: false,
        again: None,
    }
}
