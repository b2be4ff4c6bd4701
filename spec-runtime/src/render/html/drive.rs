//! The page of a driven or replayed run.

use super::behaviour::{self, Beat, End};
use super::coverage::Coverage;
use super::finding::Finding;
use super::page::Page;
use super::source::Snippet;
use super::text::{bounded, lines};
use super::walkthrough::Walkthrough;
use crate::drive::report::{Account, Cause, Source};
use crate::render::{Titled, drive};
use crate::story::step_name;
use crate::text::Commas;
use crate::value::comparison::same;
use crate::{DriveReport, Model};

impl<M: Model> DriveReport<M> {
    /// The report as one self-contained HTML page, with the failing or replayed behaviour to step
    /// through, and coverage. It needs the `html` feature.
    pub fn to_html(&self) -> String {
        let (verdict, constants) = (self.verdict(), self.spec.datum());
        let mut page = Page::new(verdict.into(), &verdict, &Titled(M::INFO, &constants), self);
        let outcome = lines(|f| drive::outcome(f, self));
        // A spec's own violation goes on with its whole report, which the text below has.
        page.headline = outcome.into_iter().take(2).collect::<Vec<_>>().join(" ");
        let mut extent = lines(|f| drive::extent(f, self));
        page.extent = extent.pop();
        page.caveats = [lines(|f| drive::notes(f, self)), extent].concat();
        let (title, scope) = match self.source {
            Source::Replay { .. } => ("Replay", "in the replay"),
            Source::Walks { .. } | Source::Tour { .. } => ("The run that failed", "in all runs"),
        };
        let shown = |account| walkthrough(title, account, self.property());
        page.walkthrough = self.account.as_ref().map(shown);
        page.coverage = Coverage::if_counted(M::INFO, &self.tally.taken, scope);
        page.source = Snippet::whole(M::INFO);
        page.finish()
    }
}

fn walkthrough<M: Model>(title: &str, account: &Account<M>, property: Option<&str>) -> Walkthrough {
    let beats = beats(account);
    let end = match &account.cause {
        None => End::Well,
        Some(Cause::Forever(start, _)) => {
            let is_state = |index: &usize| *index == 0 || beats[*index].scene.is_some();
            let mut states = (0..beats.len()).filter(is_state);
            states.nth(*start).map_or(End::Badly, End::Cycle)
        }
        Some(cause) if cause.step().is_some() || property.is_some() => End::Badly,
        Some(_) => End::Short,
    };
    let ending = match (property, &account.cause) {
        (Some("deadlock"), _) => Some(Finding::new("No step can be taken")),
        (Some(name), _) => Some(Finding::of_property(
            format!("{name} is violated"),
            M::INFO,
            name,
        )),
        (None, Some(cause)) => refusal(account, cause),
        (None, None) => None,
    };
    Walkthrough {
        ending,
        ..behaviour::walkthrough(title, &beats, end)
    }
}

/// A beat for each step of the spec, and one for each request that led to none.
fn beats<M: Model>(account: &Account<M>) -> Vec<Beat<'_, M>> {
    let mut state = &account.thread.initial;
    let mut beats = vec![Beat::at(1, state)];
    for (number, (one, scenes)) in (2..).zip(account.thread.moves.iter().zip(&account.scenes)) {
        let at = |state| Beat {
            step: Some(&one.asked),
            observed: one.observed.as_deref(),
            ..Beat::at(number, state)
        };
        beats.extend(one.taken.is_empty().then(|| at(state)));
        for ((step, new), scene) in one.taken.iter().zip(scenes) {
            state = new;
            beats.push(Beat {
                step: Some(step),
                scene: Some(scene),
                asked: Some(&one.asked).filter(|asked| !same(*asked, step)),
                ..at(state)
            });
        }
    }
    let refused = account.cause.as_ref().and_then(Cause::step);
    beats.extend(refused.map(|step| Beat {
        step: Some(step),
        ..Beat::at(account.thread.moves.len() + 2, state)
    }));
    beats
}

/// What was expected of the step that failed, beside what happened.
fn refusal<M: Model>(account: &Account<M>, cause: &Cause<M>) -> Option<Finding> {
    let number = account.thread.moves.len() + 2;
    let (what, observed, why) = match cause {
        Cause::Unexplained { observed, why, .. } => {
            ("can't be explained", Some(bounded(observed)), Some(why))
        }
        Cause::NotTaken {
            observed, instead, ..
        } => {
            let steps = Vec::from_iter(instead.iter().map(step_name::<M>));
            let observed = match steps.as_slice() {
                [] => bounded(format_args!("{observed}, which is no step")),
                steps => bounded(format_args!("{observed}, which is {}", Commas(steps))),
            };
            ("wasn't taken", Some(observed), None)
        }
        Cause::Panic(Some(_), panic) => ("panicked", Some(bounded(panic)), None),
        Cause::Blocked(_, why) => ("no longer applies", None, Some(why)),
        _ => return None,
    };
    let mut finding = Finding::new(format!("Step {number} {what}"));
    for (index, scene) in account.expected.iter().enumerate() {
        let name = if index == 0 { "expected" } else { "or" };
        finding.facts.push(match scene.changes.as_slice() {
            [] => (name, "no change".to_owned()),
            changes => (name, bounded(Commas(changes))),
        });
    }
    finding.facts.extend(observed.map(|it| ("observed", it)));
    if let Some(why) = why {
        finding.set_obstacles(M::INFO, &why.obstacles);
    }
    Some(finding)
}
