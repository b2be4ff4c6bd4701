//! The page of a driven or replayed run.

use super::behaviour::{self, End, Item};
use super::check;
use super::coverage::Coverage;
use super::finding::Finding;
use super::page::Page;
use super::source::Snippet;
use super::text::{bounded, each_bounded};
use super::walkthrough::Walkthrough;
use crate::drive::report::{DriveSummary, Mode};
use crate::drive::{Cause, Followed};
use crate::machine::Violation;
use crate::render::title;
use crate::{DriveReport, Model};

impl<M: Model> DriveReport<M> {
    /// The report as one self-contained HTML page, with the failing or replayed behaviour to step
    /// through, and coverage. It needs the `html` feature.
    pub fn to_html(&self) -> String {
        self.summary.to_html()
    }
}

impl DriveSummary {
    pub(crate) fn to_html(&self) -> String {
        let (spec, verdict) = (self.spec.info, self.verdict());
        let mut page = Page::new(verdict.into(), &verdict, &title(&self.spec), self);
        page.headline = bounded(self.headline());
        page.extent = self.extent();
        page.caveats = each_bounded([self.causes(), self.caveats()].concat());
        let (title, scope) = match self.mode {
            Mode::Replay { .. } => ("Replay", "in the replay"),
            Mode::Walks { .. } | Mode::Tour { .. } => ("The run that failed", "in all runs"),
        };
        let walkthrough = match &self.spec_fault {
            Some(refutation) => Some(check::walkthrough(spec, refutation)),
            None => self.followed.as_ref().map(|it| self.walkthrough(title, it)),
        };
        page.walkthroughs.extend(walkthrough);
        page.coverage = Coverage::if_counted(&self.tally.coverage, scope);
        page.source = Snippet::whole(spec);
        page.finish()
    }

    fn walkthrough(&self, title: &str, followed: &Followed) -> Walkthrough {
        let spec = self.spec.info;
        let items = self.items(followed);
        let end = match &self.cause {
            None => End::Well,
            Some(Cause::Violated(Violation::Lasso(lasso))) => {
                let mut states = (0..items.len()).filter(|at| *at == 0 || items[*at].row.is_some());
                states.nth(lasso.start).map_or(End::Badly, End::Cycle)
            }
            Some(cause) if cause.step().is_some() || cause.violation().is_some() => End::Badly,
            Some(_) => End::Short,
        };
        let mut ending = self.cause.as_ref().and_then(|cause| match cause {
            Cause::Violated(Violation::Deadlock(_)) => Some(Finding::new("Deadlock")),
            Cause::Violated(violation) => {
                let name = violation.property(spec);
                Some(Finding::of_property(
                    format!("{name} is violated"),
                    spec,
                    name,
                ))
            }
            cause => self.refusal(followed, cause),
        });
        ending
            .iter_mut()
            .for_each(|it| it.add_lines(self.explanation(followed)));
        Walkthrough {
            ending,
            ..behaviour::walkthrough(title, &items, end)
        }
    }

    /// An item for each step of the spec, and one for each request that led to none.
    fn items<'a>(&'a self, Followed { trace, requests }: &'a Followed) -> Vec<Item<'a>> {
        let rows = trace.rows();
        let mut items = vec![Item::at(1, &trace.initial)];
        for (number, request) in (2..).zip(requests) {
            let observed = request.observed.as_deref();
            if request.taken.is_empty() {
                let state = trace.state(request.taken.start);
                items.push(Item {
                    step: Some(&request.asked),
                    observed,
                    ..Item::at(number, state)
                });
            }
            items.extend(rows[request.taken.clone()].iter().map(|row| Item {
                asked: Some(&request.asked).filter(|asked| *asked != row.step),
                observed,
                ..Item::taken(number, *row)
            }));
        }
        let refused = self.cause.as_ref().and_then(Cause::step);
        items.extend(refused.map(|step| Item {
            step: Some(step),
            ..Item::at(self.next_number(), trace.last())
        }));
        items
    }

    /// What was expected of the step that failed, beside what happened.
    fn refusal(&self, followed: &Followed, cause: &Cause) -> Option<Finding> {
        let what = match cause {
            Cause::Unexplained { .. } => "can't be explained",
            Cause::NotTaken { .. } => "wasn't taken",
            Cause::Panic(Some(_), _) => "panicked",
            Cause::Stuck(Some(_), _) => "didn't end",
            Cause::Blocked(..) => "no longer applies",
            _ => return None,
        };
        let mut finding = Finding::new(format!("Step {} {what}", self.next_number()));
        let facts = self
            .expectations(followed)
            .into_iter()
            .chain(cause.observed().map(|it| ("observed", it)));
        finding
            .facts
            .extend(facts.map(|(name, text)| (name, bounded(text))));
        if let Some(why) = cause.diagnosis() {
            finding.set_obstacles(self.spec.info, &why.obstacles);
        }
        Some(finding)
    }
}
