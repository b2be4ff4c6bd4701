//! A behaviour as a table, with a line for each step.

use std::fmt::{self, Display, Formatter};

use crate::guard::fault::{Fault, Panic, Runaway};
use crate::model::step::attempt::Chosen;
use crate::story::{Change, Edit, Scene};
use crate::text::{Commas, Plain};
use crate::value::datum::Datum;
use crate::{CheckError, Limit};

/// Steps' names are padded to one width, but one long name doesn't push every line out.
const MAX_NAME_COLUMN: usize = 44;

/// The widths of a table of scenes.
pub(super) struct Columns {
    name: usize,
    line: usize,
}

impl Columns {
    pub(super) fn fitting<'a>(scenes: impl IntoIterator<Item = &'a Scene>) -> Self {
        let mut columns = Self { name: 0, line: 0 };
        for scene in scenes {
            let width = scene.name.chars().count();
            if width <= MAX_NAME_COLUMN {
                columns.name = columns.name.max(width);
            }
            columns.line = columns.line.max(scene.line.to_string().len());
        }
        columns
    }

    pub(super) fn write(
        &self,
        f: &mut Formatter<'_>,
        number: &dyn Display,
        scene: &Scene,
    ) -> fmt::Result {
        let Self { name, line } = *self;
        write!(
            f,
            "{number:>4}  {:name$}  line {:<line$}  ",
            scene.name, scene.line
        )?;
        if !scene.choices.is_empty() {
            write!(f, "[{}] ", Commas(&scene.choices))?;
        }
        match scene.changes.as_slice() {
            [] => writeln!(f, "no change"),
            changes => writeln!(f, "{}", Commas(changes)),
        }
    }
}

/// Writes a line for each scene, numbered from `first`.
pub(super) fn scenes(f: &mut Formatter<'_>, first: usize, scenes: &[Scene]) -> fmt::Result {
    let columns = Columns::fitting(scenes);
    (first..)
        .zip(scenes)
        .try_for_each(|(number, scene)| columns.write(f, &number, scene))
}

/// Writes a line for each variable or process instance.
pub(super) fn variables(f: &mut Formatter<'_>, variables: &[(String, Datum)]) -> fmt::Result {
    variables
        .iter()
        .try_for_each(|(name, value)| writeln!(f, "      {name} = {value}"))
}

impl Display for Chosen {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Branch { number, line } => write!(f, "branch {number} at line {line}"),
            Self::Value { site, value } => {
                let pattern = site
                    .text
                    .split_once(" in ")
                    .map_or(site.text, |(pattern, _)| pattern);
                write!(f, "{pattern} = {value}")
            }
        }
    }
}

impl Display for Change {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let path = &self.path;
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

impl Display for Panic {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        // `assert_eq!` puts each side on a line of its own.
        let lines: Vec<_> = self.message.lines().map(str::trim).collect();
        write!(f, "{}", Plain(&lines.join("; ")))?;
        match &self.location {
            Some((file, line)) => write!(f, " ({}:{line})", Plain(file)),
            None => Ok(()),
        }
    }
}

impl Display for Runaway {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::LoopTurns { limit, line } => {
                write!(
                    f,
                    "the loop at line {line} passed {limit} turns within one step"
                )
            }
            Self::Paths { limit, line } => {
                write!(
                    f,
                    "the choice at line {line} takes one step past {limit} paths"
                )
            }
            Self::ChoicesOnPath { limit, line } => {
                write!(
                    f,
                    "one path of a step passed {limit} choices, the last at line {line}"
                )
            }
            Self::Recursion { limit, line } => {
                write!(
                    f,
                    "the fn at line {line} recursed more than {limit} calls deep"
                )
            }
            Self::Stack { line } => {
                write!(f, "the fn at line {line} recursed until the stack was full")
            }
            Self::Members {
                method,
                limit,
                line,
            } => {
                write!(
                    f,
                    "`{method}` at line {line} would give more than {limit} members"
                )
            }
            Self::Budget { spent, line } => {
                write!(f, "{}, within one step", Limit::from(*spent))?;
                line.map_or(Ok(()), |line| write!(f, " at line {line}"))
            }
        }
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panic(panic) => panic.fmt(f),
            Self::Runaway(runaway) => runaway.fmt(f),
            Self::Nondeterministic => CheckError::Nondeterministic.fmt(f),
            Self::Inconsistent(cause) => Plain(cause).fmt(f),
        }
    }
}
