//! Lines of a spec, from the text that its macro captured.

use askama::Template;

use crate::model::info::SpecInfo;
use crate::text::{SpecLine, clipped};

const MAX_LINE_BYTES: usize = 300;

#[derive(Template)]
#[template(path = "source.html")]
pub(super) struct Snippet {
    /// The file's name, with the line number if a line is highlighted.
    place: String,
    lines: Vec<Line>,
    /// How many lines of the item are left out.
    more: usize,
}

struct Line {
    number: u32,
    text: String,
    is_meant: bool,
}

impl Snippet {
    /// All of the spec, if its text is known.
    pub(super) fn whole(spec: &SpecInfo) -> Option<Self> {
        let own = (spec.source_line..).zip(spec.source.lines());
        Self::new(spec, own.collect(), None)
    }

    /// The step that is declared on `line`, up to `most` lines of it. A label's code runs on until
    /// the next step or the end of its block.
    pub(super) fn of_step(spec: &SpecInfo, line: u32, most: usize) -> Option<Self> {
        let (_, first) = numbered(spec).find(|(number, _)| *number == line)?;
        let is_next_step = |number| spec.steps.iter().any(|step| step.line == number);
        match first.trim_start().starts_with('\'') {
            true => Self::taking(spec, line, most, |number, text| {
                indent(text) >= indent(first) && !is_next_step(number)
            }),
            false => Self::of_block(spec, line, most),
        }
    }

    /// What begins on `line`, with the more deeply indented lines that continue it.
    pub(super) fn of_item(spec: &SpecInfo, line: u32) -> Option<Self> {
        const MAX_LINES: usize = 20;
        Self::of_block(spec, line, MAX_LINES)
    }

    fn of_block(spec: &SpecInfo, line: u32, most: usize) -> Option<Self> {
        let (_, first) = numbered(spec).find(|(number, _)| *number == line)?;
        // A bracket at the item's own margin closes it, or ends its list of parameters.
        let closes = |text: &str| {
            indent(text) == indent(first) && text.trim_start().starts_with([')', '}', ']'])
        };
        Self::taking(spec, line, most, |_, text| {
            indent(text) > indent(first) || closes(text)
        })
    }

    /// This line, and those after it for as long as they `belong` or are blank.
    fn taking(
        spec: &SpecInfo,
        line: u32,
        most: usize,
        belongs: impl Fn(u32, &str) -> bool,
    ) -> Option<Self> {
        let rest = numbered(spec).skip_while(|(number, _)| *number != line);
        let is_in = |(number, text): &(u32, &str)| {
            *number == line || text.trim().is_empty() || belongs(*number, text)
        };
        let mut lines = Vec::from_iter(rest.take_while(is_in));
        // Comments at the end are about what comes next.
        let is_code =
            |(_, text): &(u32, &str)| !(text.trim().is_empty() || text.trim().starts_with("//"));
        lines.truncate(lines.iter().rposition(is_code)? + 1);
        let more = lines.split_off(most.min(lines.len())).len();
        Some(Self {
            more,
            ..Self::new(spec, lines, Some(line))?
        })
    }

    pub(super) fn of_property(spec: &SpecInfo, name: &str) -> Option<Self> {
        let property = spec.properties.iter().find(|it| it.name == name)?;
        Self::of_item(spec, property.line)
    }

    fn new(spec: &SpecInfo, lines: Vec<(u32, &str)>, meant: Option<u32>) -> Option<Self> {
        let place = match meant {
            None => spec.file.to_owned(),
            Some(line) => {
                lines.iter().find(|(number, _)| *number == line)?;
                format!("{}:{}", spec.file_of(line), SpecLine(line).number())
            }
        };
        // The captured text begins at the module's brace, so its first line has no margin.
        let begun_at = |number: u32| spec.sources().find(|source| source.line == number);
        let margins = lines
            .iter()
            .filter(|(number, text)| begun_at(*number).is_none() && !text.trim().is_empty());
        let margin = margins.map(|(_, text)| indent(text)).min().unwrap_or(0);
        let line = |&(number, text): &(u32, &str)| Line {
            number: SpecLine(number).number(),
            text: match begun_at(number) {
                Some(source) => clipped(format_args!("mod {} {text}", source.name), MAX_LINE_BYTES),
                None => clipped(text.get(margin..).unwrap_or_default(), MAX_LINE_BYTES),
            },
            is_meant: meant == Some(number),
        };
        let lines: Vec<_> = lines.iter().map(line).collect();
        (!lines.is_empty()).then_some(Self {
            place,
            lines,
            more: 0,
        })
    }
}

impl Line {
    fn is_comment(&self) -> bool {
        self.text.trim_start().starts_with("//")
    }
}

fn numbered(spec: &SpecInfo) -> impl Iterator<Item = (u32, &'static str)> {
    (spec.sources()).flat_map(|source| (source.line..).zip(source.text.lines()))
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start_matches([' ', '\t']).len()
}
