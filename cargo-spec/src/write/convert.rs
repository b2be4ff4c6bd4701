//! From one layout of a value to another. One that has no place in the other is an error when it
//! is met, as it is in TLC.

use super::Writer;
use super::code::{Code, Form, Level, binding, block, head, uses, with_fields};
use super::names::snake;
use crate::tree::Span;
use crate::types::{Layout, Shape};

impl Writer<'_> {
    /// The code as a value that can be moved.
    pub(super) fn owned(&mut self, code: &Code) -> Code {
        match code.form {
            Form::Value | Form::Variable => code.clone(),
            _ if self.is_copy(&code.layout) => code.operand(),
            _ => code.method("clone()", &code.layout),
        }
    }

    pub(super) fn is_copy(&mut self, layout: &Layout) -> bool {
        self.types.is_copy(self.model, layout)
    }

    /// Code that fails, with the place and the cause.
    pub(super) fn undefined(&mut self, layout: &Layout, span: Span, cause: &str) -> Code {
        let message = format!("{}: {cause}", self.model.problems.short_place(span));
        Code::simple(
            format!(
                "{}::<{}>({message:?})",
                self.helper("undefined"),
                self.type_name(layout)
            ),
            layout,
        )
    }

    pub(super) fn convert(&mut self, code: Code, to: &Layout, span: Span) -> Code {
        let from = code.layout.clone();
        let convertible = Vec::from_iter(
            from.members()
                .iter()
                .filter(|it| self.member_taking(to, it).is_some()),
        );
        match (&from, to, &convertible[..]) {
            _ if from == *to => code,
            (.., []) => self.undefined(to, span, "this has no value of the kind that is needed"),
            (Layout::Sum(_), _, [only]) if !self.types.is_unit(self.model, only) => {
                let member = self.project(&code, only);
                self.convert(member, to, span)
            }
            (Layout::Sum(_), ..) => self.by_member(&code, to, span),
            (_, Layout::Sum(_), _) => {
                let member = self.member_taking(to, &from).unwrap_or(to).clone();
                let code = self.convert(code, &member, span);
                self.inject(&code, to)
            }
            _ => self.reshape(&code, to, span),
        }
    }

    fn member_taking<'l>(&self, to: &'l Layout, from: &Layout) -> Option<&'l Layout> {
        let is_record = |it: &&Layout| matches!((it, from), (Layout::Record(_), Layout::Map(key, _)) if matches!(**key, Layout::Atoms(_)));
        to.member_for(from)
            .or_else(|| to.members().iter().find(is_record))
    }

    /// The pattern, or with a value the expression, for one member of a sum.
    pub(super) fn member_pattern(&mut self, sum: &Layout, member: &Layout, inner: &str) -> String {
        match self.types.as_option(self.model, sum) {
            Some((none, _)) if none == member => "None".to_owned(),
            Some(_) => format!("Some({inner})"),
            None if self.types.is_unit(self.model, member) => {
                format!("{}::{}", self.type_name(sum), self.member_name(sum, member))
            }
            None => format!(
                "{}::{}({inner})",
                self.type_name(sum),
                self.member_name(sum, member)
            ),
        }
    }

    fn inject(&mut self, member: &Code, sum: &Layout) -> Code {
        let is_implied = match self.types.as_option(self.model, sum) {
            Some((none, _)) => *none == member.layout,
            None => self.types.is_unit(self.model, &member.layout),
        };
        let inner = if is_implied {
            String::new()
        } else {
            self.owned(member).text
        };
        Code::simple(self.member_pattern(sum, &member.layout, &inner), sum)
    }

    /// The member of a sum that the code must have.
    pub(super) fn project(&mut self, code: &Code, member: &Layout) -> Code {
        let sum = code.layout.clone();
        if !matches!(sum, Layout::Sum(_)) {
            return code.clone();
        } else if self.types.as_option(self.model, &sum).is_none() {
            let method = format!(
                "as_{}",
                snake(&self.member_name(&sum, member)).trim_end_matches('_')
            );
            let (pattern, result) = (
                self.member_pattern(&sum, member, "it"),
                self.type_name(member),
            );
            let value = self.owned(&Code::named("it", member, Form::Reference)).text;
            let arms = [
                format!("{pattern} => {value},"),
                format!(
                    "_ => panic!(\"{{self:?}} is no {}\"),",
                    self.member_name(&sum, member)
                ),
            ];
            self.add_method(
                &sum,
                format!(
                    "fn {method}(&self) -> {result} {}",
                    block(&[format!("match self {}", block(&arms))])
                ),
            );
            return code.method(&format!("{method}()"), member);
        } else if self.is_copy(&sum) || code.form == Form::Value {
            return code.method("unwrap()", member);
        }
        Code {
            form: Form::Reference,
            ..code.method("as_ref().unwrap()", member)
        }
    }

    /// Whether the code has this member of its sum.
    pub(super) fn is_member(&mut self, code: &Code, member: &Layout) -> Code {
        match self.types.as_option(self.model, &code.layout) {
            _ if code.layout == *member => Code::test("true"),
            Some((none, _)) => code.method(
                if none == member {
                    "is_none()"
                } else {
                    "is_some()"
                },
                &Layout::Bool,
            ),
            None => Code::test(format!(
                "matches!({}, {})",
                code.text,
                self.member_pattern(&code.layout, member, "_")
            )),
        }
    }

    fn by_member(&mut self, code: &Code, to: &Layout, span: Span) -> Code {
        let (sum, value) = (&code.layout, self.owned(code));
        if let (Some((none, some)), Some((other_none, other))) = (
            self.types.as_option(self.model, sum),
            self.types.as_option(self.model, to),
        ) && none == other_none
        {
            let inner = self.converted_item(some, other, span);
            return value.method(&format!("map(|it| {inner})"), to);
        }
        let mut arms = Vec::new();
        for member in sum.members() {
            let is_bound = self.member_pattern(sum, member, "it").ends_with("(it)");
            let converted = match member {
                _ if is_bound => self.converted_item(member, to, span),
                _ => self.unit(member, to, span).text,
            };
            let name = if uses(&converted, "it") { "it" } else { "_" };
            arms.push(format!(
                "{} => {converted},",
                self.member_pattern(sum, member, name)
            ));
        }
        Code::value(
            format!("match {} {}", head(&value.text), block(&arms)),
            to,
            Level::Block,
        )
    }

    /// The only value of a layout, as one of `to`.
    fn unit(&mut self, member: &Layout, to: &Layout, span: Span) -> Code {
        match member {
            Layout::Atoms(atom) => self.atom(*atom, to, span),
            _ => self.convert(Code::simple("Seq::<()>::new()", member), to, span),
        }
    }

    /// The conversion of an owned value that is named `it`.
    fn converted_item(&mut self, from: &Layout, to: &Layout, span: Span) -> String {
        let converted = self.convert(Code::simple("it", from), to, span);
        self.owned(&converted).text
    }

    fn each_converted(&mut self, code: &Code, from: &Layout, to: &Layout, span: Span) -> String {
        let item = self.converted_item(from, to, span);
        let function = item
            .strip_suffix("(it)")
            .filter(|it| !it.contains(['(', '.']))
            .map(str::to_owned);
        let function = function.unwrap_or_else(|| format!("|{}| {item}", binding("it", &item)));
        format!("{}.iter().cloned().map({function})", code.receiver())
    }

    fn reshape(&mut self, code: &Code, to: &Layout, span: Span) -> Code {
        let through = |this: &mut Self, step: Code| this.convert(step, to, span);
        let is_empty = !matches!(code.layout, Layout::Tuple(_))
            && code.layout.parts().first() == Some(&&Layout::Never)
            && code.form != Form::Value;
        let text = match (&code.layout, to) {
            (_, Layout::Set(_) | Layout::Seq(_) | Layout::Map(..)) if is_empty => {
                format!("<{}>::new()", self.type_name(to))
            }
            (Layout::Set(from), Layout::Set(item)) => format!(
                "Set::from_iter({})",
                self.each_converted(code, from, item, span)
            ),
            (Layout::Seq(from), Layout::Seq(item)) => format!(
                "Seq::from_iter({})",
                self.each_converted(code, from, item, span)
            ),
            (Layout::Map(from_key, from), Layout::Map(key, value)) => {
                let converted = self.convert(Code::simple("key", from_key), key, span);
                let pair = format!(
                    "({}, {})",
                    self.owned(&converted).text,
                    self.converted_item(from, value, span)
                );
                let [key, value] = ["key", "it"].map(|it| binding(it, &pair));
                format!(
                    "Map::from_iter({}.into_iter().map(|({key}, {value})| {pair}))",
                    if code.form == Form::Value {
                        code.receiver()
                    } else {
                        code.receiver() + ".clone()"
                    }
                )
            }
            (Layout::Seq(item), Layout::Map(..)) => {
                let text = format!(
                    "Map::from_iter((1_i64..).zip({}.iter().cloned()))",
                    code.receiver()
                );
                return through(
                    self,
                    Code::simple(text, &Layout::Map(Layout::Int.into(), item.clone())),
                );
            }
            (Layout::Map(_, value), Layout::Seq(_) | Layout::Tuple(_)) => {
                let map = self.convert(
                    code.clone(),
                    &Layout::Map(Layout::Int.into(), value.clone()),
                    span,
                );
                let text = format!("{}({})", self.helper("to_seq"), map.borrowed());
                return through(self, Code::simple(text, &Layout::Seq(value.clone())));
            }
            (Layout::Tuple(_) | Layout::Seq(_), _) => return self.by_item(code, to, span),
            (Layout::Record(family), Layout::Map(key, value)) => {
                return self.record_as_map(code, *family, key, value, span);
            }
            _ => {
                self.model.problems.error(
                    span,
                    "this is a record in one place, and another kind of function in another",
                );
                String::new()
            }
        };
        Code::simple(text, to)
    }

    /// To or from a tuple.
    fn by_item(&mut self, code: &Code, to: &Layout, span: Span) -> Code {
        let is_simple = code.form != Form::Value;
        let source = if is_simple {
            code.clone()
        } else {
            Code::named("it", &code.layout, Form::Place)
        };
        let items = match (&code.layout, to) {
            (Layout::Tuple(items), _) => Vec::from_iter(
                items
                    .iter()
                    .zip(0..)
                    .map(|(it, index)| source.part(&format!(".{index}"), it)),
            ),
            (Layout::Seq(item), Layout::Tuple(items)) => Vec::from_iter(
                (0..items.len()).map(|index| source.part(&format!("[{index}]"), item)),
            ),
            _ => Vec::new(),
        };
        let mut texts = Vec::new();
        for (index, item) in items.into_iter().enumerate() {
            let (key, layout) = match to {
                Layout::Tuple(layouts) => {
                    (String::new(), layouts.get(index).unwrap_or(&Layout::Never))
                }
                Layout::Map(key, value) => (
                    self.convert(
                        Code::simple((index + 1).to_string(), &Layout::Int),
                        key,
                        span,
                    )
                    .text
                        + " => ",
                    &**value,
                ),
                _ => (String::new(), to.parts()[0]),
            };
            let item = self.convert(item, layout, span);
            texts.push(key + &self.owned(&item).text);
        }
        let literal = match to {
            Layout::Tuple(layouts) if layouts.len() != texts.len() => {
                return self.undefined(to, span, "this tuple has another length");
            }
            Layout::Tuple(_) => format!("({})", texts.join(", ")),
            Layout::Map(..) => format!("map![{}]", texts.join(", ")),
            _ => format!("seq![{}]", texts.join(", ")),
        };
        match is_simple {
            true => Code::simple(literal, to),
            false => Code::value(
                format!("{{ let it = {}; {literal} }}", code.text),
                to,
                Level::Block,
            ),
        }
    }

    fn record_as_map(
        &mut self,
        code: &Code,
        family: Shape,
        key: &Layout,
        value: &Layout,
        span: Span,
    ) -> Code {
        let mut arms = Vec::new();
        let record = Code::named("it", &code.layout, Form::Place);
        for variant in self.types.variants(self.model, family) {
            let mut entries = Vec::new();
            for &field in self.types.fields_of(variant.shape).iter() {
                let item = self.field(&record, family, field, span);
                let item = self.convert(item, value, span);
                entries.push(format!(
                    "{} => {}",
                    self.atom(field, key, span).text,
                    self.owned(&item).text
                ));
            }
            let pattern = with_fields(&self.variant_path(family, &variant), &["..".to_owned()]);
            arms.push(format!("{pattern} => map![{}],", entries.join(", ")));
        }
        let lines = [
            format!("let it = {};", self.owned(code).text),
            format!("match it {}", block(&arms)),
        ];
        Code::value(
            block(&lines),
            &Layout::Map(key.clone().into(), value.clone().into()),
            Level::Block,
        )
    }
}
