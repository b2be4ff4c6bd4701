//! A behaviour as a table, with a line for each step.

use std::fmt::{self, Display, Formatter, Write};

use crate::machine::{Change, Edit, Row, State};
use crate::model::step::attempt::Chosen;
use crate::text::Commas;
use crate::value::datum::Datum;

/// Steps' names are padded to a common width. A name longer than this doesn't affect the width.
const MAX_NAME_COLUMN: usize = 44;

pub(super) struct Columns {
    name: usize,
    line: usize,
}

impl Columns {
    pub(super) fn fitting(rows: &[Row<'_>]) -> Self {
        let names = rows.iter().map(|row| row.step.to_string().chars().count());
        let lines = rows
            .iter()
            .map(|row| row.step.info().line.to_string().len());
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
        let Self { name, line } = *self;
        write!(
            out,
            "{number:>4}  {:name$}  line {:<line$}  ",
            row.step,
            row.step.info().line
        )?;
        if !row.choices.is_empty() {
            write!(out, "[{}] ", Commas(row.choices))?;
        }
        writeln!(out, "{}", Changes(&row.changes()))
    }
}

/// Writes a line for each row, numbered from `first`.
pub(super) fn write_rows(out: &mut dyn Write, first: usize, rows: &[Row<'_>]) -> fmt::Result {
    let columns = Columns::fitting(rows);
    (first..)
        .zip(rows)
        .try_for_each(|(number, row)| columns.write(out, &number, row))
}

/// Writes a line for each global variable and each process instance.
pub(super) fn write_state(out: &mut dyn Write, state: &State) -> fmt::Result {
    state
        .parts()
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
pub(super) fn with_choices(step: impl Display, choices: &[Chosen]) -> String {
    match choices {
        [] => step.to_string(),
        _ => format!("{step} [{}]", crate::text::Commas(choices)),
    }
}

impl Display for Chosen {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Branch { number, line } => write!(f, "branch {number} at line {line}"),
            Self::Value { site, value } => write!(f, "{} = {value}", site.pattern),
        }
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
