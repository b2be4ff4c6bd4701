//! The page of a history's check.

use super::finding::Finding;
use super::intervals::{Chart, Item};
use super::page::{Page, Tone};
use super::text::bounded;
use super::walkthrough::{Frame, Picture, Walkthrough};
use crate::history::report::Entry;
use crate::history::window::Shown;
use crate::history::{HistoryReport, HistoryVerdict, Rejection};
use crate::text::{Count, Counted};

impl HistoryReport {
    /// The report as one self-contained HTML page, with each client's operations as intervals, and
    /// their linearization points or the operation that fits nowhere. It needs the `html` feature.
    pub fn to_html(&self) -> String {
        let (tone, headline) = match &self.verdict {
            HistoryVerdict::Accepted if self.is_vacuous => {
                (Tone::Undecided, "nothing was checked".to_owned())
            }
            HistoryVerdict::Accepted => (Tone::Pass, self.condition().to_owned()),
            HistoryVerdict::Rejected => (Tone::Fail, format!("not {}", self.condition())),
            HistoryVerdict::Incomplete(limit) => (Tone::Undecided, bounded(limit)),
        };
        let name = self.file.as_deref().unwrap_or("the history");
        let mut page = Page::new(tone, &self.verdict, &name, self);
        page.headline = headline;
        page.extent = Some(self.extent());
        let warnings = self.warnings().iter();
        page.caveats.extend(warnings.map(ToString::to_string));
        page.caveats.extend(self.progress());
        page.walkthroughs
            .extend((!self.window.operations.is_empty()).then(|| walkthrough(self)));
        page.finish()
    }
}

fn walkthrough(report: &HistoryReport) -> Walkthrough {
    let rejection = report.rejection.as_ref();
    let culprit = rejection.map(|it| it.culprit.index);
    let near = &report.window.operations;
    let is_near = |entry: &Entry| near.iter().any(|it| it.entry.index == entry.index);
    let core = rejection.map_or(&[][..], |it| &it.timeline);

    // The frames follow the valid order, and then come to the operation that can't be placed.
    let mut sorted: Vec<_> = near.iter().collect();
    sorted.sort_by_key(|it| {
        let position = it.turn.map_or(usize::MAX, |turn| turn.position);
        (position, Some(it.entry.index) != culprit)
    });
    let far = core.iter().filter(|entry| !is_near(entry));
    let steps: Vec<_> = far
        .clone()
        .chain(sorted.iter().map(|it| &it.entry))
        .collect();
    let step_of = |index| steps.iter().position(|it| it.index == index).unwrap_or(0);
    let item = |entry, turn| Item {
        entry,
        turn,
        step: step_of(entry.index),
        is_at_fault: Some(entry.index) == culprit,
        is_left_out: false,
    };

    let mut charts = Vec::new();
    if let Some(rejection) = rejection.filter(|it| it.core.len() < near.len() || far.count() > 0) {
        let items: Vec<_> = core.iter().map(|entry| item(entry, None)).collect();
        charts.push(Chart::new(cut_down(rejection), &items, false));
    }
    let has_order = rejection.is_some() || report.witness.is_some();
    let items = near.iter().map(|Shown { entry, turn }| Item {
        is_left_out: has_order && turn.is_none(),
        ..item(entry, *turn)
    });
    let items: Vec<_> = items.collect();
    charts.push(Chart::new(caption(report), &items, !report.is_sequential));

    Walkthrough {
        title: "Operations".to_owned(),
        remarks: remarks(report),
        picture: Picture::Intervals(charts),
        ending: None,
        frames: steps.iter().map(|entry| frame(report, entry)).collect(),
        opening: culprit.map_or(0, step_of),
        has_fault: culprit.is_some(),
        again: None,
    }
}

fn cut_down(rejection: &Rejection) -> String {
    let all = Counted(rejection.core.len() as u64, "operation");
    match rejection.timeline.len() {
        shown if shown < rejection.core.len() => {
            format!("Cut down to {all}, it still fails. These are {shown} of them.")
        }
        _ => format!("Cut down to {all}, it still fails."),
    }
}

fn caption(report: &HistoryReport) -> String {
    let order = match (&report.rejection, &report.witness) {
        (Some(rejection), _) => rejection.best_order(),
        (None, Some(_)) => "a valid order",
        (None, None) => return "No order was found or ruled out.".to_owned(),
    };
    match report.is_sequential {
        true => format!("Numbers give {order}, which needn't follow real time."),
        false => format!("Numbers give {order}, and dots its linearization points."),
    }
}

fn remarks(report: &HistoryReport) -> Vec<String> {
    let (shown, failed) = (report.window.operations.len(), report.window.failed);
    let (mut remarks, all) = (Vec::new(), Count(report.operations as u64));
    if shown + failed < report.operations {
        let key = if report.keys > 1 { ", on its key" } else { "" };
        remarks.push(match report.rejection {
            Some(_) => format!("Showing {shown} of {all}: those round the one at fault{key}."),
            None => format!("Showing the first {shown} of {all}."),
        });
    }
    if failed > 0 {
        let failed = Counted(failed as u64, "failed operation");
        remarks.push(format!("Not drawn: {failed}."));
    }
    remarks
}

fn frame(report: &HistoryReport, entry: &Entry) -> Frame {
    let mut facts = vec![match &entry.end {
        Some(_) if entry.returns_nothing() => ("returned", "with no result".to_owned()),
        Some((_, ret)) => ("returned", bounded(ret)),
        None => (
            "outcome",
            "unknown: it takes effect after its call, or never".to_owned(),
        ),
    }];
    let near = report.window.operations.iter();
    let turn = near
        .filter(|it| it.entry.index == entry.index)
        .find_map(|it| it.turn);
    facts.extend(turn.map(|turn| ("in the order", Count(turn.position as u64 + 1).to_string())));
    let rejection = report.rejection.as_ref();
    Frame {
        name: format!("operation-{}", entry.index),
        label: format!("Client {}, {}", entry.client, entry.place("operation ")),
        title: bounded(&entry.op),
        facts,
        finding: rejection
            .filter(|it| it.culprit.index == entry.index)
            .map(finding),
        ..Frame::default()
    }
}

fn finding(rejection: &Rejection) -> Finding {
    let mut finding = Finding::new("This operation fits nowhere");
    let length = Counted(rejection.order.len() as u64, "operation");
    finding.facts = vec![
        (rejection.best_order(), format!("has {length}")),
        ("the state after it", bounded(&rejection.state)),
    ];
    let other = rejection.other_start.as_ref();
    finding
        .facts
        .extend(other.map(|it| ("another initial value", bounded(it))));
    finding
}
