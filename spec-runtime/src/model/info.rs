//! What the macro tells the runtime about a spec, as static data.

use crate::text::{Plain, SpecLine};
use crate::value::reflect::Type;

/// A spec's names and source positions.
#[derive(Debug)]
pub struct SpecInfo {
    /// The module's name.
    pub name: &'static str,
    /// The module's doc comment.
    pub doc: &'static str,
    /// The source file. A line below is in it, unless the line's top byte is that of a spec in
    /// `extended`.
    pub file: &'static str,
    /// The module's text from brace to brace. It is empty if the compiler couldn't give it.
    pub source: &'static str,
    /// The line that `source` begins on.
    pub source_line: u32,
    /// A digest of the source, without its comments and layout.
    pub digest: u64,
    /// The parameters, in the order of their declaration.
    pub constants: &'static [ConstantInfo],
    /// The global variables, then the processes: the fields of `State`.
    pub parts: &'static [&'static str],
    /// How many of `parts` are global variables.
    pub globals: usize,
    /// The global variables, and then each process, followed by its own variables.
    pub variables: &'static [VariableInfo],
    /// Every label and action. A step's *kind* is its index here. The steps of one process are
    /// adjacent.
    pub steps: &'static [StepInfo],
    /// The line and text of each arm of an `if`, a `match` or an `either` within a step.
    pub arms: &'static [(u32, &'static str)],
    /// Every named condition on states, steps or behaviours.
    pub properties: &'static [PropertyInfo],
    /// Every fairness condition.
    pub fairness: &'static [FairnessInfo],
    /// Whether some fairness condition or `taken!` tells steps of one kind and instance apart.
    pub names_steps: bool,
    /// The name and line of each `initially`.
    pub initially: &'static [(&'static str, u32)],
    /// The name of each watch.
    pub watches: &'static [&'static str],
    /// The specs that it extends, directly or not.
    pub extended: &'static [SourceInfo],
}

/// A global variable, a whole process, or a process's variable, `pc` or call stack.
#[derive(Debug)]
pub struct VariableInfo {
    /// The global variable or process, as an index into [`SpecInfo::parts`].
    pub part: usize,
    /// Whether it lies within a process.
    pub is_member: bool,
    /// Its bit in the masks of [`Model::changed`](crate::Model::changed).
    pub mask: u64,
}

/// Where a spec was written.
#[derive(Clone, Copy, Debug)]
pub struct SourceInfo {
    /// The module's name.
    pub name: &'static str,
    /// The source file.
    pub file: &'static str,
    /// The module's text from brace to brace. It is empty if the compiler couldn't give it.
    pub text: &'static str,
    /// The line that `text` begins on.
    pub line: u32,
}

/// A fairness condition over some steps.
#[derive(Debug)]
pub struct FairnessInfo {
    /// The condition holds once for each instance of this process. Without one, it holds once.
    pub part: Option<usize>,
    /// The label, action or procedure that it is over. It is empty for a whole process or spec.
    pub name: &'static str,
    /// Whether being enabled again and again is enough to oblige a step.
    pub strong: bool,
    /// The steps that it is over.
    pub kinds: &'static [usize],
    /// It holds apart for each combination of values that the arguments of these names take.
    pub each: &'static [&'static str],
}

/// A `const`.
#[derive(Debug)]
pub struct ConstantInfo {
    /// Its name.
    pub name: &'static str,
    /// Its type, as written.
    pub type_name: &'static str,
    /// Its doc comment.
    pub doc: &'static str,
}

/// A label or action.
#[derive(Debug)]
pub struct StepInfo {
    /// The process that takes it, as an index into [`SpecInfo::parts`].
    pub part: Option<usize>,
    /// The label, without its apostrophe, or the action's name.
    pub name: &'static str,
    /// Where it is declared.
    pub line: u32,
    /// Whether it is a fair label of an unfair process, so that its attribute has no effect.
    pub has_idle_fairness: bool,
    /// Whether it has a `Lapse` as an argument.
    pub passes_time: bool,
    /// Whether it is an action whose first argument has the same choices in every state.
    pub has_constant_choices: bool,
}

impl StepInfo {
    /// The step's name after its process's, such as `thread.read`.
    pub(crate) fn full_name(&self, spec: &SpecInfo) -> String {
        match self.part {
            Some(part) => format!("{}.{}", spec.parts[part], self.name),
            None => self.name.to_owned(),
        }
    }
}

/// The variant of `Step` for a label or action.
#[derive(Debug)]
pub struct Signature {
    /// The variant's name.
    pub variant: &'static str,
    /// Whether the first parameter is the id of a process instance.
    pub has_id: bool,
    /// The variant's fields.
    pub parameters: &'static [Parameter],
}

/// A process's id, or an action's argument.
#[derive(Debug)]
pub struct Parameter {
    /// Its name.
    pub name: &'static str,
    /// Its type.
    pub ty: Type,
    /// Whether its choices are only a `sample` of the values that it may have.
    pub is_sampled: bool,
}

/// A named condition.
#[derive(Debug)]
pub struct PropertyInfo {
    /// Its name.
    pub name: &'static str,
    /// What it asks.
    pub kind: PropertyKind,
    /// Whether it is a `forall!` whose conjuncts a tracer can ask for one at a time.
    pub has_conjuncts: bool,
    /// Where it is declared.
    pub line: u32,
}

/// What a named condition asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PropertyKind {
    /// Holds in every reachable state.
    Invariant,
    /// Holds in some reachable state.
    Reachable,
    /// Holds across every step that changes the state.
    Transition,
    /// Holds of every fair behaviour.
    Temporal,
    /// Bounds the states that model checking explores.
    Constraint,
    /// Bounds the steps that model checking explores.
    StepConstraint,
}

impl PropertyKind {
    /// Whether a check gives it a verdict. A constraint only bounds the search.
    pub(crate) fn is_checkable(self) -> bool {
        !matches!(self, Self::Constraint | Self::StepConstraint)
    }
}

/// A piece of a spec's source: a condition or a choice.
#[derive(Debug, PartialEq, Eq)]
pub struct Site {
    /// Its line.
    pub line: u32,
    /// Its text.
    pub text: &'static str,
    /// The pattern that a choice binds. It is empty for a condition.
    pub pattern: &'static str,
    /// The variables and processes that it reads, directly or through a `fn`. The running
    /// process's own variables are given by their bare names.
    pub reads: &'static [&'static str],
}

impl SpecInfo {
    /// The spec's own source, and then that of each spec that it extends.
    pub(crate) fn sources(&self) -> impl Iterator<Item = SourceInfo> {
        let own = SourceInfo {
            name: self.name,
            file: self.file,
            text: self.source,
            line: self.source_line,
        };
        [own].into_iter().chain(self.extended.iter().copied())
    }

    pub(crate) fn file_of(&self, line: u32) -> &'static str {
        let is_it = |source: &SourceInfo| SpecLine(source.line).file() == SpecLine(line).file();
        self.sources().find(is_it).map_or(self.file, |it| it.file)
    }

    /// A line as `file:12`.
    pub(crate) fn place(&self, line: u32) -> String {
        format!("{}:{}", Plain(self.file_of(line)), SpecLine(line).number())
    }

    /// A line as `line 12`, or with its file if that isn't the spec's own.
    pub(crate) fn line(&self, line: u32) -> String {
        match SpecLine(line).file() {
            0 => format!("line {line}"),
            _ => self.place(line),
        }
    }

    pub(crate) const fn has_temporal(&self) -> bool {
        let mut rest = self.properties;
        while let [property, later @ ..] = rest {
            if matches!(property.kind, PropertyKind::Temporal) {
                return true;
            }
            rest = later;
        }
        false
    }
}
