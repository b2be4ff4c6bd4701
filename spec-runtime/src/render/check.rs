//! A model-checking report as text.

use std::fmt::{self, Debug, Display, Formatter};

use super::{counterexample, warning};
use crate::Model;
use crate::check::report::{Simulated, Summary};
use crate::check::{CheckReport, Limit, PropertyVerdict, Story, Verdict};
use crate::model::info::{PropertyKind, SpecInfo};
use crate::text::{Commas, Count, Counted, Excerpt, Plain};
use crate::value::datum::Datum;

impl<M: Model> Display for CheckReport<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        report(
            f,
            &self.summary,
            self.counterexample.as_ref().map(|found| &found.story),
        )
    }
}

impl<M: Model> Debug for CheckReport<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

/// A spec's name, with its constants.
pub(super) struct Titled<'a>(pub(super) &'a SpecInfo, pub(super) &'a Datum);

impl Display for Titled<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let constants = self.1.fields().iter();
        let settings = Vec::from_iter(constants.map(|(name, value)| format!("{name} = {value}")));
        match settings.as_slice() {
            [] => f.write_str(self.0.name),
            settings => write!(f, "{} ({})", self.0.name, Commas(settings)),
        }
    }
}

fn report(f: &mut Formatter<'_>, summary: &Summary, story: Option<&Story>) -> fmt::Result {
    let info = summary.info;
    write!(f, "{}", Titled(info, &summary.constants))?;
    match &summary.verdict {
        Verdict::Holds => writeln!(f, ": holds")?,
        Verdict::Violated(property) => {
            f.write_str(": VIOLATED: ")?;
            violation(f, info, property)?;
        }
        Verdict::Incomplete(limit @ Limit::Walks(_)) => writeln!(f, ": {limit}")?,
        Verdict::Incomplete(limit) => writeln!(f, ": INCOMPLETE: {limit}")?,
        Verdict::Error(error) => {
            writeln!(f, ": ERROR: {error}")?;
            let mut detail = summary.unrepeatable.iter();
            return detail.try_for_each(|detail| writeln!(f, "{}", Excerpt(detail)));
        }
    }
    growth(f, summary)?;
    if matches!(summary.verdict, Verdict::Incomplete(Limit::Memory(_)))
        && summary.simulated.is_none()
        && summary.stopped_at.is_none()
    {
        writeln!(
            f,
            "with a `work_dir`, a check of safety goes on with the disk"
        )?;
    }
    if let Some(story) = story {
        writeln!(f)?;
        counterexample::story(f, story)?;
    }
    writeln!(f)?;
    properties(f, summary)?;
    constraints(f, summary)?;
    warnings(f, summary)?;
    extent(f, summary)?;
    resources(f, summary)
}

/// What may have led to a limit.
pub(super) fn growth(f: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    if let Some(line) = summary.stopped_at {
        let file = summary.info.file;
        writeln!(f, "a step or property was still running, at {file}:{line}")?;
    }
    if summary.growing.is_empty() {
        return Ok(());
    }
    let names = summary.growing.join("`, `");
    writeln!(
        f,
        "`{names}` kept growing; if nothing bounds it, add a `constraint` or an `await`"
    )
}

pub(super) fn extent(f: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    let (depth, seconds) = (summary.depth, summary.elapsed.as_secs_f64());
    if let Some(Simulated {
        seed,
        walks,
        states,
    }) = summary.simulated
    {
        let (walks, states) = (Counted(walks, "walk"), Counted(states, "state"));
        return writeln!(
            f,
            "seed {seed}: {walks} through {states}, depth {depth}, in {seconds:.2} s"
        );
    }
    write!(
        f,
        "{}, depth {depth}, in {seconds:.2} s",
        Counted(summary.distinct_states, "distinct state")
    )?;
    if summary.collision_chance > 0.0 {
        write!(
            f,
            "; chance of a fingerprint collision {:.0e}",
            summary.collision_chance
        )?;
    }
    writeln!(f)?;
    if summary.rests_on_a_sample {
        writeln!(
            f,
            "a sample of the states was audited; `full_audit` audits every one"
        )?;
    }
    Ok(())
}

fn resources(f: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    if summary.bytes_written > 0 {
        writeln!(
            f,
            "{} written to disk",
            Counted(summary.bytes_written, "byte")
        )?;
    }
    if summary.bytes_sent > 0 {
        let sent = Counted(summary.bytes_sent, "byte");
        writeln!(f, "{sent} of states sent between processes")?;
    }
    let Some(folder) = &summary.checkpoint else {
        return Ok(());
    };
    let folder = folder.to_string_lossy();
    writeln!(
        f,
        "a checkpoint is in {}; go on from it with `resume`",
        Plain(&folder)
    )
}

pub(super) fn violation(f: &mut Formatter<'_>, info: &SpecInfo, name: &str) -> fmt::Result {
    let Some(property) = info
        .properties
        .iter()
        .find(|property| property.name == name)
    else {
        return writeln!(f, "{name} ({})", info.file);
    };
    let (kind, outcome) = match property.kind {
        PropertyKind::Reachable => ("reachable", " holds in no state"),
        PropertyKind::Transition => ("transition", ""),
        PropertyKind::Temporal => ("property", ""),
        _ => ("invariant", ""),
    };
    writeln!(
        f,
        "{kind} {name}{outcome} ({}:{})",
        info.file, property.line
    )
}

fn properties(f: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    use PropertyVerdict::{Holds, Incomplete, NotChecked, Violated};
    for (verdict, heading) in [
        (Violated, "violated"),
        (Holds, "holds"),
        (Incomplete, "undecided"),
        (NotChecked, "not checked"),
    ] {
        let names = summary
            .properties
            .iter()
            .filter(|(_, found)| *found == verdict)
            .map(|(name, _)| *name);
        let names: Vec<_> = names
            .map(|name| {
                if name == "deadlock" && verdict == Holds {
                    "no deadlock"
                } else {
                    name
                }
            })
            .collect();
        if !names.is_empty() {
            writeln!(f, "{heading}: {}", Commas(&names))?;
        }
    }
    Ok(())
}

/// A pass says nothing of what a constraint cut off.
pub(super) fn constraints(f: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    let all = summary.info.properties.iter();
    let names = Vec::from_iter(all.filter(|it| !it.kind.is_checkable()).map(|it| it.name));
    if names.is_empty() || !matches!(summary.verdict, Verdict::Holds) {
        return Ok(());
    }
    writeln!(
        f,
        "explored only within the constraints: {}",
        Commas(&names)
    )
}

pub(super) fn warnings(f: &mut Formatter<'_>, summary: &Summary) -> fmt::Result {
    let is_partial = summary
        .properties
        .iter()
        .any(|(_, found)| *found == PropertyVerdict::Incomplete);
    let when = if is_partial {
        " before the run ended"
    } else {
        ""
    };
    (warning::lines(&summary.warnings, when).iter()).try_for_each(|line| writeln!(f, "{line}"))
}

impl Display for Limit {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::States(limit) => {
                write!(f, "more than {} (`max_states`)", Counted(*limit, "state"))
            }
            Self::Depth(limit) => write!(
                f,
                "deeper than {} (`max_depth`)",
                Counted(*limit as u64, "state")
            ),
            Self::Time(limit) => write!(f, "out of time after {limit:?} (`max_time`)"),
            Self::Memory(limit) => write!(
                f,
                "more than {} of memory (`max_memory`)",
                Counted(*limit, "byte")
            ),
            Self::StateGrowth(limit) => {
                write!(
                    f,
                    "a state grew by more than {} bytes (`max_state_growth`)",
                    Count(*limit as u64)
                )
            }
            Self::Step(cause) => write!(f, "{}", Plain(cause)),
            Self::Interrupted => f.write_str("interrupted"),
            Self::FormulaSize => {
                f.write_str("a temporal formula is too large; split it into several properties")
            }
            Self::Constraint => f.write_str(
                "no temporal property is violated, but a constraint cut behaviours off; \
                 bound the spec with `await`, or accept that with `bounded_liveness`",
            ),
            Self::Walks(walks) => write!(f, "no violation in {}", Counted(*walks, "walk")),
            Self::Warnings => f.write_str("it would pass but for its warnings (`deny_warnings`)"),
            Self::NothingChecked => {
                f.write_str("nothing was checked; `--allow-empty` accepts that")
            }
        }
    }
}
