//! The typed tree that a spec's code is lowered to.
//!
//! Every name in it is resolved, and every construct stands where the language permits it. It says
//! nothing of how generated code holds the variables.

use std::collections::BTreeMap;
use std::ops::{Index, Range};

use proc_macro2::{Group, Span, TokenStream};
use syn::{BinOp, Expr, Ident, Member, Pat, Stmt, Token, token};

use super::template::{Id, Template};
use crate::ast::Quantifier;
use crate::errors::Reported;
use crate::resolve::Var;

/// All the lowered code of one spec.
#[derive(Default)]
pub struct Tree {
    nodes: Vec<Node>,
    spans: Vec<Span>,
    /// The source of each comparison, quantifier and [`Node::Condition`], for reports to quote.
    pub(super) quotations: BTreeMap<Id, Quotation>,
    /// Each arm within a step. An arm's number is its position here.
    pub arms: Vec<Arm>,
    /// The number of the arm that a node is the body of.
    pub(super) arm_numbers: BTreeMap<Id, usize>,
}

/// One way through an `if`, a `match` or an `either`.
#[derive(PartialEq)]
pub struct Arm {
    pub line: u32,
    pub column: usize,
    pub text: String,
}

pub struct Quotation {
    pub text: String,
    /// For a comparison, the text of each operand whose value is worth showing.
    pub operands: [Option<String>; 2],
}

impl Tree {
    pub(super) fn add(&mut self, node: Node, span: Span) -> Id {
        self.nodes.push(node);
        self.spans.push(span);
        Id(self.nodes.len() as u32 - 1)
    }

    /// Every node. A node comes after its parts, and after the values of the bindings that it uses.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// These nodes, and all within them.
    pub fn within(&self, roots: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let mut found = Vec::from_iter(roots);
        let mut next = 0;
        while let Some(id) = found.get(next) {
            found.extend(self[*id].parts());
            next += 1;
        }
        found
    }

    pub fn quotation(&self, id: Id) -> Option<&Quotation> {
        self.quotations.get(&id)
    }

    /// The number of the arm that this node is the body of, if it is one.
    pub fn arm(&self, body: Id) -> Option<usize> {
        self.arm_numbers.get(&body).copied()
    }

    /// Whether the code at `root` uses a binding of this name.
    pub fn uses(&self, root: Id, name: &Ident) -> bool {
        let is_it = |id: &Id| matches!(&self[*id], Node::Local(it) if it.name == *name);
        self.within([root]).iter().any(is_it)
    }

    /// The span of the source that a node was lowered from.
    pub fn span(&self, id: Id) -> Span {
        self.spans[id.index()]
    }
}

impl Index<Id> for Tree {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.index()]
    }
}

pub enum Statement {
    Let(Template<Stmt>),
    /// A nested item. Its parts are function bodies, which don't run here.
    Item(Template<Stmt>),
    Expr {
        value: Id,
        semicolon: Option<Token![;]>,
    },
    /// A jump in labelled code. Lowering adds some after a panic, where they are unreachable.
    Exit(Id),
    /// `await`, with each operand of its top-level `&&`.
    Await(Vec<Conjunct>),
    /// `await false` at the end of a block, where it fits any type.
    AwaitFalse(Span),
    With(With),
    /// A faulty statement, with the patterns that it was meant to bind.
    Invalid {
        mistake: Reported,
        patterns: Vec<TokenStream>,
    },
}

/// An expression, or the statements of a block.
pub enum Node {
    /// Faulty code. The `kept` parts are still emitted, so that an editor can resolve them.
    Invalid {
        mistake: Reported,
        kept: Vec<Id>,
    },
    /// A construct that means what it does in Rust.
    Rust(Template<Expr>),
    /// The statements of a block, without its braces.
    Statements(Vec<Statement>),
    /// Statements in braces that the source doesn't have.
    Scope(Vec<Statement>),
    /// The body of a method or nested `fn`, which counts towards the limit on recursion.
    PlainBody {
        line: u32,
        statements: Id,
    },

    /// One of Rust's own bindings.
    Local(Local),
    /// A name that the spec doesn't declare, but that resembles one of its variables.
    Misspelt {
        name: Ident,
        similar: Ident,
    },
    /// A place that is only looked at, or a call of a method that only reads it.
    Read(Place),
    /// A clone of a [`Node::Read`].
    Copy(Id),
    /// `old!(..)`.
    Old(Id),
    /// `enabled!(..)`. In a step, it is about the state before the step.
    Enabled {
        steps: Steps,
        is_in_step: bool,
    },
    /// `taken!(..)`.
    Taken(Steps),

    /// A place in the state that the enclosing node writes to.
    Target(Place),
    /// Any other place that the enclosing node writes to.
    LocalTarget(Id),
    /// `=`. The parts of `left` are targets.
    Assign {
        left: Template<Expr>,
        eq: Token![=],
        value: Id,
        head: Span,
    },
    /// `+=` and its like.
    Update(Binary),
    /// `&mut` of the template's one part, which is a target.
    BorrowMut(Template<Expr>),
    /// A target that a `ref mut` pattern is matched against.
    MatchMut(Id),
    /// A place whose last projection is a method that may write.
    Mutate {
        place: Place,
        is_result_used: bool,
        head: Span,
    },

    Call(Call),
    /// A `fn` that is named without being called, as in `.filter(is_ready)`.
    Function(FunctionUse),
    Macro(MacroCall),

    /// `==` and its like. `last` is the span of the last token.
    Compare {
        operands: Binary,
        last: Span,
    },
    /// An operator that may overflow.
    Arithmetic(Binary),
    Negate {
        minus: Token![-],
        operand: Id,
    },
    /// A `bool` whose outcome is a branch for audits, since none of its parts is.
    Condition(Id),

    /// An `if` with a `let` in its condition.
    IfLet(Template<Expr>),
    Match(Template<Expr>),
    /// A loop within one step. The loops within an outermost one share its count of turns.
    Loop {
        template: Template<Expr>,
        is_outermost: bool,
    },
    /// What a `for` runs over in a step: copies of the choices, taken before the first turn.
    Snapshot(Choices),
    /// What a `for` runs over in code that only reads.
    Iterate(Id),
    /// `captures` is set for a `move` closure that can see the spec's variables.
    Closure {
        template: Template<Expr>,
        captures: bool,
    },
    Quantified {
        quantifier: Quantifier,
        binders: Vec<Binder>,
        condition: Id,
        /// The source of the arguments, for the panic of a `choose!`.
        text: String,
    },

    Either(Vec<Branch>),
    Jump(Jump),
}

#[derive(Clone)]
pub struct Local {
    pub name: Ident,
    /// Whether it can be assigned again.
    pub is_mut: bool,
    /// Whether the generated binding is a reference to what the user's name means.
    pub is_borrowed: bool,
    pub mutation: Mutation,
}

/// Whether using a binding may change something.
#[derive(Clone, Copy)]
pub enum Mutation {
    Never,
    /// The binding is `mut`, or its type may hide a `&mut`.
    Possible,
    /// The binding may hold a `&mut` if evaluating this node may change something.
    Like(Id),
}

/// A variable, and the way from it to one of its parts.
pub struct Place {
    pub var: Var,
    /// The span of the variable's name.
    pub span: Span,
    pub projections: Vec<Projection>,
}

pub enum Projection {
    Field(Token![.], Member),
    Index(token::Bracket, Id),
    Deref(Token![*]),
    Paren(token::Paren),
    Group(token::Group),
    /// A method call. `syntax` has neither its receiver nor its arguments.
    Method {
        syntax: Box<syn::ExprMethodCall>,
        arguments: Vec<Id>,
    },
}

/// The steps that `enabled!` or `taken!` names.
pub enum Steps {
    Kinds {
        kinds: Range<usize>,
        instance: Option<Instance>,
    },
    /// The step with this variant of `Step`, and these fields.
    One {
        kind: usize,
        variant: Ident,
        fields: Vec<(Ident, Id)>,
    },
}

impl Steps {
    pub fn kinds(&self) -> Range<usize> {
        match self {
            Self::Kinds { kinds, .. } => kinds.clone(),
            Self::One { kind, .. } => *kind..kind + 1,
        }
    }
}

/// `process[id]`.
pub struct Instance {
    pub process: usize,
    pub id: Id,
}

pub struct Binary {
    pub left: Id,
    pub operator: BinOp,
    pub right: Id,
    /// A span near the start of the left operand.
    pub head: Span,
}

pub struct Call {
    /// The call as it was written, without its arguments.
    pub syntax: Box<syn::ExprCall>,
    pub callee: Callee,
    pub arguments: Vec<Id>,
}

pub enum Callee {
    /// A function or constructor from outside the spec.
    Rust,
    /// A closure in a binding.
    Local(Id),
    Spec(FunctionUse),
    /// An action's copy, unless a function from outside the spec has that name.
    Action(FunctionUse),
    /// A function from outside the spec. If there is none, an action is misused as this says.
    RustOr(String),
}

impl Node {
    /// The `fn`, macro or action that this node calls or names.
    pub fn function_use(&self) -> Option<&FunctionUse> {
        match self {
            Self::Function(used)
            | Self::Call(Call {
                callee: Callee::Spec(used) | Callee::Action(used),
                ..
            }) => Some(used),
            _ => None,
        }
    }
}

/// A mention of one of the spec's `fn`s or `macro`s.
pub struct FunctionUse {
    pub function: usize,
    pub name: Ident,
}

/// A call of a Rust macro.
pub struct MacroCall {
    /// The call as it was written, without its arguments.
    pub syntax: Box<syn::ExprMacro>,
    pub arguments: Vec<Piece>,
    /// The variables that its strings may name, which are bound before the call.
    pub captures: Vec<Capture>,
    /// Whether its arguments aren't expressions, so that it may do anything.
    pub is_opaque: bool,
}

impl MacroCall {
    /// Whether it is `seq!` or one of its like, which only take the values of their arguments.
    pub fn builds_collection(&self) -> bool {
        COLLECTIONS.iter().any(|name| self.is_named(name))
    }

    pub fn is_named(&self, name: &str) -> bool {
        let last = self.syntax.mac.path.segments.last();
        last.is_some_and(|last| last.ident == name)
    }
}

/// The macros that build a collection.
pub(super) const COLLECTIONS: [&str; 5] = ["vec", "seq", "set", "bag", "map"];

/// A part of a macro's arguments.
pub enum Piece {
    Tokens(TokenStream),
    Node(Id),
    /// These pieces, within the delimiters of that group.
    Group(Group, Vec<Piece>),
}

pub struct Capture {
    pub name: Ident,
    pub value: Id,
}

/// What a report says of a condition or choice.
pub struct Site {
    pub text: String,
    /// The pattern that a choice binds. It is empty for a condition.
    pub pattern: String,
    pub span: Span,
}

/// One condition of an `await`.
pub struct Conjunct {
    pub site: Site,
    pub test: Test,
}

pub enum Test {
    Let {
        pattern: Box<Pat>,
        value: Id,
    },
    /// A comparison, with the text of each operand whose value is worth showing.
    Compare {
        operands: Binary,
        texts: [Option<String>; 2],
    },
    Condition(Id),
    /// Whether a called action's argument is among its choices.
    Offered {
        argument: Ident,
        choices: Choices,
    },
}

/// An expression that is used as choices.
#[derive(Clone, Copy)]
pub struct Choices {
    pub value: Id,
    /// Whether it names a place, which must be borrowed so that a collection isn't moved.
    pub is_place: bool,
}

/// Choices of which a path or a step takes one.
pub struct Choice {
    pub site: Site,
    pub choices: Choices,
}

pub struct With {
    pub pattern: Box<Pat>,
    pub choice: Choice,
}

/// `PATTERN in choices`, in a quantifier.
pub struct Binder {
    pub pattern: Pat,
    pub choices: Choices,
}

/// A branch of an `either`.
pub struct Branch {
    pub line: u32,
    pub body: Id,
}

/// What leaves a segment or a macro. A label is given as its variant of the process's `Pc`.
pub enum Jump {
    /// Returns from a macro or an action.
    Leave(Option<Id>),
    /// Goes on with another segment, in the same step.
    Join(usize),
    /// Ends the step at a label of the process's body, or at `Done`.
    Goto {
        label: Ident,
        clears_stack: bool,
    },
    /// Ends the step at a label of the running procedure.
    GotoInProcedure(Ident),
    Return,
    Call(ProcedureCall),
    /// A jump in a procedure that no process calls, which is checked but never run.
    Unreachable,
}

pub struct ProcedureCall {
    pub procedure: usize,
    /// The span of the procedure's name in the call.
    pub name: Span,
    pub arguments: Vec<Id>,
    pub entry: Ident,
    /// The label to come back to. A tail call has none.
    pub back: Option<Ident>,
    /// This is false within a procedure that no process calls.
    pub is_run: bool,
}
