//! The searches that may follow the first: for the properties that a violation left undecided, and
//! for a witness. Each begins again, so each finds a shortest behaviour.

use super::Check;
use crate::control::{Budget, CheckError};
use crate::explore::report::Unfinished;
use crate::explore::{CheckSummary, PropertyVerdict, Scope, Verdict};
use crate::machine::{ASSERTION, During, REFINEMENT, Violation};
use crate::model::info::PropertyKind;

const NEEDS_MEMORY: &str = "`continue_after_violation` and `witness` search more than once, \
    so they can't use a `work_dir` or a cluster; check one property at a time, with `only`";

impl Check<'_> {
    pub(super) fn run_all(
        &self,
        summary: &mut CheckSummary,
        budget: &Budget,
    ) -> Result<(), Verdict> {
        if (self.continues || self.witness.is_some()) && self.scale.is_used() {
            return Err(Verdict::Error(CheckError::Options(NEEDS_MEMORY)));
        }
        let sought = self.witness.as_deref().map(|name| self.reachable(name));
        let sought = sought.transpose()?;
        let fresh = summary.clone();
        let verdict = self.run_scope(&Scope::all_of(&self.subject), summary, budget);
        match verdict {
            Err(Verdict::Error(_)) => return verdict,
            Err(Verdict::Violated(name)) if self.continues => {
                summary.set(name, PropertyVerdict::Violated);
                self.go_on(summary, &fresh, budget)?;
            }
            _ => {}
        }
        let is_unreachable = |index: usize| {
            let name = fresh.spec.info.properties[index].name;
            summary
                .properties
                .contains(&(name, PropertyVerdict::Violated))
        };
        if let Some(index) = sought.filter(|it| !is_unreachable(*it)) {
            let mut search = fresh.clone();
            match self.seek(index, &mut search, budget) {
                Err(error @ Verdict::Error(_)) => return Err(error),
                Err(Verdict::Incomplete(limit)) => {
                    summary.unfinished = Some(Unfinished::Limit(limit))
                }
                _ => summary.take_witness(search),
            }
        }
        verdict
    }

    fn reachable(&self, name: &str) -> Result<usize, Verdict> {
        let all = self.subject.spec.info.properties.iter().enumerate();
        let reachables = all.filter(|(_, it)| it.kind == PropertyKind::Reachable);
        let found = reachables.clone().find(|(_, it)| it.name == name);
        found.map(|(index, _)| index).ok_or_else(|| {
            Verdict::Error(CheckError::UnknownReachable {
                name: name.to_owned(),
                known: reachables.map(|(_, it)| it.name).collect(),
            })
        })
    }

    /// Searches only for a state where the `reachable` at this index holds. The way there is the
    /// summary's refutation, unless a step panics first.
    pub(crate) fn seek(
        &self,
        index: usize,
        summary: &mut CheckSummary,
        budget: &Budget,
    ) -> Result<(), Verdict> {
        let scope = Scope {
            sought: Some(index),
            ..Scope::of(&[])
        };
        self.run_scope(&scope, summary, budget)
    }

    /// Searches again for as long as a violation leaves some property undecided.
    fn go_on(
        &self,
        summary: &mut CheckSummary,
        fresh: &CheckSummary,
        budget: &Budget,
    ) -> Result<(), Verdict> {
        let mut given_up = Vec::new();
        let mut last = summary.refutation.clone();
        loop {
            let info = fresh.spec.info;
            let mut open = without_answers(summary);
            open.retain(|name| !given_up.contains(name));
            if let Some(violation) = last
                .map(|it| it.violation)
                .filter(|it| it.property(info) == ASSERTION)
            {
                // A property that panics can be left out, but no search gets past a step that does.
                let Some(position) = open.iter().position(|name| is_panic_of(&violation, name))
                else {
                    summary.unfinished = (!open.is_empty()).then_some(Unfinished::Panic);
                    return Ok(());
                };
                given_up.push(open.remove(position));
            }
            if open.is_empty() {
                return Ok(());
            }
            let mut search = fresh.clone();
            let verdict = self.run_scope(&Scope::of(&open), &mut search, budget);
            if let Err(Verdict::Violated(name)) = verdict {
                search.set(name, PropertyVerdict::Violated);
                // It has had its turn, so the loop ends even if that gave no counterexample.
                given_up.extend((name != ASSERTION).then_some(name));
            }
            last = search.refutation.clone();
            summary.add_search(search);
            match verdict {
                Err(Verdict::Violated(_)) => {}
                Err(Verdict::Incomplete(limit)) => {
                    summary.unfinished = Some(Unfinished::Limit(limit));
                    return Ok(());
                }
                ended => return ended,
            }
        }
    }
}

/// The properties that lack a verdict or a counterexample. One search for cycles can refute several
/// properties, and shows only the first.
fn without_answers(summary: &CheckSummary) -> Vec<&'static str> {
    let info = summary.spec.info;
    let is_open = |(name, verdict): &&(&str, PropertyVerdict)| match verdict {
        PropertyVerdict::Violated => {
            let mut all = info.properties.iter();
            !all.any(|it| it.name == *name && it.kind == PropertyKind::Reachable)
                && summary
                    .refutations()
                    .all(|it| it.violation.property(info) != *name)
        }
        verdict => *verdict == PropertyVerdict::Incomplete,
    };
    summary
        .properties
        .iter()
        .filter(is_open)
        .map(|(name, _)| *name)
        .collect()
}

/// Whether it was the property of this name that panicked.
fn is_panic_of(violation: &Violation, name: &str) -> bool {
    let is_titled = |text: &str| text.split(['(', ',']).next() == Some(name);
    match violation {
        Violation::Panic {
            during: During::Property(title),
            ..
        } => is_titled(title),
        Violation::Panic {
            during: During::Refinement,
            ..
        } => name == REFINEMENT,
        Violation::Lasso(lasso) => is_titled(&lasso.reason),
        _ => false,
    }
}
