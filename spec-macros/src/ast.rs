//! A parsed spec. Step code is syn's tree, with our own statements in it as [`crate::marker`]s.

use syn::punctuated::Punctuated;
use syn::{Attribute, Block, Expr, Ident, Item, LitInt, Signature, Stmt, Type, Visibility};

pub struct Spec {
    /// The attributes that apply to the Rust module.
    pub attributes: Vec<Attribute>,
    pub fairness: Option<Fairness>,
    pub visibility: Visibility,
    pub name: Ident,
    /// The module's braces, and all that is between them.
    pub body: proc_macro2::Span,
    /// A digest of the tokens, which tells a checkpoint whether the spec has changed.
    pub digest: u64,
    /// Types, `use`s and `impl`s.
    pub rust_items: Vec<Item>,
    pub ids: Vec<Symmetric>,
    /// The parameters come first, and then the derived constants.
    pub constants: Vec<Constant>,
    pub assumptions: Vec<Expr>,
    pub globals: Vec<Variable>,
    pub processes: Vec<Process>,
    /// This list and the next two also hold the items that are declared within processes.
    pub functions: Vec<Function>,
    pub procedures: Vec<Procedure>,
    pub actions: Vec<Action>,
    pub properties: Vec<Property>,
    pub initially: Vec<Named>,
    pub watches: Vec<Named>,
}

impl Spec {
    /// Whether a process has an instance for each of some ids.
    pub fn has_instances(&self, process: usize) -> bool {
        self.processes[process].id.is_some()
    }
}

/// `symmetric!(pub Name);`.
pub struct Symmetric {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    pub name: Ident,
}

#[derive(Clone, Default)]
pub struct Attributes {
    pub docs: Vec<Attribute>,
    pub lints: Vec<Attribute>,
    pub fairness: Option<Fairness>,
    /// The arguments in `#[fair(each(..))]`.
    pub each: Vec<Ident>,
    /// Where `#[durable]` stands, if it does.
    pub durable: Option<proc_macro2::Span>,
    /// See [`bases_of`].
    pub bases: Vec<usize>,
}

/// For an inherited item, the position of each `extends` that it came through.
pub fn bases_of(attributes: &[Attribute]) -> Vec<usize> {
    let marks = attributes.iter().filter(|it| is_inherited_mark(it));
    let list = Punctuated::<LitInt, syn::Token![,]>::parse_terminated;
    let numbers = marks.flat_map(|mark| mark.parse_args_with(list)).flatten();
    numbers.flat_map(|number| number.base10_parse()).collect()
}

pub fn is_inherited_mark(attribute: &Attribute) -> bool {
    attribute.path().is_ident("__inherited")
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fairness {
    Unfair,
    Weak,
    Strong,
}

pub struct Constant {
    pub attributes: Attributes,
    pub name: Ident,
    pub ty: Type,
    pub value: Expr,
    /// Whether it is declared with `let`.
    pub derived: bool,
}

pub struct Variable {
    pub attributes: Attributes,
    pub name: Ident,
    pub ty: Type,
    pub initial: Initial,
}

pub enum Initial {
    Value(Expr),
    Choices(Expr),
}

/// `name: Type in choices`.
pub struct Parameter {
    pub name: Ident,
    pub ty: Type,
    pub choices: Expr,
    /// Whether it is written `in sample(choices)`.
    pub sampled: bool,
}

pub struct Process {
    pub attributes: Attributes,
    pub name: Ident,
    pub id: Option<Parameter>,
    pub variables: Vec<Variable>,
    pub body: Option<Body>,
}

/// Labelled code.
pub struct Body {
    pub statements: Vec<Stmt>,
    /// Whether some of it didn't parse, so that labels and jumps may be missing.
    pub damaged: bool,
}

/// A `fn` or a `macro`.
pub struct Function {
    /// The action that this is a copy of, so that a step can call it as it would a macro.
    pub action: Option<usize>,
    pub attributes: Vec<Attribute>,
    pub process: Option<usize>,
    pub is_macro: bool,
    pub is_public: bool,
    pub signature: Signature,
    pub block: Block,
}

pub struct Procedure {
    pub attributes: Attributes,
    pub process: Option<usize>,
    pub name: Ident,
    pub parameters: Vec<(Ident, Type)>,
    pub variables: Vec<Variable>,
    pub body: Body,
}

impl Procedure {
    /// Its parameters, then its variables.
    pub fn frame(&self) -> impl Iterator<Item = (&Ident, &Type)> {
        let variables = self
            .variables
            .iter()
            .map(|variable| (&variable.name, &variable.ty));
        self.parameters
            .iter()
            .map(|(name, ty)| (name, ty))
            .chain(variables)
    }
}

pub struct Action {
    pub attributes: Attributes,
    pub process: Option<usize>,
    pub name: Ident,
    pub parameters: Vec<Parameter>,
    pub statements: Vec<Stmt>,
}

pub struct Property {
    pub attributes: Attributes,
    pub kind: PropertyKind,
    pub name: Ident,
    pub parameters: Vec<Parameter>,
    pub condition: Expr,
}

/// `initially name: value;` or `watch name: value;`.
pub struct Named {
    pub attributes: Attributes,
    pub name: Ident,
    pub value: Expr,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PropertyKind {
    Invariant,
    Reachable,
    Transition,
    Temporal,
    Constraint,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quantifier {
    All,
    Any,
    /// `choose!`.
    First,
}

/// A temporal operator.
#[derive(Clone, Copy)]
pub enum Temporal {
    Always,
    Eventually,
    LeadsTo,
}

impl Temporal {
    pub fn name(self) -> &'static str {
        match self {
            Self::Always => "always",
            Self::Eventually => "eventually",
            Self::LeadsTo => "leads_to",
        }
    }

    pub fn named(name: &Ident) -> Option<Self> {
        let all = [Self::Always, Self::Eventually, Self::LeadsTo];
        all.into_iter().find(|operator| name == operator.name())
    }
}

/// The word and the choices of `sample(choices)`.
pub fn sample(choices: &Expr) -> Option<(&Expr, &Expr)> {
    let call = crate::marker::named_call(choices, "sample").filter(|call| call.args.len() == 1)?;
    Some((&call.func, &call.args[0]))
}
