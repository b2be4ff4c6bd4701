//! What a page's address says: the constants, where a path begins, its moves, and the state in view.

use crate::machine::outlook::Move;
use crate::model::info::SpecInfo;

/// A path has at most this many moves, which keeps its address within what browsers take.
pub(super) const MAX_MOVES: usize = 10_000;

/// A field with this in front of its name sets a constant.
pub(super) const SETTING: &str = "set.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Origin {
    /// The initial state at this position in ascending order.
    Start(usize),
    /// This many steps of the behaviour or log that was opened.
    Opened(usize),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Address {
    /// Each constant that differs from the spec's as it was given.
    pub(super) settings: Vec<(String, String)>,
    pub(super) origin: Option<Origin>,
    pub(super) moves: Vec<Move>,
    /// The number of the state in view, counted from 1. Without it, that is the last.
    pub(super) at: Option<usize>,
    /// The number of the state from which the path repeats, and the property that this breaks.
    pub(super) cycle: Option<(usize, String)>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum AddressError {
    #[error("`{0}` must be a whole number")]
    NoNumber(&'static str),
    #[error("the spec has no step {0:?}")]
    NoStep(String),
    #[error("a path may have at most {MAX_MOVES} steps")]
    TooLong,
}

/// The fields of a request.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub(super) &'a [(String, String)]);

impl<'a> Fields<'a> {
    /// The last field of a name counts, so that a button can override its form.
    pub(super) fn text(self, name: &str) -> Option<&'a str> {
        self.0
            .iter()
            .rev()
            .find(|(it, _)| it == name)
            .map(|(_, value)| value.as_str())
    }

    pub(super) fn number(self, name: &'static str) -> Result<Option<usize>, AddressError> {
        let parse = |text: &str| text.trim().parse().or(Err(AddressError::NoNumber(name)));
        self.text(name).map(parse).transpose()
    }
}

/// A move as `thread.read`, or as `thread.read*2` for the third of its paths.
pub(super) fn move_name(spec: &SpecInfo, Move { kind, path }: Move) -> String {
    match (spec.steps[kind].full_name(spec), path) {
        (name, 0) => name,
        (name, path) => format!("{name}*{path}"),
    }
}

pub(super) fn read_move(spec: &SpecInfo, text: &str) -> Result<Move, AddressError> {
    let (name, path) = text.split_once('*').unwrap_or((text, "0"));
    let kind = spec
        .steps
        .iter()
        .position(|step| step.full_name(spec) == name);
    let found = kind
        .zip(path.parse().ok())
        .map(|(kind, path)| Move { kind, path });
    found.ok_or_else(|| AddressError::NoStep(text.to_owned()))
}

impl Address {
    pub(super) fn read(spec: &SpecInfo, fields: Fields<'_>) -> Result<Self, AddressError> {
        let setting = |(name, value): &(String, String)| {
            Some((name.strip_prefix(SETTING)?.to_owned(), value.clone()))
        };
        let names = fields.text("path").unwrap_or_default().split_whitespace();
        if names.clone().count() > MAX_MOVES {
            return Err(AddressError::TooLong);
        }
        let opened = fields.number("opened")?.map(Origin::Opened);
        Ok(Self {
            settings: fields.0.iter().filter_map(setting).collect(),
            origin: opened.or(fields.number("start")?.map(Origin::Start)),
            moves: names
                .map(|name| read_move(spec, name))
                .collect::<Result<_, _>>()?,
            at: fields.number("at")?,
            cycle: fields
                .number("repeats")?
                .zip(fields.text("violates").map(str::to_owned)),
        })
    }

    pub(super) fn fields(&self, spec: &SpecInfo) -> Vec<(String, String)> {
        let settings = self
            .settings
            .iter()
            .map(|(name, value)| (format!("{SETTING}{name}"), value.clone()));
        let moves = Vec::from_iter(self.moves.iter().map(|it| move_name(spec, *it)));
        let others = [
            self.origin.map(|origin| match origin {
                Origin::Start(index) => ("start", index.to_string()),
                Origin::Opened(steps) => ("opened", steps.to_string()),
            }),
            (!moves.is_empty()).then(|| ("path", moves.join(" "))),
            self.cycle
                .as_ref()
                .map(|(number, _)| ("repeats", number.to_string())),
            self.cycle
                .as_ref()
                .map(|(_, property)| ("violates", property.clone())),
            self.at.map(|number| ("at", number.to_string())),
        ];
        settings
            .chain(
                others
                    .into_iter()
                    .flatten()
                    .map(|(name, value)| (name.to_owned(), value)),
            )
            .collect()
    }

    pub(super) fn link(&self, spec: &SpecInfo) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        format!("/?{}", query.extend_pairs(self.fields(spec)).finish())
    }

    /// The address of the path's first steps, from which another branch can grow.
    pub(super) fn cut_to(&self, steps: usize) -> Self {
        let (origin, moves) = match self.origin {
            Some(Origin::Opened(opened)) => (
                Some(Origin::Opened(opened.min(steps))),
                steps.saturating_sub(opened),
            ),
            start => (start, steps),
        };
        Self {
            settings: self.settings.clone(),
            origin,
            moves: self.moves.iter().take(moves).copied().collect(),
            ..Self::default()
        }
    }
}
