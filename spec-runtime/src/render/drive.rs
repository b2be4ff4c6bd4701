//! A driven or replayed run in words.

use std::fmt::{self, Debug, Display, Formatter, Write};

use super::obstacles::{write_obstacles, write_variables};
use super::reasons::{Line, Telling, since_step};
use super::trace::{Changes, Columns, elided, write_gap, write_state};
use super::{Text, counterexample, still_running, title, write_lines};
use crate::control::{CheckError, Limit, Stop, warning};
use crate::drive::report::{DriveSummary, Mode, Note};
use crate::drive::{Cause, Followed, Reason, Unseen};
use crate::machine::{Step, Violation, changes};
use crate::matching::Diagnosis;
use crate::saved::variables::Difference;
use crate::text::{Commas, Count, Counted, Excerpt, Plain};
use crate::{DriveReport, Model};

const MAX_NOTES: usize = 8;

impl<M: Model> Display for DriveReport<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.summary.fmt(f)
    }
}

impl<M: Model> Debug for DriveReport<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.summary.fmt(f)
    }
}

impl Display for DriveSummary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}

impl DriveSummary {
    pub(crate) fn text(&self) -> Text {
        let headline = format!(
            "{}: {}: {}",
            self.verdict(),
            title(&self.spec),
            self.headline()
        );
        Text::new(headline, |out| {
            write_lines(out, self.causes())?;
            if let Some(refutation) = &self.spec_fault {
                writeln!(out)?;
                counterexample::write(out, refutation, false)?;
            }
            if let Some(followed) = &self.followed {
                write_requests(out, followed)?;
                self.write_failure(out, followed)?;
                writeln!(out)?;
            }
            write_lines(out, self.caveats().into_iter().chain(self.extent()))
        })
    }

    /// The text that follows the verdict and the spec's name.
    pub(crate) fn headline(&self) -> String {
        match (&self.cause, &self.stop) {
            (Some(cause), _) => self.failure(cause),
            (None, Some(Stop::Error(CheckError::SpecViolated(name)))) => {
                let violated = counterexample::violated(self.spec.info, name);
                format!("a tour needs a spec that holds, but this is VIOLATED: {violated}")
            }
            (None, Some(stop)) => stop.to_string(),
            _ if matches!(self.mode, Mode::Replay { has_system: false }) => {
                "every step can be taken, and no property is broken".to_owned()
            }
            _ => "the spec explains all that the implementation did".to_owned(),
        }
    }

    /// Why there is no verdict, where the headline doesn't say it all.
    pub(super) fn causes(&self) -> Vec<String> {
        let stop = self.stop.iter().filter(|_| self.cause.is_some());
        let line = still_running(self.spec.info, self.usage.stopped_at);
        stop.map(Stop::to_string).chain(line).collect()
    }

    /// The number of the step that failed. A step has the number of the state that it leads to.
    pub(super) fn next_number(&self) -> usize {
        self.followed.as_ref().map_or(0, |it| it.requests.len()) + 2
    }

    fn failure(&self, cause: &Cause) -> String {
        let numbered = |step: &Step| {
            format!(
                "step {}, {}",
                self.next_number(),
                Excerpt(&step.to_string())
            )
        };
        match cause {
            Cause::Unexplained { step, .. } => {
                format!(
                    "the spec can't explain what the implementation did at {}",
                    numbered(step)
                )
            }
            Cause::NotTaken { step, .. } => {
                format!("the implementation didn't take {}", numbered(step))
            }
            Cause::Panic(Some(step), panic) => {
                format!("the implementation panicked at {}: {panic}", numbered(step))
            }
            Cause::Panic(None, panic) => {
                format!("the implementation panicked in being built: {panic}")
            }
            Cause::PanicOnDrop(panic) => {
                format!("the implementation panicked in being dropped: {panic}")
            }
            Cause::Stuck(_, limit @ Limit::Untested(_)) => limit.to_string(),
            Cause::Stuck(Some(step), limit) => {
                format!("the implementation hung at {}: {limit}", numbered(step))
            }
            Cause::Stuck(None, limit) => {
                format!("the implementation hung in being built or dropped: {limit}")
            }
            Cause::Violated(violation) => counterexample::summary(self.spec.info, violation),
            Cause::Blocked(step, _) => format!("{}, no longer applies", numbered(step)),
            Cause::Gone(error) => error.to_string(),
            Cause::NoStart(differences) => {
                let shown = Commas(&differences[..differences.len().min(MAX_NOTES)]);
                format!("the saved initial state is no longer one; in the nearest, {shown}")
            }
            Cause::NoCycle(cause) => {
                format!(
                    "the behaviour can no longer repeat for ever: {}",
                    Plain(cause)
                )
            }
        }
    }

    /// Each outcome that the spec has for the step that failed, labelled `expected` or `or`.
    pub(super) fn expectations(&self, followed: &Followed) -> Vec<(&'static str, String)> {
        let words = ["expected"].into_iter().chain(std::iter::repeat("or"));
        let outcomes = self
            .expected
            .iter()
            .map(|it| changes(followed.trace.last(), &it.target));
        words
            .zip(outcomes.map(|changes| Changes(&changes).to_string()))
            .collect()
    }

    /// Why the run's last state is a violation, if the headline doesn't say it all.
    pub(super) fn explanation(&self, Followed { trace, requests }: &Followed) -> Vec<Line> {
        let number = |steps| requests.partition_point(|it| it.taken.end < steps) + 2;
        let since = &|steps| since_step(trace, steps, number(steps));
        match self.cause.as_ref().and_then(Cause::violation) {
            None | Some(Violation::Panic { .. }) => Vec::new(),
            Some(violation) => counterexample::explanation(violation, Telling { trace, since }),
        }
    }

    fn write_failure(&self, out: &mut dyn Write, followed: &Followed) -> fmt::Result {
        let Some((cause, step)) = self.cause.as_ref().and_then(|it| Some((it, it.step()?))) else {
            if !followed.requests.is_empty() {
                writeln!(out, "\nThe last state:")?;
                write_state(out, followed.trace.last())?;
            }
            return counterexample::write_explanation(out, "", &self.explanation(followed));
        };
        writeln!(out, "{:>4}  {step}", self.next_number())?;
        for (word, changes) in self.expectations(followed) {
            writeln!(out, "{word:>16}: {changes}")?;
        }
        write_lines(
            out,
            cause.observed().map(|it| format!("        observed: {it}")),
        )?;
        let Some(why) = cause.diagnosis() else {
            return Ok(());
        };
        if !why.obstacles.is_empty() {
            writeln!(out, "\n  What failed:")?;
        }
        write_obstacles(out, self.spec.info, &why.obstacles)?;
        write_variables(out, &why.variables)
    }

    /// How a replay differed from what was saved, or else what the runs left untested.
    pub(super) fn caveats(&self) -> Vec<String> {
        if !matches!(self.mode, Mode::Replay { .. }) {
            let unseen = self.unseen.iter().take(MAX_NOTES).map(Unseen::to_string);
            return warning::lines(&self.warnings(), "")
                .into_iter()
                .chain(unseen)
                .collect();
        }
        let notes = self
            .notes
            .iter()
            .take(MAX_NOTES)
            .map(|note| format!("note: {note}"));
        let more = self
            .notes
            .len()
            .checked_sub(MAX_NOTES)
            .filter(|more| *more > 0);
        notes
            .chain(more.map(|more| format!("and {more} more notes")))
            .collect()
    }

    /// A line that says how many runs and steps were driven.
    pub(super) fn extent(&self) -> Option<String> {
        let runs = self.tally.runs;
        let steps = format!(
            "{} asked for, of which {} taken as asked",
            Counted(self.tally.steps_asked(), "step"),
            Count(self.tally.steps_obeyed())
        );
        let extent = match self.mode {
            _ if runs == 0 => return None,
            Mode::Replay { .. } => return None,
            Mode::Walks { seed } => format!("seed {seed}: {} with {steps}", Counted(runs, "walk")),
            Mode::Tour {
                covered,
                transitions,
            } => format!(
                "{} of {} taken, in {} with {steps}",
                Count(covered),
                Counted(transitions, "transition"),
                Counted(runs, "behaviour")
            ),
        };
        Some(match self.found_with {
            Some(steps) => format!(
                "{extent}; the last failed after {}, and was shrunk to {}",
                Counted(steps as u64, "step"),
                self.steps().len()
            ),
            None => match self.tally.stalled_runs {
                0 => extent,
                stalled => format!("{extent}; {} stalled", Counted(stalled, "walk")),
            },
        })
    }
}

impl Cause {
    /// What the implementation did in the step that failed.
    pub(super) fn observed(&self) -> Option<String> {
        match self {
            Self::Unexplained { observed, .. } => Some(Excerpt(observed).to_string()),
            Self::NotTaken {
                observed, instead, ..
            } => Some(match instead.as_slice() {
                [] => format!("{}, which is no step", Excerpt(observed)),
                steps => format!("{}, which is {}", Excerpt(observed), Commas(steps)),
            }),
            Self::Panic(_, panic) => Some(format!("a panic: {panic}")),
            _ => None,
        }
    }

    pub(super) fn diagnosis(&self) -> Option<&Diagnosis> {
        match self {
            Self::Unexplained { why, .. } | Self::Blocked(_, why) => Some(why),
            _ => None,
        }
    }
}

fn write_requests(out: &mut dyn Write, Followed { trace, requests }: &Followed) -> fmt::Result {
    writeln!(out, "\n   1  initially")?;
    write_state(out, &trace.initial)?;
    let rows = trace.rows();
    let columns = Columns::fitting(&rows);
    let gap = elided(requests.len());
    for (position, request) in requests.iter().enumerate() {
        if gap.contains(&position) {
            if position == gap.start {
                write_gap(out, gap.len())?;
            }
            continue;
        }
        let rows = &rows[request.taken.clone()];
        let mut label = (position + 2).to_string();
        if rows
            .first()
            .is_none_or(|first| *first.step != request.asked)
        {
            let outcome = if rows.is_empty() {
                "no step was taken"
            } else {
                "taken were:"
            };
            writeln!(
                out,
                "{:>4}  {} was asked for; {outcome}",
                std::mem::take(&mut label),
                request.asked
            )?;
        }
        for row in rows {
            columns.write(out, &std::mem::take(&mut label), row)?;
        }
        if let Some(observed) = &request.observed {
            writeln!(out, "        observed: {}", Excerpt(observed))?;
        }
    }
    Ok(())
}

impl Display for Unseen {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let rows = self.example.rows();
        let Some((row, earlier)) = rows.split_last() else {
            return Ok(());
        };
        let (lead, noun) = match self.reason {
            Reason::OtherOutcome => ("never picked", "outcome"),
            Reason::Output => ("never output", "transition"),
            Reason::PassedBy => ("never asked for, as an output came first", "transition"),
        };
        write!(
            f,
            "{lead}: {} of {} ({}), with {} behind them; one is {} after {}: {}",
            Counted(self.transitions, noun),
            row.step.info().full_name(row.step.spec),
            row.step.line(),
            Counted(self.states_behind, "untested state"),
            Excerpt(&row.step.to_string()),
            Counted(earlier.len() as u64, "step"),
            Excerpt(&Changes(&row.changes()).to_string())
        )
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
