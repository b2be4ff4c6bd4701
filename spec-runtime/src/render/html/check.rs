//! The page of a model-checking run or a simulation.

use super::behaviour::{self, Beat, End};
use super::coverage::Coverage;
use super::finding::Finding;
use super::page::{Page, Property, Tone};
use super::source::Snippet;
use super::text::{bounded, lines};
use super::walkthrough::Walkthrough;
use crate::check::report::Summary;
use crate::check::{Ending, Story};
use crate::render::{Titled, check, counterexample};
use crate::{CheckReport, Counterexample, Limit, Model, PropertyVerdict, Verdict, Warning};

impl<M: Model> CheckReport<M> {
    /// The report as one self-contained HTML page, with a counterexample to step through, and
    /// coverage. It needs the `html` feature.
    pub fn to_html(&self) -> String {
        let found = self.counterexample();
        let shown = found.map(|found| (walkthrough(found), &found.story));
        page(&self.summary, shown, self).finish()
    }
}

fn walkthrough<M: Model>(found: &Counterexample<M>) -> Walkthrough {
    let (states, scenes) = (found.states(), &found.story.scenes);
    let mut beats = vec![Beat::<M>::at(1, &states[0])];
    for (index, (step, scene)) in found.steps().iter().zip(scenes).enumerate() {
        beats.push(Beat {
            step: Some(step),
            scene: Some(scene),
            ..Beat::at(index + 2, &states[index + 1])
        });
    }
    let end = found.cycle_start().map_or(End::Badly, End::Cycle);
    behaviour::walkthrough("Counterexample", &beats, end)
}

fn page(
    summary: &Summary,
    shown: Option<(Walkthrough, &Story)>,
    report: &dyn std::fmt::Display,
) -> Page {
    let spec = summary.info;
    let constraints = lines(|f| check::constraints(f, summary)).pop();
    let (tone, verdict, headline) = match &summary.verdict {
        Verdict::Holds => {
            let extent = constraints.as_deref().unwrap_or("every state was explored");
            (
                Tone::Pass,
                "holds",
                format!("all that was checked holds; {extent}"),
            )
        }
        Verdict::Violated(name) => {
            let headline = lines(|f| check::violation(f, spec, name)).concat();
            (Tone::Fail, "violated", headline)
        }
        Verdict::Incomplete(limit @ Limit::Walks(_)) => {
            let headline = format!("{limit}; a simulation doesn't explore every state");
            (Tone::Undecided, "incomplete", headline)
        }
        Verdict::Incomplete(limit) => (Tone::Undecided, "incomplete", bounded(limit)),
        Verdict::Error(error) => (Tone::Error, "error", bounded(error)),
    };
    let mut page = Page::new(tone, &verdict, &Titled(spec, &summary.constants), report);
    page.headline = headline;
    page.source = Snippet::whole(spec);
    if tone == Tone::Error {
        return page;
    }
    page.extent = lines(|f| check::extent(f, summary)).pop();
    page.caveats = lines(|f| check::growth(f, summary));
    if tone == Tone::Fail {
        // A violation ends the search early, so a step that wasn't taken by then is no news.
        let is_news = |warning: &&Warning| !matches!(warning, Warning::NeverTaken(_));
        let news = summary.warnings.iter().filter(is_news);
        page.caveats
            .extend(news.map(|it| bounded(format_args!("warning: {it}"))));
    } else {
        page.caveats.extend(lines(|f| check::warnings(f, summary)));
    }
    let properties = summary.properties.iter();
    page.properties = properties.map(|it| property(*it, tone)).collect();
    let scope = match tone {
        Tone::Pass => "in the search",
        _ => "before the run ended",
    };
    page.coverage = Coverage::if_counted(spec, &summary.taken, scope);
    if let Verdict::Violated(name) = summary.verdict {
        let mut finding =
            Finding::of_property(wrong(name, shown.as_ref().map(|it| it.1)), spec, name);
        match shown {
            None => page.finding = Some(finding),
            Some((mut walkthrough, story)) => {
                finding.lines = lines(|f| counterexample::ending(f, &story.ending));
                if let Ending::Panic { panic, .. } = &story.ending
                    && let Some((_, line)) = panic.location.as_ref().filter(|at| at.0 == spec.file)
                {
                    finding.source = Snippet::of_item(spec, *line);
                }
                walkthrough.ending = Some(finding);
                page.walkthrough = Some(walkthrough);
            }
        }
    }
    page
}

fn wrong(property: &str, story: Option<&Story>) -> String {
    let Some(story) = story else {
        return format!("{property} holds in no state");
    };
    let last = story.scenes.len() + 1;
    match story.ending {
        Ending::Property | Ending::Claim(_) => format!("{property} is broken at state {last}"),
        Ending::Deadlock(_) => format!("Deadlock in state {last}"),
        Ending::Panic { .. } => format!("A panic in state {last}"),
        Ending::Unrefined { spec, .. } => format!("State {last} doesn't refine {spec}"),
        Ending::Forever(_) => format!("This goes on for ever, and breaks {property}"),
    }
}

fn property((name, verdict): (&'static str, PropertyVerdict), run: Tone) -> Property {
    let (verdict, tone) = match verdict {
        PropertyVerdict::Holds if run == Tone::Pass => ("holds", Tone::Pass),
        PropertyVerdict::Holds => ("holds", Tone::Neutral),
        PropertyVerdict::Violated => ("violated", Tone::Fail),
        PropertyVerdict::Incomplete => ("undecided", Tone::Undecided),
        PropertyVerdict::NotChecked => ("not checked", Tone::Neutral),
    };
    let name = match name {
        "deadlock" => "no deadlock",
        name => name,
    };
    Property {
        name,
        verdict,
        tone,
    }
}
