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

    /// The lines round a step. Each step's snippet has the same height, so the page doesn't jump.
    pub(super) fn of_step(spec: &SpecInfo, line: u32) -> Option<Self> {
        let range = line.saturating_sub(1)..=line.saturating_add(4);
        let lines = numbered(spec).filter(|(number, _)| range.contains(number));
        Self::new(spec, lines.collect(), Some(line))
    }

    /// What begins on `line`, with the more deeply indented lines that continue it.
    pub(super) fn of_item(spec: &SpecInfo, line: u32) -> Option<Self> {
        const MAX_LINES: usize = 8;
        let mut rest = numbered(spec).skip_while(|(number, _)| *number != line);
        let first = rest.next()?;
        let more = rest.take_while(|(_, text)| indent(text) > indent(first.1));
        let lines = std::iter::once(first).chain(more).take(MAX_LINES);
        Self::new(spec, lines.collect(), Some(line))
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
        (!lines.is_empty()).then_some(Self { place, lines })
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
