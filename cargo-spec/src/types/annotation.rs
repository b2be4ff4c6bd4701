//! Apalache's `@type` comments, on variables and constants.
//!
//! One settles what inference leaves open, and gives names. It can only add to what is inferred, so
//! a wrong one never changes a meaning.

use std::iter::Peekable;
use std::vec::IntoIter;

use super::lattice::Origins;
use super::{Function, Type};
use crate::tree::{Declared, Model};

/// Types and aliases may nest this deep.
const MOST_DEPTH: usize = 8;
const MOST_TOKENS: usize = 1000;

pub enum Annotation {
    Bool,
    Int,
    Set(Box<Self>),
    Seq(Box<Self>),
    Tuple(Vec<Self>),
    Map(Box<Self>, Box<Self>),
    /// An alias or an uninterpreted type, such as `NODE`, and what it stands for.
    Named(String, Box<Self>),
    /// A string, a record or a variant, of which inference knows more than the comment does.
    Other,
}

struct Parser<'a> {
    tokens: Peekable<IntoIter<&'a str>>,
    model: &'a Model,
}

impl Annotation {
    pub fn of(declared: &Declared, model: &Model) -> Option<Self> {
        let (_, text) = declared.doc.as_deref()?.split_once("@type:")?;
        Parser::new(text, model).function(0)
    }

    /// The least type that it describes.
    pub(super) fn seed(&self) -> Type {
        let seed = match self {
            Self::Bool => Type::bool(),
            Self::Int => Type::int(),
            Self::Set(element) => Type::set_of(element.seed()),
            Self::Seq(item) => Type::seq_of(item.seed()),
            Self::Tuple(items) if (2..=12).contains(&items.len()) => {
                Type::of_function(Function::Tuple(items.iter().map(Self::seed).collect()))
            }
            Self::Map(key, value) => Type::of_function(Function::Map {
                key: key.seed(),
                value: value.seed(),
                covers: None,
                is_dense: false,
            }),
            Self::Named(_, meaning) => meaning.seed(),
            Self::Tuple(_) | Self::Other => Type::default(),
        };
        Type {
            origins: Origins::default(),
            ..seed
        }
    }
}

impl<'a> Parser<'a> {
    fn new(text: &'a str, model: &'a Model) -> Self {
        let (mut tokens, mut rest) = (
            Vec::new(),
            text.split(';').next().unwrap_or_default().trim_start(),
        );
        while let Some(first) = rest.chars().next().filter(|_| tokens.len() < MOST_TOKENS) {
            let word = rest
                .find(|it: char| !it.is_alphanumeric() && it != '_' && it != '$')
                .unwrap_or(rest.len());
            let symbol = if ["<<", ">>", "->"].iter().any(|it| rest.starts_with(it)) {
                2
            } else {
                first.len_utf8()
            };
            let (token, later) = rest.split_at(if word > 0 { word } else { symbol });
            tokens.push(token);
            rest = later.trim_start();
        }
        Self {
            tokens: tokens.into_iter().peekable(),
            model,
        }
    }

    fn function(&mut self, depth: usize) -> Option<Annotation> {
        let first = self
            .simple(depth)
            .filter(|_| !self.model.is_exhausted_by(10))?;
        Some(match self.tokens.next_if_eq(&"->") {
            Some(_) => Annotation::Map(first.into(), self.function(depth + 1)?.into()),
            None => first,
        })
    }

    fn simple(&mut self, depth: usize) -> Option<Annotation> {
        Some(match self.tokens.next().filter(|_| depth < MOST_DEPTH)? {
            "Bool" => Annotation::Bool,
            "Int" => Annotation::Int,
            "Str" => Annotation::Other,
            "Set" => Annotation::Set(self.simple(depth + 1)?.into()),
            "Seq" => Annotation::Seq(self.simple(depth + 1)?.into()),
            "(" => self.list(")", depth)?.pop()?,
            "<<" => Annotation::Tuple(self.list(">>", depth)?),
            "[" | "{" => {
                let mut open = 1;
                while open > 0 {
                    open += match self.tokens.next()? {
                        "[" | "{" => 1,
                        "]" | "}" => -1,
                        _ => 0,
                    };
                }
                Annotation::Other
            }
            name => {
                let name = name.trim_start_matches('$');
                let aliases = self
                    .model
                    .type_aliases
                    .iter()
                    .flat_map(|it| it.split("@typeAlias:").skip(1));
                let alias = aliases
                    .filter_map(|it| it.split_once('='))
                    .find(|(alias, _)| alias.trim() == name);
                let meaning =
                    alias.and_then(|(_, text)| Parser::new(text, self.model).function(depth + 1));
                Annotation::Named(name.to_owned(), meaning.unwrap_or(Annotation::Other).into())
            }
        })
    }

    fn list(&mut self, close: &str, depth: usize) -> Option<Vec<Annotation>> {
        let mut items = vec![self.function(depth + 1)?];
        while self.tokens.next_if_eq(&",").is_some() {
            items.push(self.function(depth + 1)?);
        }
        (self.tokens.next()? == close).then_some(items)
    }
}
