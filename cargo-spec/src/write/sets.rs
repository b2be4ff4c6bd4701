//! Sets, as values and as choices.

use super::Writer;
use super::code::{Code, Form, Level};
use super::scope::Scope;
use crate::tree::{Expr, Op};
use crate::types::Layout;

/// A set's elements, to be gone through.
pub(super) struct Choices {
    /// What follows `in`.
    pub text: String,
    /// An iterator that owns its items, to be followed by a method.
    pub items: String,
    pub layout: Layout,
    /// Whether each element comes once, and in order.
    is_ascending: bool,
    pub is_range: bool,
}

impl Choices {
    fn of_items(items: String, layout: &Layout, is_ascending: bool) -> Self {
        Self {
            text: items.clone(),
            items,
            layout: layout.clone(),
            is_ascending,
            is_range: false,
        }
    }

    fn range(low: &Code, dots: &str, high: &Code) -> Self {
        // Rust would take a range of two plain numbers for one of `i32`.
        let is_plain = |it: &Code| !it.text.contains(char::is_alphabetic);
        let suffix = if is_plain(low) && is_plain(high) && low.level >= Level::Prefix {
            "_i64"
        } else {
            ""
        };
        let text = format!(
            "{}{suffix}{dots}{}",
            low.at(Level::Cast),
            high.at(Level::Add)
        );
        Self {
            items: format!("({text})"),
            text,
            layout: Layout::Int,
            is_ascending: true,
            is_range: true,
        }
    }
}

impl Writer<'_> {
    /// The set as a value, and the layout of its elements.
    pub(super) fn built_set(&mut self, set: &Expr, scope: &Scope) -> (Code, Layout) {
        let element = self.type_of(set, scope).element();
        let element = self.layout(&element);
        (
            self.value(set, &Layout::Set(element.clone().into()), scope),
            element,
        )
    }

    fn copies(&mut self, references: &str, layout: &Layout) -> String {
        format!(
            "{references}.{}()",
            if self.is_copy(layout) {
                "copied"
            } else {
                "cloned"
            }
        )
    }

    fn stored(&mut self, set: &Code, layout: &Layout) -> Choices {
        let (text, items) = match set.form {
            Form::Value => (set.at(Level::Or), format!("{}.into_iter()", set.receiver())),
            Form::Variable => (
                set.text.clone(),
                self.copies(&set.method("iter()", layout).text, layout),
            ),
            _ => (
                set.borrowed(),
                self.copies(&set.method("iter()", layout).text, layout),
            ),
        };
        Choices {
            text,
            items,
            layout: layout.clone(),
            is_ascending: true,
            is_range: false,
        }
    }

    /// Choices whose elements have this layout.
    pub(super) fn choices_as(&mut self, set: &Expr, layout: &Layout, scope: &Scope) -> Choices {
        let element = self.type_of(set, scope).element();
        if self.layout(&element) == *layout {
            return self.choices(set, scope);
        }
        let built = self.value(set, &Layout::Set(layout.clone().into()), scope);
        self.stored(&built, layout)
    }

    /// An iterator over the elements, once each and in order.
    pub(super) fn ascending(&mut self, set: &Expr, layout: &Layout, scope: &Scope) -> String {
        match self.choices_as(set, layout, scope) {
            choices if choices.is_ascending && choices.layout == *layout => choices.items,
            _ => {
                let built = self.value(set, &Layout::Set(layout.clone().into()), scope);
                self.stored(&built, layout).items
            }
        }
    }

    pub(super) fn choices(&mut self, set: &Expr, scope: &Scope) -> Choices {
        let args = set.args.as_slice();
        match set.op {
            Op::Range => {
                let (dots, high) = match (&args[1].op, &args[1].args[..]) {
                    (Op::Subtract, [end, one]) if one.op == Op::Int(1) => ("..", end),
                    _ => ("..=", &args[1]),
                };
                Choices::range(&self.int(&args[0], scope), dots, &self.int(high, scope))
            }
            Op::Set if !args.is_empty() => {
                let element = self.type_of(set, scope).element();
                let layout = self.layout(&element);
                let mut items =
                    Vec::from_iter(args.iter().map(|it| self.owned_value(it, &layout, scope)));
                if args.iter().all(|it| matches!(it.op, Op::Int(_))) && !items[0].ends_with("i64") {
                    items[0].push_str("_i64");
                }
                let text = format!("[{}]", items.join(", "));
                Choices {
                    items: format!("{text}.into_iter()"),
                    ..Choices::of_items(text, &layout, false)
                }
            }
            Op::Domain | Op::Values => self.of_function(set, scope),
            Op::Filter(_) => {
                let all = self.choices(&args[0], scope);
                Choices::of_items(
                    self.filtered(set, &all.items, &all.layout, scope),
                    &all.layout,
                    all.is_ascending,
                )
            }
            _ => {
                let (built, layout) = self.built_set(set, scope);
                self.stored(&built, &layout)
            }
        }
    }

    pub(super) fn filtered(
        &mut self,
        filter: &Expr,
        items: &str,
        layout: &Layout,
        scope: &Scope,
    ) -> String {
        let (form, prefix) = if self.is_copy(layout) {
            (Form::Place, "&")
        } else {
            (Form::Reference, "")
        };
        let binder = self.binder(filter, layout, form, scope);
        let test = self.owned_value(&binder.body, &Layout::Bool, &binder.scope);
        format!("{items}.filter(|{prefix}{}| {test})", binder.pattern(&test))
    }

    /// The closure for the binder of a set or a function, whose results have the layout `want`.
    pub(super) fn closure(
        &mut self,
        binder: &Expr,
        argument: &Layout,
        want: &Layout,
        scope: &Scope,
    ) -> String {
        let binder = self.binder(binder, argument, Form::Place, scope);
        let result = self.owned_value(&binder.body, want, &binder.scope);
        format!("|{}| {result}", binder.pattern(&result))
    }

    fn of_function(&mut self, set: &Expr, scope: &Scope) -> Choices {
        let values = self.type_of(&set.args[0], scope);
        let is_sequence = values.shapes.is_empty()
            && !self
                .layout(&values)
                .members()
                .iter()
                .any(|it| matches!(it, Layout::Map(..)));
        if is_sequence && set.op == Op::Domain {
            return Choices::range(
                &Code::simple("1", &Layout::Int),
                "..=",
                &self.int(&set.args[0].under(Op::Len), scope),
            );
        } else if is_sequence {
            let (sequence, item) = self.as_seq(&set.args[0], scope);
            return Choices {
                is_ascending: false,
                ..self.stored(&sequence, &item)
            };
        }
        let (map, key, value) = self.as_map(&set.args[0], scope);
        let (method, layout) = if set.op == Op::Domain {
            ("keys()", key)
        } else {
            ("values()", value)
        };
        let text = map.method(method, &layout).text;
        Choices {
            items: self.copies(&text, &layout),
            ..Choices::of_items(text, &layout, set.op == Op::Domain)
        }
    }

    /// `CHOOSE` and `Cardinality`.
    pub(super) fn of_set(&mut self, expr: &Expr, scope: &Scope) -> Code {
        let set = &expr.args[0];
        if expr.op == Op::Cardinality {
            let choices = matches!(set.op, Op::Filter(_) | Op::Domain)
                .then(|| self.choices(set, scope))
                .filter(|it| it.is_ascending);
            let count = choices.map_or_else(
                || self.built_set(set, scope).0.receiver() + ".len()",
                |it| it.items + ".count()",
            );
            return Code::value(format!("{count} as i64"), &Layout::Int, Level::Cast);
        }
        let choices = self.choices(set, scope);
        if !self.types.keep_order(self.model, &choices.layout) {
            self.model.problems.error(expr.span, "TLC's order for this CHOOSE can't be kept, as model values of different kinds alternate in it");
        }
        let binder = self.binder(expr, &choices.layout, Form::Place, scope);
        let test = self.condition(&binder.body, &binder.scope).text;
        Code::simple(
            format!(
                "choose!({} in {} => {test})",
                binder.pattern(&test),
                choices.text
            ),
            &choices.layout,
        )
    }

    pub(super) fn set(&mut self, expr: &Expr, want: &Layout, scope: &Scope) -> Code {
        let (span, args) = (expr.span, expr.args.as_slice());
        let own = self.type_of(expr, scope).element();
        let own = self.layout(&own);
        let element = match want.member_for(&Layout::Set(Layout::Never.into())) {
            Some(Layout::Set(element)) => (**element).clone(),
            _ => own.clone(),
        };
        let layout = Layout::Set(element.clone().into());
        let text = match &expr.op {
            Op::Set if args.is_empty() && element == Layout::Never => "Set::<()>::new()".to_owned(),
            Op::Set => format!(
                "set![{}]",
                Vec::from_iter(args.iter().map(|it| self.owned_value(it, &element, scope)))
                    .join(", ")
            ),
            Op::Union => return self.algebra(expr, &layout, scope),
            Op::Intersection | Op::Difference => {
                return self.algebra(expr, &Layout::Set(own.into()), scope);
            }
            Op::Image(_) => {
                let choices = self.choices(&args[0], scope);
                format!(
                    "Set::from_iter({}.map({}))",
                    choices.items,
                    self.closure(expr, &choices.layout, &element, scope)
                )
            }
            Op::Flatten if matches!(args[0].op, Op::Image(_)) => {
                let choices = self.choices(&args[0].args[0], scope);
                format!(
                    "Set::from_iter({}.flat_map({}))",
                    choices.items,
                    self.closure(&args[0], &choices.layout, &layout, scope)
                )
            }
            Op::Flatten if args[0] == expr.span.leaf(Op::Set) => {
                return self.value(&args[0], &layout, scope);
            }
            Op::Flatten => format!(
                "Set::from_iter({}.flatten())",
                self.choices_as(&args[0], &layout, scope).items
            ),
            Op::Subsets => {
                let (set, element) = self.built_set(&args[0], scope);
                return set.method(
                    "subsets()",
                    &Layout::Set(Layout::Set(element.into()).into()),
                );
            }
            Op::Functions => {
                let keys = self.choices(&args[0], scope);
                let values = match &element {
                    Layout::Map(_, value) => self.choices_as(&args[1], value, scope),
                    _ => self.choices(&args[1], scope),
                };
                let layout =
                    Layout::Set(Layout::Map(keys.layout.into(), values.layout.into()).into());
                return Code::simple(format!("Map::all({}, {})", keys.text, values.text), &layout);
            }
            Op::Product if args.len() == 2 => {
                let [(left, first), (right, second)] =
                    [0, 1].map(|index| self.built_set(&args[index], scope));
                let text = format!(
                    "{}({}, {})",
                    self.helper("pairs"),
                    left.borrowed(),
                    right.borrowed()
                );
                return Code::simple(
                    text,
                    &Layout::Set(Layout::Tuple(vec![first, second]).into()),
                );
            }
            Op::Records(_) | Op::Product => {
                let nested = self.combinations(expr);
                return self.value(&nested, &layout, scope);
            }
            Op::Permutations => {
                let each = self.model.local("permutation");
                let is_onto = span.local(each).under(Op::Values).to(Op::Equal, &args[0]);
                return self.value(
                    &args[0]
                        .to(Op::Functions, &args[0])
                        .to(Op::Filter(each), &is_onto),
                    &layout,
                    scope,
                );
            }
            _ => {
                let choices = self.choices(expr, scope);
                let items = if choices.is_range {
                    choices.text
                } else {
                    choices.items
                };
                return Code::simple(
                    format!("Set::from_iter({items})"),
                    &Layout::Set(choices.layout.into()),
                );
            }
        };
        Code::simple(text, &layout)
    }

    fn algebra(&mut self, expr: &Expr, layout: &Layout, scope: &Scope) -> Code {
        let [mut left, mut right] = [&expr.args[0], &expr.args[1]];
        if expr.op == Op::Intersection && self.model.is_infinite(left)
            || expr.op == Op::Union && left.op == Op::Set && left.args.is_empty()
        {
            (left, right) = (right, left);
        }
        let is_tested = expr.op != Op::Union
            && (crate::rewrite::is_vast(self.model, right)
                || !self.is_direct(right, layout, scope));
        if is_tested {
            let item = self.model.local("item");
            let test = expr.span.local(item).to(Op::In, right);
            return self.value(
                &left.to(
                    Op::Filter(item),
                    &if expr.op == Op::Difference {
                        test.under(Op::Not)
                    } else {
                        test
                    },
                ),
                layout,
                scope,
            );
        }
        let [left, right] = [left, right].map(|it| {
            Code::value(
                self.value(it, layout, scope).borrowed(),
                layout,
                Level::Prefix,
            )
        });
        match expr.op {
            Op::Union => left.binary("|", &right, Level::BitOr, layout),
            Op::Intersection => left.binary("&", &right, Level::BitAnd, layout),
            _ => left.binary("-", &right, Level::Add, layout),
        }
    }

    /// Whether a set can be had in this layout without converting each element.
    fn is_direct(&mut self, set: &Expr, layout: &Layout, scope: &Scope) -> bool {
        let own = self.layout_of(set, scope);
        own == *layout || set.op == Op::Set && own.fits(layout)
    }

    /// A set of records or tuples, as a comprehension over each field's or item's set.
    fn combinations(&mut self, expr: &Expr) -> Expr {
        let (mut binders, mut values) = (Vec::new(), Vec::new());
        for (index, set) in expr.args.iter().enumerate() {
            if let (Op::Set, [only]) = (&set.op, &set.args[..]) {
                values.push(only.clone());
                continue;
            }
            let name = match &expr.op {
                Op::Records(fields) => self.model[fields[index]].text.clone(),
                _ => ["first", "second", "third"]
                    .get(index)
                    .unwrap_or(&"later")
                    .to_string(),
            };
            let local = self.model.local(&name);
            binders.push((local, set));
            values.push(set.span.local(local));
        }
        let one = expr.span.node(
            if let Op::Records(fields) = &expr.op {
                Op::Record(fields.clone())
            } else {
                Op::Tuple
            },
            values,
        );
        let Some((local, set)) = binders.pop() else {
            return one.under(Op::Set);
        };
        binders
            .into_iter()
            .rfold(set.to(Op::Image(local), &one), |inner, (local, set)| {
                set.to(Op::Image(local), &inner).under(Op::Flatten)
            })
    }
}
