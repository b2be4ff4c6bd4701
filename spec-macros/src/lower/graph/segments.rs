//! Cuts a body into *segments*: label-free code that ends in a jump.
//!
//! A segment begins at each label. The code after a statement with labels in it can be reached
//! from several of them, so it is a segment too, a *join*. No statement is ever copied.

use std::collections::{BTreeSet, VecDeque};

use proc_macro2::Span;
use syn::visit_mut::VisitMut;
use syn::{Block, Expr, Ident, Stmt, parse_quote};

use super::flow::{self, diverges};
use super::loops::LoopJumps;
use crate::ast::{Attributes, Body};
use crate::errors::Errors;
use crate::marker::{self, Exit, Label};
use crate::parse::attributes::{self, Fair};
use crate::patterns;
use crate::resolve::type_name;
use crate::tokens::{place, start};

/// The body of a process or procedure. It is entered at its first segment.
pub struct Routine {
    pub segments: Vec<Segment>,
    pub damaged: bool,
}

#[derive(Default)]
pub struct Segment {
    /// A join has no label.
    pub label: Option<(Label, Attributes)>,
    pub statements: Vec<Stmt>,
    /// Bindings that the source has in scope here, but that were made in an earlier step.
    pub expired: Vec<Ident>,
}

/// A segment that begins at a label.
pub struct LabelledSegment<'a> {
    /// Its index in the routine.
    pub segment: usize,
    pub label: &'a Label,
    pub attributes: &'a Attributes,
}

/// Cuts the body of `owner` into segments. `end` makes the exit for running off its end.
pub fn split(body: &Body, owner: &Ident, end: fn(Span) -> Exit, errors: &Errors) -> Routine {
    let mut statements = VecDeque::from(body.statements.clone());
    if statements.front().and_then(marker::label).is_none() {
        let span = statements.front().map_or(owner.span(), start);
        if !body.damaged {
            errors.at(
                span,
                "a body starts with a label: write `'start:` before its first statement",
            );
        }
        let skip = statements.is_empty().then(|| parse_quote!(skip;));
        statements.push_front(syn::parse_quote_spanned!(span=> __label("missing_first_label");));
        statements.extend(skip);
    }
    let mut splitter = Splitter {
        routine: Routine {
            segments: Vec::new(),
            damaged: body.damaged || flow::is_damaged(&body.statements),
        },
        entered: BTreeSet::new(),
        bindings: Vec::new(),
        errors,
    };
    splitter.block(statements, &end(owner.span()));
    splitter.routine
}

impl Routine {
    pub fn labels(&self) -> impl Iterator<Item = LabelledSegment<'_>> {
        self.segments
            .iter()
            .enumerate()
            .filter_map(|(segment, it)| {
                let (label, attributes) = it.label.as_ref()?;
                Some(LabelledSegment {
                    segment,
                    label,
                    attributes,
                })
            })
    }

    /// The index of the segment that begins at this label.
    pub fn find(&self, name: &str) -> Option<usize> {
        Some(self.labels().find(|it| it.label.name == name)?.segment)
    }

    pub fn callees(&self) -> impl Iterator<Item = Expr> {
        let calls = self
            .segments
            .iter()
            .flat_map(|segment| flow::calls(&segment.statements));
        calls.map(|call| (*call.func).clone())
    }

    /// Reports labels that neither the start nor the `pending` jumps lead to.
    pub fn check_reachable(&self, mut pending: Vec<Exit>, errors: &Errors) {
        let mut reached = BTreeSet::new();
        pending.push(Exit::Join(0));
        while let Some(exit) = pending.pop() {
            let segment = match exit {
                Exit::Join(segment) => segment,
                Exit::Label(label) => match self.find(&label.name) {
                    Some(segment) => segment,
                    // The label that was meant would be reported too.
                    None => return,
                },
                Exit::Done(_) | Exit::Return(_) => continue,
            };
            if reached.insert(segment) {
                pending.extend(flow::exits(&self.segments[segment].statements));
            }
        }
        let first = self
            .labels()
            .find(|it| !reached.contains(&it.segment))
            .map(|it| it.label);
        if let Some(Label { name, span }) = first.filter(|_| !self.damaged) {
            let message = format!("nothing leads to `'{name}`; remove it, or add `goto '{name};`");
            errors.at(*span, message);
        }
    }
}

struct Splitter<'a> {
    routine: Routine,
    /// The joins that some segment jumps to.
    entered: BTreeSet<usize>,
    /// The bindings that the source has in scope.
    bindings: Vec<Ident>,
    errors: &'a Errors,
}

impl Splitter<'_> {
    /// Splits a block, and returns the part of it that runs in the current segment. That part falls
    /// through at its end, while the segments that begin within the block go on to `after`.
    fn block(&mut self, mut rest: VecDeque<Stmt>, after: &Exit) -> Vec<Stmt> {
        let outer = self.bindings.len();
        let mut kept = Vec::new();
        while let Some(mut statement) = rest.pop_front() {
            if let Some((label, attributes)) = marker::label(&statement) {
                let attributes = attributes::sort(attributes.to_vec(), Fair::OrUnfair, self.errors);
                if self.is_usable(&label, rest.front()) {
                    kept.push(Exit::Label(label.clone()).statement());
                    self.labelled(label, attributes, rest, after);
                    break;
                }
                continue;
            }
            let next = flow::splits_step(&statement).then(|| self.exit_to(&rest, after));
            if let (Some(next), Stmt::Expr(expr, _)) = (&next, &mut statement) {
                self.nested(expr, next);
            }
            self.bindings
                .extend(patterns::bound_by_statement(&statement));
            kept.push(statement);
            if let Some(next) = next
                && self.move_to_join(&next, &mut rest, after)
            {
                kept.push(next.statement());
            }
        }
        self.bindings.truncate(outer);
        terminate(&mut kept);
        kept
    }

    fn is_usable(&mut self, label: &Label, next: Option<&Stmt>) -> bool {
        let Label { name, span } = label;
        let variant = |label: &Label| type_name(&[&label.name], label.span);
        let duplicate = self
            .routine
            .labels()
            .map(|it| it.label)
            .find(|other| variant(other) == variant(label));
        // A faulty label is kept where it can be, so that jumps to it bring no further errors.
        let can_keep = duplicate.is_none() && variant(label) != "Done";
        let message = if let Some(duplicate) = duplicate {
            format!(
                "`'{}` is already a label at {}; rename this one",
                duplicate.name,
                place(duplicate.span)
            )
        } else if variant(label) == "Done" {
            "`Done` is where a body ends, so no label can have this name; rename it".to_owned()
        } else if next.is_none() {
            format!("`'{name}` labels nothing; add `skip;` after it")
        } else if next.and_then(marker::label).is_some() {
            format!("two labels in a row; remove one, or add `skip;` after `'{name}:`")
        } else if matches!(next, Some(Stmt::Expr(Expr::ForLoop(each), _)) if marker::with(each).is_none())
        {
            format!(
                "a `for` runs within one step, so it can't be a labelled loop; write \
                 `'{name}: {{ for .. }}` for one step, or `'{name}: while` over a `var` for a step each turn"
            )
        } else {
            return true;
        };
        self.errors.at(*span, message);
        self.routine.damaged = true;
        can_keep
    }

    /// Where to go to run `rest`: straight to the jump that it begins with, or else to a new join.
    fn exit_to(&mut self, rest: &VecDeque<Stmt>, after: &Exit) -> Exit {
        let Some(first) = rest.front() else {
            return after.clone();
        };
        if let Some((label, _)) = marker::label(first) {
            return Exit::Label(label);
        }
        if let Stmt::Expr(expr, _) = first
            && let Some(exit) = Exit::of(expr)
        {
            return exit;
        }
        self.routine.segments.push(Segment::default());
        Exit::Join(self.routine.segments.len() - 1)
    }

    /// If `exit` is the join made for `rest` and has been jumped to, moves `rest` there.
    fn move_to_join(&mut self, exit: &Exit, rest: &mut VecDeque<Stmt>, after: &Exit) -> bool {
        let Exit::Join(join) = *exit else {
            return false;
        };
        let begins_with_jump =
            matches!(rest.front(), Some(Stmt::Expr(expr, _)) if Exit::of(expr).is_some());
        if rest.is_empty() || begins_with_jump || !self.entered.contains(&join) {
            return false;
        }
        self.routine.segments[join].expired = self.bindings.clone();
        let statements = self.block(std::mem::take(rest), after);
        self.finish(join, statements, after);
        true
    }

    fn finish(&mut self, segment: usize, mut statements: Vec<Stmt>, after: &Exit) {
        if !diverges(&statements) {
            self.enter(after);
            statements.push(after.statement());
        }
        self.routine.segments[segment].statements = statements;
    }

    fn enter(&mut self, exit: &Exit) {
        if let Exit::Join(join) = exit {
            self.entered.insert(*join);
        }
    }

    /// Makes the segment that begins at a label.
    fn labelled(
        &mut self,
        label: Label,
        attributes: Attributes,
        mut rest: VecDeque<Stmt>,
        after: &Exit,
    ) {
        let segment = self.routine.segments.len();
        self.routine.segments.push(Segment {
            label: Some((label.clone(), attributes)),
            statements: Vec::new(),
            expired: self.bindings.clone(),
        });
        let mut statements = Vec::new();
        if let Some(Stmt::Expr(Expr::While(_) | Expr::Loop(_) | Expr::Block(_), _)) = rest.front()
            && let Some(Stmt::Expr(expr, _)) = rest.pop_front()
        {
            let next = self.exit_to(&rest, after);
            let mut expr = self.first_turn(expr, label, &next);
            self.nested(&mut expr, &next);
            statements.push(Stmt::Expr(expr, Some(Default::default())));
            if self.move_to_join(&next, &mut rest, after) {
                statements.push(next.statement());
            }
        }
        statements.extend(self.block(rest, after));
        self.finish(segment, statements, after);
    }

    /// A labelled loop or block as what one step runs of it, with its `break`s going to `next`.
    fn first_turn(&mut self, expr: Expr, label: Label, next: &Exit) -> Expr {
        let is_loop = !matches!(expr, Expr::Block(_));
        let mut jumps = LoopJumps {
            label: &label,
            next,
            is_loop,
            innermost: is_loop,
            breaks: false,
        };
        let mut turn = |mut body: Block| {
            jumps.visit_block_mut(&mut body);
            if is_loop {
                terminate(&mut body.stmts);
                body.stmts.push(Exit::Label(label.clone()).statement());
            }
            body
        };
        let block = |block| {
            Expr::Block(syn::ExprBlock {
                attrs: Vec::new(),
                label: None,
                block,
            })
        };
        let expr = match expr {
            Expr::While(syn::ExprWhile {
                attrs,
                while_token,
                cond,
                body,
                ..
            }) => Expr::If(syn::ExprIf {
                attrs: attrs.into_iter().chain([marker::turn()]).collect(),
                if_token: syn::Token![if](crate::tokens::generated(while_token.span)),
                cond,
                then_branch: turn(body),
                else_branch: None,
            }),
            Expr::Loop(forever) => block(turn(forever.body)),
            Expr::Block(once) => block(turn(once.block)),
            other => other,
        };
        if jumps.breaks {
            self.enter(next);
        }
        expr
    }

    /// Splits the blocks within a statement. Labels elsewhere stay, to be reported later.
    fn nested(&mut self, expr: &mut Expr, after: &Exit) {
        let outer = self.bindings.len();
        match expr {
            Expr::Block(block) => self.nested_block(&mut block.block, after),
            Expr::If(branch) => {
                self.bindings
                    .extend(patterns::bound_by_condition(&branch.cond));
                self.nested_block(&mut branch.then_branch, after);
                self.bindings.truncate(outer);
                if let Some((_, otherwise)) = &mut branch.else_branch {
                    self.nested(otherwise, after);
                }
            }
            Expr::Match(choice) => {
                for arm in &mut choice.arms {
                    self.bindings.extend(patterns::bound_by_pattern(&arm.pat));
                    self.nested(&mut arm.body, after);
                    self.bindings.truncate(outer);
                }
            }
            Expr::ForLoop(with) if marker::with(with).is_some() => {
                self.bindings.extend(patterns::bound_by_pattern(&with.pat));
                self.nested_block(&mut with.body, after);
            }
            _ if marker::call(expr).is_some() => self.call(expr, after),
            _ => self.routine.damaged |= flow::splits_step(&Stmt::Expr(expr.clone(), None)),
        }
        self.bindings.truncate(outer);
    }

    fn nested_block(&mut self, block: &mut Block, after: &Exit) {
        block.stmts = self.block(std::mem::take(&mut block.stmts).into(), after);
    }

    fn call(&mut self, expr: &mut Expr, after: &Exit) {
        let Expr::Call(marker) = expr else { return };
        if let Exit::Join(_) = after {
            let message = "`call` ends the step, so put a label on the statement after it";
            *expr = self.errors.on(&marker.func, message).expr();
            self.routine.damaged = true;
        } else {
            marker.args.push(after.expr());
        }
    }
}

/// Ends every expression statement with `;`, since a jump may be put after the last.
fn terminate(statements: &mut [Stmt]) {
    match statements.last_mut() {
        Some(Stmt::Expr(_, semicolon)) => *semicolon = semicolon.or(Some(Default::default())),
        Some(Stmt::Macro(call)) => call.semi_token = call.semi_token.or(Some(Default::default())),
        _ => {}
    }
}
