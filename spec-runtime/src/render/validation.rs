//! A log's report in words.

use std::fmt::{self, Display, Formatter, Write};

use super::coverage::gaps;
use super::obstacles::{write_obstacles, write_variables};
use super::reasons::{Line, Telling};
use super::trace::Columns;
use super::{Text, counterexample, still_running, write_lines};
use crate::LogVerdict;
use crate::control::{Limit, Stop};
use crate::log::Place;
use crate::machine::Violation;
use crate::text::{Counted, Excerpt, Plain};
use crate::validate::LogReport;
use crate::validate::report::{Conclusion, Rejection, Setting};

impl Display for LogReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut text = self.text();
        // The command line shows these only when it is asked, and then once for all of its logs.
        if self.verdict() == LogVerdict::Accepted {
            write_lines(
                &mut text.body,
                gaps(&self.covered()).iter().map(|it| format!("  {it}")),
            )?;
        }
        text.fmt(f)
    }
}

impl LogReport {
    pub(crate) fn text(&self) -> Text {
        Text::new(format!("{}: {}", self.verdict(), self.headline()), |out| {
            write_lines(out, self.causes())?;
            match &self.conclusion {
                Conclusion::Violated(setting, _) => {
                    self.write_setting(out, setting)?;
                    counterexample::write_explanation(out, "  ", &self.explanation())?;
                    write_variables(out, &setting.variables)?;
                }
                Conclusion::Rejected(rejection) => self.write_rejection(out, rejection)?,
                Conclusion::Accepted(_) | Conclusion::Unreached(_) => {}
            }
            if self.conclusion.setting().is_some()
                && (self.causal || self.end_to_end)
                && !self.caveats().is_empty()
            {
                writeln!(out)?;
            }
            write_lines(out, self.caveats().iter().map(|it| format!("  {it}")))
        })
    }

    /// The text that follows the verdict.
    pub(crate) fn headline(&self) -> String {
        let place = match &self.conclusion {
            Conclusion::Unreached(place) => place,
            _ => &self.log,
        };
        match &self.stop {
            None => self.concluded(),
            Some(Stop::Limit(Limit::InitialStates(units))) => format!(
                "{place}: there are more initial states than the `budget` of {units}; \
                 `starting_from` can name the right ones"
            ),
            Some(stop) => format!("{place}: {stop}"),
        }
    }

    /// What the search had come to when it reached a limit.
    pub(super) fn causes(&self) -> Vec<String> {
        let mut causes = Vec::from_iter(still_running(self.spec, self.usage.stopped_at));
        if self.stop.is_some() && self.conclusion.setting().is_some() {
            causes.push(format!("As far as the search went: {}", self.concluded()));
        }
        if let (Conclusion::Accepted(_), Some(Limit::Interrupted | Limit::Time(_))) =
            (&self.conclusion, self.limit())
        {
            let events = Counted(self.events as u64, "event");
            causes.push(format!("Nothing was wrong with the {events} so far."));
        }
        causes
    }

    /// What the verdict rests on, and what it leaves open.
    pub(super) fn caveats(&self) -> Vec<String> {
        let is_exhaustive = self.is_refused() && self.causal;
        let proof =
            is_exhaustive.then(|| "Every order that the clocks allow was ruled out.".to_owned());
        let others = match &self.conclusion {
            Conclusion::Rejected(Rejection { others, .. }) if !others.is_empty() => Some(format!(
                "The fault may instead be in a concurrent event that failed too: {}.",
                Vec::from_iter(others.iter().map(Place::to_string)).join(", ")
            )),
            _ => None,
        };
        (others.into_iter().chain(proof))
            .chain(self.warnings().iter().map(ToString::to_string))
            .collect()
    }

    fn concluded(&self) -> String {
        let Self {
            spec, log, events, ..
        } = self;
        match &self.conclusion {
            Conclusion::Accepted(_) => {
                let plural = if *events == 1 { "" } else { "s" };
                format!(
                    "{log} is a behaviour of `{}` ({events} event{plural})",
                    spec.name
                )
            }
            Conclusion::Violated(setting, violation) => {
                let when = setting
                    .event
                    .as_ref()
                    .map_or(" in the initial state", |_| "");
                format!(
                    "{}: {}{when}",
                    setting.place,
                    counterexample::summary(spec, violation)
                )
            }
            Conclusion::Rejected(Rejection {
                setting, explained, ..
            }) => format!(
                "{}: `{}` can't explain this event ({explained} of {events} explained before it)",
                setting.place, spec.name
            ),
            Conclusion::Unreached(place) => place.to_string(),
        }
    }

    /// Why the property that the log violates is false.
    pub(super) fn explanation(&self) -> Vec<Line> {
        let (Conclusion::Violated(_, violation @ Violation::Property { .. }), Some(course)) =
            (&self.conclusion, &self.course)
        else {
            return Vec::new();
        };
        let since = &|steps: usize| {
            let Some(index) = steps.checked_sub(1) else {
                return match course.is_from_start {
                    true => "as at the start".to_owned(),
                    false => format!(
                        "unchanged for at least {}",
                        Counted(course.events.len() as u64, "step")
                    ),
                };
            };
            let event = self.window.event(course.events[index]);
            let line = event
                .and_then(|it| it.place.line)
                .map_or(String::new(), |line| format!(" at line {line}"));
            format!("set{line} by {}", course.trace.transitions[index].step)
        };
        counterexample::explanation(
            violation,
            Telling {
                trace: &course.trace,
                since,
            },
        )
    }

    fn write_rejection(&self, out: &mut dyn Write, rejection: &Rejection) -> fmt::Result {
        self.write_setting(out, &rejection.setting)?;
        if !rejection.obstacles.is_empty() {
            writeln!(out, "\n  {}:", rejection.heading())?;
        }
        write_obstacles(out, self.spec, &rejection.obstacles)?;
        write_variables(out, &rejection.setting.variables)?;
        write_lines(out, self.earlier(rejection).map(|it| format!("\n  {it}")))
    }

    /// The violation that came before a rejected event, if one did.
    pub(super) fn earlier(&self, rejection: &Rejection) -> Option<String> {
        let (place, violation) = rejection.earlier.as_ref()?;
        Some(format!(
            "On the way here, at {place}, {}",
            counterexample::summary(self.spec, violation)
        ))
    }

    fn write_setting(&self, out: &mut dyn Write, setting: &Setting) -> fmt::Result {
        if let Some(event) = &setting.event {
            writeln!(out, "    {}", Excerpt(event))?;
        }
        let rows = setting.rows();
        if !rows.is_empty() {
            let file = Plain(self.spec.file);
            writeln!(
                out,
                "\n  Last steps, by line of the log (the spec is {file}):"
            )?;
        }
        let columns = Columns::fitting(&rows);
        let mut last_file = &setting.place.file;
        // Time passes before every event, so only its last passing is worth a line.
        let last_time = (rows.iter()).rposition(|row| row.only_passes_time() && row.old != row.new);
        for (index, (row, (_, Place { file, line }))) in
            rows.iter().zip(&setting.events).enumerate()
        {
            if row.only_passes_time() && Some(index) != last_time {
                continue;
            }
            if std::mem::replace(&mut last_file, file) != file {
                writeln!(
                    out,
                    "  in {}:",
                    Place {
                        file: file.clone(),
                        line: None
                    }
                )?;
            }
            out.write_str("   ")?;
            columns.write(out, &line.unwrap_or_default(), row)?;
        }
        Ok(())
    }
}

impl Rejection {
    /// The heading above the rejection's obstacles.
    pub(super) fn heading(&self) -> String {
        match (self.tried, self.diagnosed) {
            (1, _) => "What failed".to_owned(),
            (all, shown) if all == shown => format!("What failed, in {all} possible states"),
            (all, shown) => format!("What failed, in the first {shown} of {all} possible states"),
        }
    }
}
