//! The report on a history, with its timeline.

use std::fmt::{self, Display, Formatter, Write};

use super::{Text, write_lines};
use crate::history::report::{Entry, OtherStart};
use crate::history::{HistoryReport, HistoryVerdict, Rejection};
use crate::text::{Count, Counted, Excerpt};

impl Display for HistoryVerdict {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
            Self::Incomplete(_) => "incomplete",
        })
    }
}

impl Display for HistoryReport {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}

impl HistoryReport {
    pub(crate) fn text(&self) -> Text {
        let name = Excerpt(self.file.as_deref().unwrap_or("the history"));
        let outcome = match &self.verdict {
            HistoryVerdict::Accepted => format!("accepted: {}", self.condition()),
            HistoryVerdict::Rejected => format!("REJECTED: not {}", self.condition()),
            HistoryVerdict::Incomplete(limit) => format!("INCOMPLETE: {limit}"),
        };
        Text::new(format!("{name}: {outcome} ({})", self.extent()), |out| {
            write_lines(
                out,
                self.warnings().iter().map(|it| format!("  warning: {it}")),
            )?;
            write_lines(out, self.progress().map(|it| format!("  {it}")))?;
            self.rejection
                .iter()
                .try_for_each(|rejection| explain(out, rejection))
        })
    }

    /// How far an incomplete check got.
    pub(super) fn progress(&self) -> Option<String> {
        let entry = self.stopped_at.as_ref()?;
        let key = if self.keys > 1 { " on its key" } else { "" };
        Some(format!(
            "an order was found for all that returned{key} before client {}, {entry}",
            entry.client
        ))
    }

    pub(super) fn extent(&self) -> String {
        let operations = Counted(self.operations as u64, "operation");
        match self.keys {
            0 | 1 => operations.to_string(),
            keys => format!("{operations} on {}", Counted(keys as u64, "key")),
        }
    }

    pub(super) fn condition(&self) -> &'static str {
        if self.is_sequential {
            "sequentially consistent"
        } else {
            "linearizable"
        }
    }
}

fn explain(f: &mut dyn Write, rejection: &Rejection) -> fmt::Result {
    let Rejection {
        culprit,
        order,
        core,
        timeline,
        ..
    } = rejection;
    writeln!(
        f,
        "\n  can't be placed: client {}, {culprit}",
        culprit.client
    )?;
    if let Some(other) = &rejection.other_start {
        writeln!(f, "  another initial value would explain it: {other}")?;
    }
    writeln!(f)?;
    let which = rejection.best_order();
    let ending = if order.is_empty() {
        ""
    } else {
        ", and ends with"
    };
    writeln!(
        f,
        "  {which} has {}{ending}",
        Counted(order.len() as u64, "operation")
    )?;
    for entry in &rejection.order_end {
        writeln!(f, "    client {}, {entry}", entry.client)?;
    }
    writeln!(f, "  the state is then {}\n", Excerpt(&rejection.state))?;
    write!(
        f,
        "  cut down to {}, it still fails",
        Counted(core.len() as u64, "operation")
    )?;
    if timeline.len() < core.len() {
        write!(f, "; {} of them", Count(timeline.len() as u64))?;
    }
    writeln!(f, ":")?;
    draw(f, timeline, culprit.index)
}

/// Draws a timeline with a row for each operation, and a column for each call or return.
fn draw(f: &mut dyn Write, entries: &[Entry], culprit: usize) -> fmt::Result {
    let end = |entry: &Entry| entry.end.as_ref().map(|(end, _)| *end);
    let mut times: Vec<_> = entries
        .iter()
        .map(|entry| entry.call)
        .chain(entries.iter().filter_map(end))
        .collect();
    times.sort_unstable();
    // Two columns are easier to read, while they leave room for the operations' text.
    let scale = if times.len() <= 24 { 2 } else { 1 };
    let column = |time: usize| scale * times.partition_point(|other| *other < time);
    let width = scale * times.len();
    let digits = entries
        .iter()
        .map(|entry| entry.client.to_string().len())
        .max()
        .unwrap_or(1);
    for entry in entries {
        let start = column(entry.call);
        let (stroke, mark) = if entry.index == culprit {
            ("=", '>')
        } else {
            ("-", ' ')
        };
        let bar = match end(entry) {
            Some(end) => format!("{:start$}[{}]", "", stroke.repeat(column(end) - start - 1)),
            None => format!("{:start$}[{}", "", ".".repeat(width - start - 1)),
        };
        writeln!(
            f,
            "  {mark} client {:<digits$}  {bar:width$} {entry}",
            entry.client
        )?;
    }
    Ok(())
}

impl Rejection {
    pub(super) fn best_order(&self) -> &'static str {
        match self.is_longest {
            true => "the longest order that works",
            false => "the longest order found before giving up",
        }
    }
}

impl Entry {
    /// Names the operation by its lines, or by `noun` and its index if lines don't identify it.
    pub(super) fn place(&self, noun: &str) -> String {
        match self.lines {
            Some((call, end)) if call != end => format!("lines {call}-{end}"),
            Some((call, _)) if self.shares_line => format!("line {call}, {noun}#{}", self.index),
            Some((call, _)) => format!("line {call}"),
            None => format!("{noun}#{}", self.index),
        }
    }
}

impl Display for Entry {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Excerpt(&self.op))?;
        match &self.end {
            Some(_) if self.returns_nothing() => {}
            Some((_, ret)) => write!(f, " -> {}", Excerpt(ret))?,
            None if self.is_failed => f.write_str(", failed")?,
            None => f.write_str(", indeterminate")?,
        }
        write!(f, " ({})", self.place(""))
    }
}

impl Display for OtherStart {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let is_bare = |char: char| char.is_ascii_alphanumeric() || matches!(char, '-' | '.');
        let word = match self.json.chars().all(is_bare) {
            true => self.json.clone(),
            false => format!("'{}'", self.json.replace('\'', r"'\''")),
        };
        let extent = match self.explains_all {
            true => "is accepted",
            false => "fits at least this far",
        };
        write!(f, "with --initial {} the history {extent}", Excerpt(&word))
    }
}
