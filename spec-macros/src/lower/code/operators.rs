//! Operators and conditions.

use syn::{BinOp, Expr, ExprBinary, ExprUnary, UnOp};

use super::{Lowerer, rust};
use crate::lower::graph::leaves;
use crate::lower::template::Id;
use crate::lower::tree::{Binary, Node, Quotation};
use crate::tokens::{end, extent, head, start, text};

pub(super) fn is_comparison(operator: BinOp) -> bool {
    use BinOp::{Eq, Ge, Gt, Le, Lt, Ne};
    matches!(operator, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_))
}

/// The text of each operand, unless that already shows its value.
pub(super) fn operand_texts(comparison: &ExprBinary) -> [Option<String>; 2] {
    let is_literal = |operand: &Expr| match operand {
        Expr::Lit(_) => true,
        Expr::Path(path) => path.path.get_ident().is_none_or(|name| name == "None"),
        _ => false,
    };
    [&comparison.left, &comparison.right].map(|it| (!is_literal(it)).then(|| text(it)))
}

impl Lowerer<'_> {
    /// Lowers an expression that should be a `bool`.
    pub fn condition(&mut self, expr: &Expr) -> Id {
        let mistake = match expr {
            Expr::Assign(assignment) => {
                let message = "compare with `==`; `=` assigns";
                self.errors.on(&assignment.eq_token, message)
            }
            Expr::Binary(binary) if matches!(binary.op, BinOp::DivAssign(_)) => {
                self.errors.on(&binary.op, "write `!=` in place of `/=`")
            }
            _ => return self.boolean(expr),
        };
        self.tree.add(mistake.into(), extent(expr))
    }

    fn boolean(&mut self, expr: &Expr) -> Id {
        let value = self.value(expr);
        if !is_atomic(expr) {
            return value;
        }
        let span = self.tree.span(value);
        let condition = self.tree.add(Node::Condition(value), span);
        self.quote(condition, expr);
        condition
    }

    pub(super) fn quote(&mut self, id: Id, expr: &Expr) {
        let operands = match expr {
            Expr::Binary(comparison) => operand_texts(comparison),
            _ => [None, None],
        };
        let text = text(expr);
        self.tree
            .quotations
            .insert(id, Quotation { text, operands });
    }

    pub(super) fn binary(&mut self, binary: &ExprBinary) -> Option<Node> {
        let operands = |left, right| Binary {
            left,
            operator: binary.op,
            right,
            head: head(&binary.left),
        };
        Some(match binary.op {
            operator if is_comparison(operator) => Node::Compare {
                operands: Binary {
                    head: start(&binary.left),
                    ..self.compared(binary)
                },
                last: end(&binary.right),
            },
            BinOp::And(_) | BinOp::Or(_) => rust(Expr::Binary(ExprBinary {
                attrs: binary.attrs.clone(),
                left: Box::new(self.boolean(&binary.left).hole()),
                op: binary.op,
                right: Box::new(self.boolean(&binary.right).hole()),
            })),
            BinOp::Add(_) | BinOp::Sub(_) | BinOp::Mul(_) | BinOp::Shl(_) | BinOp::Shr(_) => {
                Node::Arithmetic(operands(
                    self.value(&binary.left),
                    self.value(&binary.right),
                ))
            }
            BinOp::AddAssign(_)
            | BinOp::SubAssign(_)
            | BinOp::MulAssign(_)
            | BinOp::DivAssign(_)
            | BinOp::RemAssign(_)
            | BinOp::BitXorAssign(_)
            | BinOp::BitAndAssign(_)
            | BinOp::BitOrAssign(_)
            | BinOp::ShlAssign(_)
            | BinOp::ShrAssign(_) => {
                let right = self.value(&binary.right);
                Node::Update(operands(self.target(&binary.left), right))
            }
            _ => return None,
        })
    }

    /// A comparison only looks at its operands, so it copies no variable.
    pub(super) fn compared(&mut self, comparison: &ExprBinary) -> Binary {
        Binary {
            left: self.read(&comparison.left),
            operator: comparison.op,
            right: self.read(&comparison.right),
            head: head(&comparison.left),
        }
    }

    /// A negative literal is left alone, since `-128i8` has no positive counterpart.
    pub(super) fn negation(&mut self, unary: &ExprUnary) -> Option<Node> {
        match unary.op {
            UnOp::Neg(minus) if !matches!(*unary.expr, Expr::Lit(_)) => {
                let operand = self.value(&unary.expr);
                Some(Node::Negate { minus, operand })
            }
            _ => None,
        }
    }
}

/// Whether a condition has two outcomes, and no parts that are branches already.
fn is_atomic(condition: &Expr) -> bool {
    match condition {
        Expr::Paren(inner) => is_atomic(&inner.expr),
        Expr::Group(inner) => is_atomic(&inner.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => is_atomic(&unary.expr),
        Expr::Binary(binary) => {
            !(is_comparison(binary.op) || matches!(binary.op, BinOp::And(_) | BinOp::Or(_)))
        }
        Expr::Lit(_) | Expr::Let(_) | Expr::Verbatim(_) => false,
        other => !leaves(other),
    }
}
