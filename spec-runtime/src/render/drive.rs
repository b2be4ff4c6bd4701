//! A driven or replayed run as text.

use std::fmt::{self, Debug, Display, Formatter};

use super::story;
use super::{Titled, validation, warning};
use crate::drive::report::{Account, Cause, Halt, Note, Source};
use crate::model::info::SpecInfo;
use crate::saved::variables::Difference;
use crate::story::{Scene, step_name, variables};
use crate::text::{Commas, Count, Counted, Excerpt, Plain};
use crate::validate::follow::{Obstruction, Trouble};
use crate::value::comparison::same_option;
use crate::{DriveReport, Model};

const MAX_NOTES: usize = 8;

impl<M: Model> Display for DriveReport<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.verdict(), Body(self))
    }
}

impl<M: Model> Debug for DriveReport<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// A report without the verdict that it begins with.
pub(crate) struct Body<'a, M: Model>(pub(crate) &'a DriveReport<M>);

impl<M: Model> Display for Body<'_, M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let report = self.0;
        write!(f, "{}: ", Titled(M::INFO, &report.spec.datum()))?;
        outcome(f, report)?;
        if let Some(account) = &report.account {
            moves(f, account)?;
            failure(f, account)?;
            writeln!(f)?;
        }
        notes(f, report)?;
        extent(f, report)
    }
}

pub(super) fn outcome<M: Model>(f: &mut Formatter<'_>, report: &DriveReport<M>) -> fmt::Result {
    match (&report.halt, &report.account) {
        (
            None | Some(Halt::Outdated),
            Some(Account {
                thread,
                cause: Some(cause),
                ..
            }),
        ) => {
            headline(f, cause, thread.moves.len() + 2)?;
            writeln!(f)?;
            if let Some(outdated) = &report.halt {
                halt(f, M::INFO, outdated)?;
            }
        }
        (Some(cause), _) => halt(f, M::INFO, cause)?,
        (None, _) if matches!(report.source, Source::Replay { has_system: false }) => {
            writeln!(f, "every step can be taken, and no property is broken")?;
        }
        (None, _) => writeln!(f, "the spec explains all that the implementation did")?,
    }
    Ok(())
}

pub(super) fn notes<M: Model>(f: &mut Formatter<'_>, report: &DriveReport<M>) -> fmt::Result {
    for note in report.notes.iter().take(MAX_NOTES) {
        writeln!(f, "note: {note}")?;
    }
    if report.notes.len() > MAX_NOTES {
        writeln!(f, "and {} more notes", report.notes.len() - MAX_NOTES)?;
    }
    Ok(())
}

/// Steps are numbered by the state that they lead to, as in a counterexample.
fn headline<M: Model>(f: &mut Formatter<'_>, cause: &Cause<M>, next: usize) -> fmt::Result {
    let name = |step| Excerpt(&step_name::<M>(step)).to_string();
    match cause {
        Cause::Unexplained { step, .. } => write!(
            f,
            "the spec can't explain what the implementation did at step {next}, {}",
            name(step)
        ),
        Cause::NotTaken { step, .. } => write!(
            f,
            "the implementation didn't take step {next}, {}",
            name(step)
        ),
        Cause::Panic(Some(step), panic) => write!(
            f,
            "the implementation panicked at step {next}, {}: {panic}",
            name(step)
        ),
        Cause::Panic(None, panic) => {
            write!(f, "the implementation panicked in being built: {panic}")
        }
        Cause::PanicOnDrop(panic) => {
            write!(f, "the implementation panicked in being dropped: {panic}")
        }
        Cause::Broken(breach) => validation::breach(f, M::INFO, breach),
        Cause::Deadlock => write!(f, "deadlock: no step can be taken in the last state"),
        Cause::Forever(start, property) => write!(
            f,
            "`{property}` is false if the behaviour repeats from state {} for ever",
            start + 1
        ),
        Cause::Blocked(step, _) => write!(f, "step {next}, {}, no longer applies", name(step)),
        Cause::Gone(step, cause) => write!(
            f,
            "step {next}, {}, is no longer a step: {}",
            Excerpt(step),
            Excerpt(cause)
        ),
        Cause::NoStart(differences) => {
            let shown = &differences[..differences.len().min(MAX_NOTES)];
            write!(
                f,
                "the saved initial state is no longer one; in the nearest, {}",
                Commas(shown)
            )
        }
        Cause::NoCycle(cause) => write!(
            f,
            "the behaviour can no longer repeat for ever: {}",
            Plain(cause)
        ),
    }
}

fn moves<M: Model>(f: &mut Formatter<'_>, account: &Account<M>) -> fmt::Result {
    writeln!(f, "\n   1  initially")?;
    story::variables(f, &variables::<M>(&account.thread.initial))?;
    let columns = story::Columns::fitting(account.scenes.iter().flatten());
    for (number, (one, scenes)) in (2..).zip(account.thread.moves.iter().zip(&account.scenes)) {
        let mut label = number.to_string();
        if !same_option(one.taken.first().map(|(step, _)| step), Some(&one.asked)) {
            let outcome = if scenes.is_empty() {
                "no step was taken"
            } else {
                "taken were:"
            };
            writeln!(
                f,
                "{:>4}  {} was asked for; {outcome}",
                std::mem::take(&mut label),
                step_name::<M>(&one.asked)
            )?;
        }
        for scene in scenes {
            columns.write(f, &std::mem::take(&mut label), scene)?;
        }
        if let Some(observed) = &one.observed {
            writeln!(f, "        observed: {}", Excerpt(observed))?;
        }
    }
    Ok(())
}

fn failure<M: Model>(f: &mut Formatter<'_>, account: &Account<M>) -> fmt::Result {
    let Some((cause, step)) = account
        .cause
        .as_ref()
        .and_then(|cause| Some((cause, cause.step()?)))
    else {
        if account.thread.moves.is_empty() {
            return Ok(());
        }
        writeln!(f, "\nThe last state:")?;
        return story::variables(f, &variables::<M>(account.thread.last()));
    };
    writeln!(
        f,
        "{:>4}  {}",
        account.thread.moves.len() + 2,
        step_name::<M>(step)
    )?;
    for (index, Scene { changes, .. }) in account.expected.iter().enumerate() {
        let changes = if changes.is_empty() {
            "no change".to_owned()
        } else {
            Commas(changes).to_string()
        };
        writeln!(
            f,
            "{:>17} {changes}",
            if index == 0 { "expected:" } else { "or:" }
        )?;
    }
    match cause {
        Cause::Unexplained { observed, why, .. } => {
            writeln!(f, "        observed: {}", Excerpt(observed))?;
            obstruction::<M>(f, why)
        }
        Cause::NotTaken {
            observed, instead, ..
        } => {
            let steps = Vec::from_iter(instead.iter().map(step_name::<M>));
            let meaning = if steps.is_empty() {
                "no step".to_owned()
            } else {
                Commas(&steps).to_string()
            };
            writeln!(
                f,
                "        observed: {}, which is {meaning}",
                Excerpt(observed)
            )
        }
        Cause::Panic(_, panic) => writeln!(f, "        observed: a panic: {panic}"),
        Cause::Blocked(_, why) => obstruction::<M>(f, why),
        _ => Ok(()),
    }
}

fn obstruction<M: Model>(f: &mut Formatter<'_>, why: &Obstruction) -> fmt::Result {
    if !why.obstacles.is_empty() {
        writeln!(f, "\n  What failed:")?;
    }
    validation::obstacles(f, M::INFO, &why.obstacles)?;
    validation::variables(f, &why.variables)
}

pub(super) fn extent<M: Model>(f: &mut Formatter<'_>, report: &DriveReport<M>) -> fmt::Result {
    let tally = &report.tally;
    if matches!(report.source, Source::Replay { .. }) || tally.runs == 0 {
        return Ok(());
    }
    for line in warning::lines(&report.warnings(), "") {
        writeln!(f, "{line}")?;
    }
    let steps = Counted(tally.asked.iter().sum(), "step");
    match report.source {
        Source::Tour {
            covered,
            transitions,
        } => {
            write!(
                f,
                "{} of {} taken, in {} with {steps}",
                Count(covered),
                Counted(transitions, "transition"),
                Counted(tally.runs, "behaviour")
            )?;
        }
        _ => write!(
            f,
            "seed {}: {} with {steps}",
            report.seed().unwrap_or_default(),
            Counted(tally.runs, "walk")
        )?,
    }
    match report.found_with {
        Some(steps) => writeln!(
            f,
            "; the last failed after {}, and was shrunk to {}",
            Counted(steps as u64, "step"),
            report.steps().len()
        ),
        None => writeln!(f),
    }
}

/// Why a spec gives no verdict.
pub(crate) struct Halted<'a>(pub(crate) &'a SpecInfo, pub(crate) &'a Halt);

impl Display for Halted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        halt(f, self.0, self.1)
    }
}

fn halt(f: &mut Formatter<'_>, spec: &SpecInfo, halt: &Halt) -> fmt::Result {
    match halt {
        Halt::Trouble(Trouble::Problem(problem)) => validation::problem(f, spec, problem),
        Halt::Trouble(Trouble::Limit(limit)) => writeln!(f, "{limit}"),
        Halt::Time(time) => writeln!(f, "{}", crate::Limit::Time(*time)),
        Halt::InitialStates(limit) => writeln!(
            f,
            "there are more than {}",
            Counted(*limit as u64, "initial state")
        ),
        Halt::Ambiguous(limit) => writeln!(
            f,
            "what was observed fits more than {}; have the mapping tell a step's outcomes apart",
            Counted(*limit as u64, "state")
        ),
        Halt::Transitions(limit) => writeln!(
            f,
            "more than {} (`max_transitions`)",
            Counted(*limit, "transition")
        ),
        Halt::Unexplored(limit) => writeln!(f, "the spec couldn't be explored: {limit}"),
        Halt::Warnings => writeln!(f, "{}", crate::Limit::Warnings),
        Halt::Untaken(count, step) => writeln!(
            f,
            "the implementation couldn't be made to take {}, such as {}",
            Counted(*count, "transition"),
            Excerpt(step)
        ),
        Halt::Ignored(names) => writeln!(
            f,
            "asked for, but never seen to happen: {}; if the implementation can't be made to do that, turn it off in the spec with a constant",
            Commas(names)
        ),
        Halt::Withheld(names) => writeln!(
            f,
            "never asked for, since what was observed left open whether it could happen: {}; have the mapping tell a step's outcomes apart",
            Commas(names)
        ),
        Halt::Outdated => writeln!(
            f,
            "The spec itself refuses the behaviour, so the implementation wasn't put to the test. Replay it with the spec and constants that it was found with."
        ),
        Halt::Unjudged(property) => writeln!(
            f,
            "every step can be taken, but a replay can't judge `{}`, which the behaviour was saved for; check the spec again",
            Excerpt(property)
        ),
        Halt::Unchecked(report) => write!(f, "a tour needs a spec that holds, but:\n\n{report}"),
        Halt::NoWalks => writeln!(f, "driving needs at least one walk, of at least two states"),
        Halt::NoSteps => writeln!(
            f,
            "the mapping never took a step of the spec, so nothing was checked"
        ),
        Halt::Unusable(cause) => writeln!(f, "{}", Plain(cause)),
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { name, saved, now } = self;
        write!(
            f,
            "{} is {} (saved as {})",
            Excerpt(name),
            Excerpt(&now.to_string()),
            Excerpt(&saved.to_string())
        )
    }
}

impl Display for Note {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(difference) => write!(f, "the constant {difference}"),
            Self::LostConstant(name) => {
                write!(f, "the spec no longer has the constant `{}`", Excerpt(name))
            }
            Self::LostVariable(name) => {
                write!(f, "the spec has no variable `{}`", Excerpt(name))
            }
            Self::State(number, difference) => write!(f, "in state {number}, {difference}"),
            Self::Mended(property) => write!(
                f,
                "the behaviour no longer violates `{}`",
                Excerpt(property)
            ),
        }
    }
}
