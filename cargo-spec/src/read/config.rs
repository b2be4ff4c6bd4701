//! TLC's configuration file.

use std::path::Path;

use super::source::read_text;
use crate::tree::{Problems, Span};

const KEYWORDS: &str = "CONSTANT CONSTANTS INIT NEXT SPECIFICATION INVARIANT INVARIANTS PROPERTY \
    PROPERTIES CONSTRAINT CONSTRAINTS ACTION_CONSTRAINT ACTION_CONSTRAINTS SYMMETRY VIEW ALIAS \
    CHECK_DEADLOCK POSTCONDITION POSTCONDITIONS _PERIODIC _RL_REWARD _POSSIBLE";

/// Sets within sets may go this deep.
const MOST_DEPTH: usize = 20;

#[derive(Default)]
pub struct Config {
    pub file: usize,
    pub assignments: Vec<Assignment>,
    pub specification: Option<Name>,
    pub init: Option<Name>,
    pub next: Option<Name>,
    pub invariants: Vec<Name>,
    pub properties: Vec<Name>,
    pub constraints: Vec<Name>,
    pub action_constraints: Vec<Name>,
    pub symmetry: Option<Name>,
    pub view: Option<Name>,
    pub allows_deadlock: bool,
    /// The model values and strings, in the order of the file.
    pub atoms: Vec<String>,
}

/// A word or a symbol of the file. A string keeps its opening quote.
#[derive(Clone)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub struct Assignment {
    pub name: Name,
    /// The module in `name <- [Module] other`.
    pub module: Option<String>,
    pub value: Assigned,
}

pub enum Assigned {
    Value(Literal),
    Operator(Name),
}

pub enum Literal {
    Bool(bool),
    Int(i64),
    String(String),
    ModelValue(String),
    Set(Vec<Literal>),
}

type Fault = (Span, String);

struct Parser {
    /// The tokens that are left, last first.
    tokens: Vec<Name>,
    last: Span,
    config: Config,
}

impl Config {
    pub fn read(path: &Path, problems: &mut Problems) -> Option<Self> {
        let file = problems.add_file(path.display().to_string());
        let last = Span { file, line: 0 };
        let tokens = read_text(path)
            .map_err(|cause| (last, cause))
            .and_then(|text| tokens(&text, file));
        let mut tokens = tokens
            .map_err(|(span, cause)| problems.error(span, cause))
            .ok()?;
        tokens.reverse();
        let mut parser = Parser {
            tokens,
            last,
            config: Self {
                file,
                ..Self::default()
            },
        };
        let known = problems.error_count();
        while let Some(keyword) = parser.tokens.pop() {
            if let Err((span, cause)) = parser.section(&keyword, problems) {
                problems.error(span, cause);
                parser.names();
            }
        }
        (problems.error_count() == known).then_some(parser.config)
    }
}

impl Parser {
    fn section(&mut self, keyword: &Name, problems: &mut Problems) -> Result<(), Fault> {
        self.last = keyword.span;
        let slot: fn(&mut Config) -> &mut Option<Name> = match keyword.text.as_str() {
            "SPECIFICATION" => |it| &mut it.specification,
            "INIT" => |it| &mut it.init,
            "NEXT" => |it| &mut it.next,
            "SYMMETRY" => |it| &mut it.symmetry,
            "VIEW" => |it| &mut it.view,
            _ => return self.list(keyword, problems),
        };
        let name = self.next("a name")?;
        match slot(&mut self.config).replace(name) {
            Some(_) => Err((keyword.span, format!("{} is given twice", keyword.text))),
            None => Ok(()),
        }
    }

    fn list(&mut self, keyword: &Name, problems: &mut Problems) -> Result<(), Fault> {
        let list: fn(&mut Config) -> &mut Vec<Name> = match keyword.text.as_str() {
            "INVARIANT" | "INVARIANTS" => |it| &mut it.invariants,
            "PROPERTY" | "PROPERTIES" => |it| &mut it.properties,
            "CONSTRAINT" | "CONSTRAINTS" => |it| &mut it.constraints,
            "ACTION_CONSTRAINT" | "ACTION_CONSTRAINTS" => |it| &mut it.action_constraints,
            "CONSTANT" | "CONSTANTS" => return self.assignments(),
            "CHECK_DEADLOCK" => {
                let Literal::Bool(checks) = self.literal(0)? else {
                    return Err((self.last, "CHECK_DEADLOCK takes TRUE or FALSE".to_owned()));
                };
                self.config.allows_deadlock = !checks;
                return Ok(());
            }
            "ALIAS" => {
                problems.note(
                    keyword.span,
                    "ALIAS is left out, as it only changes how a trace is shown",
                );
                return self.next("a name").map(drop);
            }
            word if is_keyword(word) => {
                return Err((keyword.span, format!("{word} isn't supported")));
            }
            word => {
                return Err((
                    keyword.span,
                    format!("expected a keyword such as INVARIANT, but found `{word}`"),
                ));
            }
        };
        let names = self.names();
        list(&mut self.config).extend(names);
        Ok(())
    }

    /// Everything up to the next keyword.
    fn names(&mut self) -> Vec<Name> {
        let names = std::iter::from_fn(|| self.tokens.pop_if(|it| !is_keyword(&it.text)));
        names.filter(|it| it.text != ",").collect()
    }

    fn next(&mut self, expected: &str) -> Result<Name, Fault> {
        let token = self.tokens.pop_if(|it| !is_keyword(&it.text));
        let token = token.ok_or_else(|| (self.last, format!("expected {expected}")))?;
        self.last = token.span;
        Ok(token)
    }

    fn skip(&mut self, symbol: &str) -> bool {
        self.tokens.pop_if(|it| it.text == symbol).is_some()
    }

    fn assignments(&mut self) -> Result<(), Fault> {
        while let Ok(name) = self.next("a name") {
            let is_value = self.skip("=");
            if !is_value && !self.skip("<-") {
                return Err((
                    name.span,
                    format!("expected `=` or `<-` after `{}`", name.text),
                ));
            }
            let module = self
                .skip("[")
                .then(|| self.next("a module"))
                .transpose()?
                .map(|it| it.text);
            if module.is_some() && !self.skip("]") {
                return Err((
                    self.last,
                    "expected `]` after a module; a value can't be a record or a function"
                        .to_owned(),
                ));
            }
            let value = match is_value {
                true => Assigned::Value(self.literal(0)?),
                false => Assigned::Operator(self.next("a name")?),
            };
            self.config.assignments.push(Assignment {
                name,
                module,
                value,
            });
            self.skip(",");
        }
        Ok(())
    }

    fn literal(&mut self, depth: usize) -> Result<Literal, Fault> {
        let Name { text, span } = self.next("a value")?;
        if text == "{" && depth < MOST_DEPTH {
            let mut items = Vec::new();
            while !self.skip("}") {
                if !items.is_empty() && !self.skip(",") {
                    return Err((self.last, "expected `,` or `}`".to_owned()));
                }
                items.push(self.literal(depth + 1)?);
            }
            return Ok(Literal::Set(items));
        }
        Ok(match text.strip_prefix('"') {
            Some(string) => {
                self.config.atoms.push(string.to_owned());
                Literal::String(string.to_owned())
            }
            None if text == "TRUE" || text == "FALSE" => Literal::Bool(text == "TRUE"),
            None if text.contains(char::is_alphabetic) => {
                self.config.atoms.push(text.clone());
                Literal::ModelValue(text)
            }
            None => Literal::Int(text.parse().map_err(|_| {
                (
                    span,
                    format!(
                        "expected a number, a string, a model value or a set, but found `{text}`"
                    ),
                )
            })?),
        })
    }
}

fn is_keyword(word: &str) -> bool {
    KEYWORDS.split(' ').any(|it| it == word)
}

fn tokens(text: &str, file: usize) -> Result<Vec<Name>, Fault> {
    let (mut found, mut rest, mut line) = (Vec::new(), text, 1);
    let mut open_comments = Vec::new();
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    while let Some(first) = rest.chars().next() {
        let span = Span { file, line };
        let mut length = first.len_utf8();
        if rest.starts_with("(*") {
            open_comments.push(span);
            length = 2;
        } else if rest.starts_with("*)") && open_comments.pop().is_some() {
            length = 2;
        } else if first.is_whitespace() || !open_comments.is_empty() {
            line += usize::from(first == '\n');
        } else if rest.starts_with("\\*") {
            length = rest.find('\n').unwrap_or(rest.len());
        } else if first == '"' {
            let end = rest[1..]
                .find(['"', '\n', '\\', '\u{fffd}'])
                .filter(|it| rest[1 + it..].starts_with('"'));
            length = 2 + end.ok_or((
                span,
                "a string must be UTF-8, have no `\\` and end on its line".to_owned(),
            ))?;
            found.push(Name {
                text: rest[..length - 1].to_owned(),
                span,
            });
        } else {
            if rest.starts_with("<-") {
                length = 2;
            } else if is_word(first) || first == '-' {
                length = 1 + rest[1..].find(|it| !is_word(it)).unwrap_or(rest.len() - 1);
            }
            found.push(Name {
                text: rest[..length].to_owned(),
                span,
            });
        }
        rest = &rest[length..];
    }
    open_comments.pop().map_or(Ok(found), |span| {
        Err((span, "this comment never ends".to_owned()))
    })
}
