//! The explorer's pages. They are made of the same views as a report's.

mod choices;
mod state;

use askama::Template;

use super::page::{STYLES, Tone, VIEWS};
use super::source::Snippet;
use super::text::{Prose, bounded, with_all_visible};
use crate::control::{Limit, Progress};
use crate::explore::{CheckSummary, Verdict};
use crate::machine::{Spec, State};
use crate::model::info::PropertyKind;
use crate::render::{counterexample, title};
use crate::saved::constants;
use crate::text::{Commas, Count, Counted};
pub(crate) use state::{Judged, Scene, Survey, state};

const STYLE: &str = include_str!("../assets/explorer.css");
const SCRIPT: &str = include_str!("../assets/explorer.js");

/// How many initial states one page lists.
const STARTS_ON_A_PAGE: usize = 100;

/// What every page of the explorer has round it.
pub(crate) struct Frame<'a> {
    pub(crate) spec: &'a Spec,
    /// The constants as they were typed, where they differ from the spec's as it was given.
    pub(crate) settings: &'a [(String, String)],
    /// The fields of the page's address, which its forms send on.
    pub(crate) fields: Vec<(String, String)>,
    /// The address at which to begin again with these constants.
    pub(crate) restart: String,
    /// The verdict on the behaviour or log that was opened.
    pub(crate) opened: Option<&'a str>,
}

struct Constant {
    name: &'static str,
    hint: String,
    value: String,
}

#[derive(Template)]
#[template(path = "explorer/page.html")]
struct Page<'a> {
    frame: &'a Frame<'a>,
    tone: Tone,
    /// Whether the browser is to ask for the page again in a moment.
    refreshes: bool,
    content: String,
}

impl Frame<'_> {
    fn title(&self) -> String {
        bounded(title(self.spec))
    }

    fn constants(&self) -> Vec<Constant> {
        let values = constants(&self.spec.constants.to_datum());
        let constant = |it: &crate::model::info::ConstantInfo| {
            let typed = self.settings.iter().rev().find(|(name, _)| name == it.name);
            let given = || values.get(it.name).map(ToString::to_string);
            Constant {
                name: it.name,
                hint: format!("{} {}", it.type_name, it.doc),
                value: typed
                    .map(|(_, value)| value.clone())
                    .or_else(given)
                    .unwrap_or_default(),
            }
        };
        self.spec.info.constants.iter().map(constant).collect()
    }

    fn reachables(&self) -> impl Iterator<Item = &'static str> {
        let all = self.spec.info.properties.iter();
        all.filter(|it| it.kind == PropertyKind::Reachable)
            .map(|it| it.name)
    }

    fn source(&self) -> Option<Snippet> {
        Snippet::whole(self.spec.info)
    }

    fn page(&self, tone: Tone, refreshes: bool, content: &impl ToString) -> String {
        let content = content.to_string();
        with_all_visible(
            &Page {
                frame: self,
                tone,
                refreshes,
                content,
            }
            .to_string(),
        )
    }
}

#[derive(Template)]
#[template(path = "explorer/notice.html")]
struct Notice<'a> {
    lines: Vec<String>,
    can_cancel: bool,
    back: Option<&'a str>,
}

/// A page that says just one thing.
pub(crate) fn notice(frame: &Frame<'_>, text: &str, is_error: bool) -> String {
    let notice = Notice {
        lines: vec![bounded(text)],
        can_cancel: false,
        back: None,
    };
    frame.page(
        if is_error { Tone::Error } else { Tone::Neutral },
        false,
        &notice,
    )
}

#[derive(Template)]
#[template(path = "explorer/starts.html")]
struct Starts<'a> {
    frame: &'a Frame<'a>,
    all: Count,
    /// Each state's position, with the variables in which the initial states on the page differ.
    shown: Vec<(usize, String)>,
    previous: Option<usize>,
    next: Option<usize>,
}

/// The initial states to choose from, beginning with the one at this position.
pub(crate) fn starts(frame: &Frame<'_>, all: &[State], first: usize) -> String {
    let first = first.min(all.len() - 1);
    let end = all.len().min(first + STARTS_ON_A_PAGE);
    let listed = Vec::from_iter(all[first..end].iter().map(State::variables));
    let ends = [&all[0], &all[all.len() - 1]].map(State::variables);
    let varies = |at: usize| {
        let mut others = listed.iter().chain(&ends);
        others.any(|it| it.get(at).map(|it| &it.value) != ends[0].get(at).map(|it| &it.value))
    };
    let varying = Vec::from_iter((0..ends[0].len()).filter(|at| varies(*at)));
    let summary = |it: &Vec<_>| {
        bounded(Commas(&Vec::from_iter(
            varying.iter().filter_map(|at| it.get(*at)),
        )))
    };
    let starts = Starts {
        frame,
        all: Count(all.len() as u64),
        shown: (first..).zip(listed.iter().map(summary)).collect(),
        previous: (first > 0).then(|| first.saturating_sub(STARTS_ON_A_PAGE)),
        next: (end < all.len()).then_some(end),
    };
    frame.page(Tone::Neutral, false, &starts)
}

#[derive(Clone)]
pub(crate) enum SearchStatus {
    Running(Option<Progress>),
    Ended { tone: Tone, lines: Vec<String> },
}

impl SearchStatus {
    /// What to say of a search that found no path. It looked for the `reachable` at an index, or
    /// else for a violation, and began in the state in view or else in every initial state.
    pub(crate) fn ended(summary: &CheckSummary, sought: Option<usize>, is_from_here: bool) -> Self {
        let info = summary.spec.info;
        let from = if is_from_here { " from this state" } else { "" };
        let (tone, headline) = match (&summary.verdict, sought) {
            (Verdict::Holds, Some(index)) => (
                Tone::Neutral,
                format!("`{}` can't be reached{from}.", info.properties[index].name),
            ),
            (Verdict::Holds, None) if is_from_here => (
                Tone::Pass,
                format!("No violation of safety can be reached{from}."),
            ),
            (Verdict::Holds, None) => (Tone::Pass, "Every property holds.".to_owned()),
            (Verdict::Violated(name), _) => (
                Tone::Fail,
                format!("Violated: {}", counterexample::violated(info, name)),
            ),
            (Verdict::Incomplete(Limit::Interrupted), _) => (
                Tone::Undecided,
                "The search was cancelled, and had found nothing so far.".to_owned(),
            ),
            (Verdict::Incomplete(limit), _) => (
                Tone::Undecided,
                format!("The search is incomplete: {limit}"),
            ),
            (Verdict::Error(error), _) => (Tone::Error, error.to_string()),
        };
        let states = (tone != Tone::Error).then(|| {
            format!(
                "It went through {}.",
                Counted(summary.distinct_states, "state")
            )
        });
        let lines = [headline]
            .into_iter()
            .chain(summary.causes())
            .chain(summary.constraints())
            .chain(states);
        Self::Ended {
            tone,
            lines: lines.map(bounded).collect(),
        }
    }
}

/// A search's progress or result. `back` is the address that it was begun at.
pub(crate) fn search(frame: &Frame<'_>, status: &SearchStatus, back: &str) -> String {
    let (tone, lines, is_running) = match status {
        SearchStatus::Running(progress) => {
            let progress = progress.iter().map(ToString::to_string);
            (
                Tone::Neutral,
                ["Searching…".to_owned()]
                    .into_iter()
                    .chain(progress)
                    .collect(),
                true,
            )
        }
        SearchStatus::Ended { tone, lines } => (*tone, lines.clone(), false),
    };
    frame.page(
        tone,
        is_running,
        &Notice {
            lines,
            can_cancel: is_running,
            back: Some(back),
        },
    )
}
