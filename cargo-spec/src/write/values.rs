//! Expressions: where each kind is written, and those of numbers, `IF` and `LET`.

use super::Writer;
use super::code::{Code, Form, Level, block, head};
use super::format::note;
use super::scope::Scope;
use crate::rewrite::as_call;
use crate::tree::{Atom, Expr, Op, Span};
use crate::types::{Layout, Type};

impl Writer<'_> {
    pub(super) fn type_of(&mut self, expr: &Expr, scope: &Scope) -> Type {
        self.types.of(self.model, expr, &scope.types)
    }

    pub(super) fn layout(&mut self, values: &Type) -> Layout {
        self.types.layout(self.model, values)
    }

    pub(super) fn layout_of(&mut self, expr: &Expr, scope: &Scope) -> Layout {
        let values = self.type_of(expr, scope);
        self.layout(&values)
    }

    /// The expression in the layout of its own type.
    pub(super) fn natural(&mut self, expr: &Expr, scope: &Scope) -> Code {
        let layout = self.layout_of(expr, scope);
        self.value(expr, &layout, scope)
    }

    pub(super) fn owned_value(&mut self, expr: &Expr, want: &Layout, scope: &Scope) -> String {
        let code = self.value(expr, want, scope);
        self.owned(&code).text
    }

    pub(super) fn int(&mut self, expr: &Expr, scope: &Scope) -> Code {
        self.value(expr, &Layout::Int, scope).operand()
    }

    pub(super) fn value(&mut self, expr: &Expr, want: &Layout, scope: &Scope) -> Code {
        let code = self.as_it_comes(expr, want, scope);
        self.convert(code, want, expr.span)
    }

    /// The expression in the layout that is wanted if it can be built in that, and else in another.
    fn as_it_comes(&mut self, expr: &Expr, want: &Layout, scope: &Scope) -> Code {
        let (span, args) = (expr.span, expr.args.as_slice());
        match &expr.op {
            _ if self.model.is_exhausted_by(20) => Code::simple("", want),
            Op::Invalid => Code::simple("", want),
            Op::Unsupported(cause) => self.refuse(span, cause, want),
            Op::Fail(cause) => self.undefined(want, span, cause),
            Op::Bool(value) => Code::test(value.to_string()),
            Op::Int(value) if i32::try_from(*value).is_err() => {
                Code::value(format!("{value}_i64"), &Layout::Int, Level::Prefix)
            }
            Op::Int(value) => Code::value(
                value.to_string(),
                &Layout::Int,
                if *value < 0 {
                    Level::Prefix
                } else {
                    Level::Postfix
                },
            ),
            Op::Atom(atom) => self.atom(*atom, want, span),
            Op::Local(local) => scope
                .codes
                .get(local)
                .cloned()
                .unwrap_or_else(|| self.refuse(span, "this name has no value here", want)),
            Op::Prime if self.model.effects(&args[0]).is_of_one_state() => {
                self.as_it_comes(&args[0], want, &scope.current())
            }
            Op::Variable(_) | Op::Apply | Op::Call(_) if self.is_old(expr, scope) => {
                let code = self.as_it_comes(expr, want, &scope.current());
                Code::simple(format!("old!({})", self.owned(&code).text), &code.layout)
            }
            Op::Variable(variable) => self.variable(*variable, span, scope),
            Op::Constant(constant) => self.constant(*constant),
            Op::Call(operator) => self.call(expr, *operator, want, scope),
            Op::Except(_) => self.except(expr, scope),
            Op::Let(_) | Op::Assert(_) => match self.lines(expr, want, scope) {
                (lines, last) if lines.is_empty() => last,
                (lines, last) => Code::value(
                    block(&[lines, vec![self.owned(&last).text]].concat()),
                    want,
                    Level::Block,
                ),
            },
            Op::If => self.conditional(expr, want, scope),
            Op::Add
            | Op::Subtract
            | Op::Multiply
            | Op::Divide
            | Op::Modulo
            | Op::Power
            | Op::Negate => self.arithmetic(expr, scope),
            Op::And
            | Op::Or
            | Op::Not
            | Op::Implies
            | Op::Equal
            | Op::Less
            | Op::AtMost
            | Op::Greater
            | Op::AtLeast => self.logic(expr, scope),
            Op::Forall(_) | Op::Exists(_) | Op::Unchanged | Op::Square | Op::Angle => {
                self.logic(expr, scope)
            }
            Op::In | Op::Subset | Op::Is(_) | Op::IsFinite => self.membership(expr, scope),
            Op::Choose(_) | Op::Cardinality => self.of_set(expr, scope),
            Op::Set
            | Op::Range
            | Op::Union
            | Op::Intersection
            | Op::Difference
            | Op::Flatten
            | Op::Subsets
            | Op::Functions => self.set(expr, want, scope),
            Op::Filter(_)
            | Op::Image(_)
            | Op::Records(_)
            | Op::Product
            | Op::Domain
            | Op::Values
            | Op::Permutations => self.set(expr, want, scope),
            Op::Apply => match as_call(self.model, expr) {
                Some(call) => self.value(&call, want, scope),
                None => self.application(expr, scope),
            },
            Op::Record(fields) => self.record(expr, fields, want, scope),
            Op::Function(_) | Op::Pair | Op::Merge => self.function(expr, want, scope),
            Op::Tuple
            | Op::Len
            | Op::Append
            | Op::Head
            | Op::Tail
            | Op::SubSeq
            | Op::Concat
            | Op::Select(_) => self.sequence(expr, want, scope),
            Op::Naturals | Op::Integers | Op::Strings | Op::Sequences => {
                let name = match expr.op {
                    Op::Naturals => "Nat",
                    Op::Integers => "Int",
                    Op::Strings => "STRING",
                    _ => "Seq(..)",
                };
                self.refuse(span, &format!("`{name}` is infinite, and its elements are needed; override it with a finite set"), want)
            }
            Op::Prime => self.refuse(span, "this is primed twice", want),
            Op::Compose => self.refuse(
                span,
                "`\\cdot` can only be a whole step of the next-state action",
                want,
            ),
            _ => self.refuse(span, "a temporal formula can't be used as a value", want),
        }
    }

    pub(super) fn refuse(&mut self, span: Span, cause: &str, layout: &Layout) -> Code {
        self.model.problems.error(span, cause);
        Code::simple("refused", layout)
    }

    fn is_old(&self, expr: &Expr, scope: &Scope) -> bool {
        let effects = self.model.effects(expr);
        scope.is_transition && effects.is_of_one_state() && !effects.reads.is_empty()
    }

    pub(super) fn atom(&mut self, atom: Atom, want: &Layout, span: Span) -> Code {
        let group = Layout::Atoms(self.types.group_of(atom));
        if !want.members().contains(&group) {
            return self.undefined(
                want,
                span,
                &format!("`{}` is out of place", self.model[atom].text),
            );
        }
        let is_implied =
            matches!(want, Layout::Sum(_)) && !self.member_pattern(want, &group, "").ends_with(')');
        let text = if is_implied {
            String::new()
        } else {
            self.atom_path(atom)
        };
        self.convert(Code::simple(text, &group), want, span)
    }

    fn conditional(&mut self, expr: &Expr, want: &Layout, scope: &Scope) -> Code {
        let test = self.condition(&expr.args[0], scope);
        match test.text.as_str() {
            "true" => return self.value(&expr.args[1], want, scope),
            "false" => return self.value(&expr.args[2], want, scope),
            _ => {}
        }
        let [then, otherwise] = [(1, true), (2, false)].map(|(index, holds)| {
            let mut scope = scope.clone();
            self.learn(&expr.args[0], Some(holds), &mut scope);
            self.body(&expr.args[index], want, &scope)
        });
        let is_chain = expr.args[2].op == Op::If && otherwise.starts_with("if ");
        let otherwise = if is_chain {
            otherwise
        } else {
            format!("{{{otherwise}}}")
        };
        Code::value(
            format!("if {} {{{then}}} else {otherwise}", head(&test.text)),
            want,
            Level::Block,
        )
    }

    /// What stands between the braces of a block that has this value.
    pub(super) fn body(&mut self, expr: &Expr, want: &Layout, scope: &Scope) -> String {
        let (mut lines, last) = self.lines(expr, want, scope);
        lines.push(self.owned(&last).text);
        note(
            expr.comment
                .as_deref()
                .filter(|_| !matches!(expr.op, Op::And | Op::Or)),
        ) + &lines.join("\n")
    }

    /// The statements that an expression begins with, and the value that follows them.
    fn lines(&mut self, expr: &Expr, want: &Layout, scope: &Scope) -> (Vec<String>, Code) {
        let (mut lines, mut expr, mut scope) = (Vec::new(), expr.clone(), scope.clone());
        loop {
            match &expr.op {
                Op::Let(name) if self.is_best_lazy(&expr, *name, &scope) => {
                    let values = self.type_of(&expr.args[0], &scope);
                    let layout = self.layout(&values);
                    let cell = self.lazy_cell(&expr.args[0], &layout, &scope);
                    let (text, inner) = self.bind_lazily(*name, values, &layout, "*", &scope);
                    lines.push(format!(
                        "{}let {text} = {cell};",
                        note(expr.args[0].comment.as_deref())
                    ));
                    (expr, scope) = (expr.args[1].clone(), inner);
                }
                Op::Except(_) if self.applicable(&expr, &expr.args[1], &scope) == *want => {
                    let (own, last) = self.updated_copy(&expr, want, &scope);
                    return ([lines, own].concat(), last);
                }
                Op::Let(_) => expr = self.binding(&expr, false, &mut scope, &mut lines),
                Op::Assert(message) => {
                    lines.extend(self.assertion(&expr.args[0], message, &scope));
                    expr = expr.args[1].clone();
                }
                _ => return (lines, self.value(&expr, want, &scope)),
            }
        }
    }

    pub(super) fn assertion(
        &mut self,
        condition: &Expr,
        message: &str,
        scope: &Scope,
    ) -> Option<String> {
        let test = self.condition(condition, scope).text;
        (test != "true").then(|| match message.replace('{', "{{").replace('}', "}}") {
            message if message.is_empty() => format!("assert!({test});"),
            message => format!("assert!({test}, {message:?});"),
        })
    }

    /// Adds the `let` for a `LET` unless it must come later, and returns the code that is left.
    pub(super) fn binding(
        &mut self,
        expr: &Expr,
        acts: bool,
        scope: &mut Scope,
        lines: &mut Vec<String>,
    ) -> Expr {
        let (local, value, body) = (expr.op.binders()[0], &expr.args[0], &expr.args[1]);
        if !body.mentions(local) {
            return body.clone();
        } else if matches!(value.op, Op::Local(_) | Op::Bool(_)) {
            return self
                .model
                .without_let(expr)
                .recommented(body.comment.clone());
        } else if !self.model.needs(body, local, acts) && !self.is_total(value, scope) {
            return self.model.sunk(local, value, body, acts);
        }
        let values = self.type_of(value, scope);
        let layout = self.layout(&values);
        let text = self.owned_value(value, &layout, scope);
        let is_evident = layout == Layout::Bool
            || matches!(
                value.op,
                Op::Call(_) | Op::Apply | Op::Variable(_) | Op::Prime | Op::Head | Op::Record(_)
            );
        let annotation = if is_evident {
            String::new()
        } else {
            format!(": {}", self.type_name(&layout))
        };
        self.learn(value, None, scope);
        let (name, inner) = self.bind(local, values, &layout, Form::Place, scope);
        *scope = inner;
        lines.push(format!(
            "{}let {name}{annotation} = {text};",
            note(value.comment.as_deref())
        ));
        body.clone()
    }

    fn arithmetic(&mut self, expr: &Expr, scope: &Scope) -> Code {
        let operands = Vec::from_iter(expr.args.iter().map(|it| self.int(it, scope)));
        let is_positive = matches!(expr.args.last().map(|it| &it.op), Some(Op::Int(1..)));
        let function = match expr.op {
            Op::Negate => {
                return Code::value(
                    format!("-{}", operands[0].receiver()),
                    &Layout::Int,
                    Level::Prefix,
                );
            }
            Op::Add => return operands[0].binary("+", &operands[1], Level::Add, &Layout::Int),
            Op::Subtract => return operands[0].binary("-", &operands[1], Level::Add, &Layout::Int),
            Op::Multiply => {
                return operands[0].binary("*", &operands[1], Level::Multiply, &Layout::Int);
            }
            Op::Divide if is_positive => "i64::div_euclid",
            Op::Modulo if is_positive => "i64::rem_euclid",
            Op::Divide => self.helper("divide"),
            Op::Modulo => self.helper("modulo"),
            _ => self.helper("power"),
        };
        Code::simple(
            format!("{function}({}, {})", operands[0].text, operands[1].text),
            &Layout::Int,
        )
    }
}
