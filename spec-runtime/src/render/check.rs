//! A model-checking report in words.

use std::fmt::{self, Debug, Display, Formatter};

use super::coverage::untaken_arms;
use super::{Text, counterexample, still_running, title, write_lines};
use crate::Model;
use crate::control::{CheckError, Limit, Warning, warning};
use crate::explore::report::{Simulated, Unfinished};
use crate::explore::{CheckReport, CheckSummary, PropertyVerdict, Verdict};
use crate::machine::DEADLOCK;
use crate::text::{Advice, Commas, Counted, Excerpt, Plain};

impl<M: Model> Display for CheckReport<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.summary.fmt(f)
    }
}

impl<M: Model> Debug for CheckReport<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.summary.fmt(f)
    }
}

impl Display for CheckSummary {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}

impl CheckSummary {
    pub(crate) fn text(&self) -> Text {
        let outcome = match &self.verdict {
            Verdict::Holds => "holds".to_owned(),
            Verdict::Violated(property) => format!(
                "VIOLATED: {}",
                counterexample::violated(self.spec.info, property)
            ),
            Verdict::Incomplete(limit @ Limit::Walks(_)) => limit.to_string(),
            Verdict::Incomplete(limit) => format!("INCOMPLETE: {limit}"),
            Verdict::Error(error) => format!("ERROR: {error}"),
        };
        Text::new(format!("{}: {outcome}", title(&self.spec)), |out| {
            write_lines(out, self.causes())?;
            if let Verdict::Error(_) = self.verdict {
                return Ok(());
            }
            let (info, is_assumed) = (self.spec.info, self.spec.starts.is_some());
            for (position, refutation) in self.refutations().enumerate() {
                writeln!(out)?;
                let name = refutation.violation.property(info);
                if position > 0 || self.verdict != Verdict::Violated(name) {
                    writeln!(
                        out,
                        "Also VIOLATED: {}\n",
                        counterexample::violated(info, name)
                    )?;
                }
                counterexample::write(out, refutation, is_assumed)?;
            }
            if let Some(witness) = &self.witness {
                let name = witness.violation.property(info);
                writeln!(out, "\nA shortest way to `{name}`:\n")?;
                counterexample::write(out, witness, is_assumed)?;
            }
            writeln!(out)?;
            write_lines(out, self.property_lines())?;
            write_lines(out, self.constraints())?;
            write_lines(out, self.warning_lines(&self.warnings))?;
            // A violation may be what kept an arm from being taken.
            if self.refutation.is_none() || self.is_exhaustive {
                write_lines(out, untaken_arms(&self.coverage))?;
            }
            write_lines(out, [self.extent()].into_iter().chain(self.sample()))?;
            write_lines(out, self.resources())
        })
    }

    pub(super) fn verdict_word(&self) -> &'static str {
        match self.verdict {
            Verdict::Holds => "holds",
            Verdict::Violated(_) => "violated",
            Verdict::Incomplete(_) => "incomplete",
            Verdict::Error(_) => "error",
        }
    }

    /// What may have led to a limit or an error.
    pub(crate) fn causes(&self) -> Vec<String> {
        let mut causes = Vec::from_iter(still_running(self.spec.info, self.usage.stopped_at));
        causes.extend(self.unrepeatable.iter().map(|it| Excerpt(it).to_string()));
        if self.verdict == Verdict::Error(CheckError::NoInitialState) {
            causes.extend(self.why_no_start());
        }
        causes.extend(self.unfinished.iter().map(|cause| match cause {
            Unfinished::Limit(limit) => format!("a further search was cut short: {limit}"),
            Unfinished::Panic => "no search can go on past the panic".to_owned(),
        }));
        if !self.growing.is_empty() {
            let names = self.growing.join("`, `");
            causes.push(format!(
                "`{names}` kept growing; if nothing bounds it, add a `constraint` or an `await`"
            ));
        }
        if matches!(self.verdict, Verdict::Incomplete(Limit::Memory(_)))
            && self.simulated.is_none()
            && self.usage.stopped_at.is_none()
        {
            causes.push(
                Advice("with a `work_dir`, a check of safety goes on with the disk").to_string(),
            );
        }
        causes
    }

    fn why_no_start(&self) -> Option<String> {
        let info = self.spec.info;
        let named = |(name, line): &(&str, u32)| format!("{name} ({})", info.place(*line));
        let conditions = Vec::from_iter(info.initially.iter().map(named));
        match &self.spec.starts {
            Some(starts) => starts
                .is_empty()
                .then(|| "`starting_from` was given no state".to_owned()),
            None => (!conditions.is_empty()).then(|| {
                format!(
                    "or none satisfies every `initially`: {}",
                    Commas(&conditions)
                )
            }),
        }
    }

    /// A line that says how much the run explored, and how long it took.
    pub(super) fn extent(&self) -> String {
        let reach = format!(
            "depth {}, in {:.2} s",
            self.depth,
            self.usage.elapsed.as_secs_f64()
        );
        if let Some(Simulated {
            seed,
            walks,
            states,
        }) = self.simulated
        {
            let (walks, states) = (Counted(walks, "walk"), Counted(states, "state"));
            return format!("seed {seed}: {walks} through {states}, {reach}");
        }
        let states = Counted(self.distinct_states, "distinct state");
        match self.collision_chance {
            0.0 if self.distinct_states == 0 => format!("{states}, {reach}"),
            0.0 => format!("{states}, {reach}; states are exact, so no collision is possible"),
            chance => format!("{states}, {reach}; chance of a fingerprint collision {chance:.0e}"),
        }
    }

    pub(super) fn sample(&self) -> Option<String> {
        let sentence = "a sample of the states was audited; `full_audit` audits every one";
        self.rests_on_a_sample.then(|| Advice(sentence).to_string())
    }

    fn resources(&self) -> Vec<String> {
        let bytes = |count| Some(Counted(count, "byte")).filter(|_| count > 0);
        let lines = [
            bytes(self.bytes_written).map(|bytes| format!("{bytes} written to disk")),
            bytes(self.bytes_sent).map(|bytes| format!("{bytes} of states sent between processes")),
            self.checkpoint.as_ref().map(|folder| {
                format!(
                    "a checkpoint is in {}; go on from it with {}",
                    Plain(&folder.to_string_lossy()),
                    Advice("`resume`")
                )
            }),
        ];
        lines.into_iter().flatten().collect()
    }

    fn property_lines(&self) -> Vec<String> {
        use PropertyVerdict::{Holds, Incomplete, NotChecked, Violated};
        let line = |verdict: PropertyVerdict| {
            let found = self
                .properties
                .iter()
                .filter(|(_, found)| *found == verdict);
            let names = Vec::from_iter(found.map(|(name, _)| match (*name, verdict) {
                (DEADLOCK, Holds) => "no deadlock",
                (name, _) => name,
            }));
            (!names.is_empty()).then(|| format!("{}: {}", verdict.word(), Commas(&names)))
        };
        [Violated, Holds, Incomplete, NotChecked]
            .into_iter()
            .filter_map(line)
            .collect()
    }

    /// A caveat that names the constraints, since a pass says nothing of what they cut off.
    pub(super) fn constraints(&self) -> Option<String> {
        let all = self.spec.info.properties.iter();
        let names = Vec::from_iter(all.filter(|it| !it.kind.is_checkable()).map(|it| it.name));
        (!names.is_empty() && self.verdict == Verdict::Holds)
            .then(|| format!("explored only within the constraints: {}", Commas(&names)))
    }

    pub(super) fn warning_lines(&self, warnings: &[Warning]) -> Vec<String> {
        match self.is_exhaustive {
            true => warning::lines(warnings, ""),
            false => warning::lines(warnings, " before the run ended"),
        }
    }
}

impl PropertyVerdict {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Holds => "holds",
            Self::Violated => "violated",
            Self::Incomplete => "undecided",
            Self::NotChecked => "not checked",
        }
    }
}
