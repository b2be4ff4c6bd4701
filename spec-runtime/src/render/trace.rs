//! A behaviour as a table, with a line for each step.

use std::fmt::{self, Display, Formatter, Write};
use std::ops::Range;

use crate::machine::{Change, Edit, Row, State, changes};
use crate::model::info::SpecInfo;
use crate::model::step::attempt::Chosen;
use crate::parts::traffic::{Fate, Traffic};
use crate::text::{Commas, Counted};
use crate::value::datum::Datum;

/// Steps' names are padded to a common width. A name longer than this doesn't affect the width.
const MAX_NAME_COLUMN: usize = 44;

/// A longer trace than this shows only its first steps and its last.
const MAX_ROWS: usize = 200;
const FIRST_ROWS: usize = 20;
const LAST_ROWS: usize = 100;

/// The positions that are left out of a table with this many rows.
pub(super) fn elided(rows: usize) -> Range<usize> {
    if rows > MAX_ROWS {
        FIRST_ROWS..rows - LAST_ROWS
    } else {
        0..0
    }
}

pub(super) fn write_gap(out: &mut dyn Write, steps: usize) -> fmt::Result {
    let steps = Counted(steps as u64, "step");
    writeln!(
        out,
        "      ... {steps} not shown; a saved behaviour has them all"
    )
}

pub(super) struct Columns {
    name: usize,
    line: usize,
}

impl Columns {
    pub(super) fn fitting(rows: &[Row<'_>]) -> Self {
        let names = rows.iter().map(|row| row.step.to_string().chars().count());
        let lines = rows.iter().map(|row| row.step.line().chars().count());
        Self {
            name: names
                .filter(|width| *width <= MAX_NAME_COLUMN)
                .max()
                .unwrap_or(0),
            line: lines.max().unwrap_or(0),
        }
    }

    pub(super) fn write(
        &self,
        out: &mut dyn Write,
        number: &dyn Display,
        row: &Row<'_>,
    ) -> fmt::Result {
        self.write_start(out, number, row)?;
        if !row.choices.is_empty() {
            write!(out, "[{}] ", Choices(row.step.spec, row.choices))?;
        }
        writeln!(out, "{}", Changes(&row.own_changes()))
    }

    fn write_start(&self, out: &mut dyn Write, number: &dyn Display, row: &Row<'_>) -> fmt::Result {
        let Self { name, line } = *self;
        write!(
            out,
            "{number:>4}  {:name$}  {:line$}  ",
            row.step,
            row.step.line()
        )
    }
}

/// Writes a line for each row, numbered from `first`. A stretch of time gets one line in all.
pub(super) fn write_rows(out: &mut dyn Write, first: usize, rows: &[Row<'_>]) -> fmt::Result {
    let columns = Columns::fitting(rows);
    let mut number = first - 1;
    let is_stretch =
        |a: &Row<'_>, b: &Row<'_>| a.only_passes_time() && b.only_passes_time() && a.step == b.step;
    let runs = Vec::from_iter(rows.chunk_by(is_stretch));
    let gap = elided(runs.len());
    for (position, &run) in runs.iter().enumerate() {
        number += run.len();
        if gap.contains(&position) {
            if position == gap.start {
                write_gap(out, runs[gap.clone()].iter().map(|run| run.len()).sum())?;
            }
            continue;
        }
        match run {
            [first, .., last] => {
                columns.write_start(out, &number, last)?;
                let changes = changes(first.old, last.new);
                writeln!(out, "[{} times] {}", run.len(), Changes(&changes))?;
            }
            _ => columns.write(out, &number, &run[0])?,
        }
    }
    Ok(())
}

/// Writes a line for each global variable, each process instance and each watch.
pub(super) fn write_state(out: &mut dyn Write, state: &State) -> fmt::Result {
    state
        .shown()
        .iter()
        .try_for_each(|part| writeln!(out, "      {part}"))
}

/// All that a step changed, which may be nothing.
pub(super) struct Changes<'a>(pub(super) &'a [Change]);

impl Display for Changes<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            [] => f.write_str("no change"),
            changes => Commas(changes).fmt(f),
        }
    }
}

/// A step's name, followed by its choices if it made any.
pub(super) fn with_choices(name: impl Display, spec: &SpecInfo, choices: &[Chosen]) -> String {
    match choices {
        [] => name.to_string(),
        _ => format!("{name} [{}]", Choices(spec, choices)),
    }
}

/// The choices that a step of this spec made.
pub(super) struct Choices<'a>(pub(super) &'a SpecInfo, pub(super) &'a [Chosen]);

impl Display for Choices<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = |chosen: &Chosen| match chosen {
            Chosen::Branch { number, line } => format!("branch {number} at {}", self.0.line(*line)),
            Chosen::Value { site, value } => format!("{} = {value}", site.pattern),
        };
        Commas(&Vec::from_iter(self.1.iter().map(text))).fmt(f)
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(instance) = &self.instance {
            write!(f, "{instance}.")?;
        }
        let path = &self.place;
        match &self.edit {
            Edit::Set(value) => write!(f, "{path} = {value}"),
            Edit::Added(items) => write!(f, "{path} gains {}", Elements(items)),
            Edit::Removed(items) => write!(f, "{path} loses {}", Elements(items)),
            Edit::Deleted => write!(f, "{path} removed"),
            Edit::Message(Traffic {
                fate,
                from,
                to,
                body,
            }) => {
                let to = Elements(to);
                match fate {
                    Fate::Sent => write!(f, "{from} sends {body} to {to}"),
                    Fate::Received => write!(f, "{to} receives {body} from {from}"),
                    Fate::Lost => write!(f, "{body} from {from} to {to} is lost"),
                }
            }
        }
    }
}

struct Elements<'a>(&'a [Datum]);

impl Display for Elements<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let items: Vec<_> = self.0.iter().map(Datum::to_string).collect();
        f.write_str(&items.join(" and "))
    }
}
