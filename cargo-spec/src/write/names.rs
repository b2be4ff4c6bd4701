//! The original's names in Rust's case, kept apart from each other and from keywords.

use std::collections::BTreeSet;

use heck::{ToSnakeCase, ToUpperCamelCase};

const RUST: &str = "as async await box break const continue crate do dyn else enum extern false final \
    fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static \
    struct super trait true try type typeof unsafe unsized use virtual where while yield abstract become";

/// The words of `spec!`, and those that the output uses for its own ends.
const SPEC: &str = "action always assume call calls constraint crash done either eventually extends goto \
    initially invariant leads_to me or procedure process property reachable sample skip transition var \
    watch with it append concat divide except merge modulo pairs power sub_seq to_seq undefined";

const TYPES: &str = "Self Spec State Step Set Seq Map Bag Log Value Model Matched Matcher Option Some \
    None Ok Err Result Box Vec String Checker LazyCell Deref Copy Clone Default Iterator From Into Send Sync Drop Eq Ord";

#[derive(Clone, Default, PartialEq)]
pub(super) struct Names(BTreeSet<String>);

impl Names {
    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// The first of the wishes that is free, or else the last with a number.
    pub fn take(&mut self, wishes: &[String]) -> String {
        let last = wishes.last().cloned().unwrap_or_default();
        let joint = if last.starts_with(char::is_uppercase) || last.ends_with('_') {
            ""
        } else {
            "_"
        };
        let mut all = wishes
            .iter()
            .cloned()
            .chain((2..).map(|it| format!("{last}{joint}{it}")));
        let name = all.find(|it| !self.has(it)).unwrap_or_default();
        self.0.insert(name.clone());
        name
    }

    /// As [`Self::take`], for an action, a label or a process, after which a variant is named.
    pub fn take_with_variant(&mut self, wishes: &[String]) -> String {
        loop {
            let name = self.take(wishes);
            if self.0.insert(format!("::{}", name.to_upper_camel_case())) {
                return name;
            }
        }
    }
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|it| it == word)
}

fn ascii(name: &str) -> String {
    name.chars()
        .take(80)
        .map(|it| if it.is_ascii_alphanumeric() { it } else { ' ' })
        .collect()
}

fn snake_case(name: &str) -> String {
    let name = ascii(name).to_snake_case();
    if name.starts_with(char::is_alphabetic) {
        name
    } else {
        format!("the_{name}")
    }
}

/// The name of a module, an item or a binding.
pub fn snake(name: &str) -> String {
    let name = snake_case(name);
    if is_in(RUST, &name) || is_in(SPEC, &name) {
        name + "_"
    } else {
        name
    }
}

pub(super) fn field(name: &str) -> String {
    match snake_case(name) {
        name if name == "type" => "r#type".to_owned(),
        name if is_in(RUST, &name) || is_in("clone cmp eq ne hash it max min", &name) => name + "_",
        name => name,
    }
}

/// The name of a type or a variant. `prefix` begins it if it would begin with no letter.
pub(super) fn camel(name: &str, prefix: &str) -> String {
    let name = ascii(name).to_upper_camel_case();
    if name.starts_with(char::is_alphabetic) && name != "Self" {
        name
    } else {
        format!("{prefix}{name}")
    }
}

pub(super) fn is_reserved_type(name: &str) -> bool {
    is_in(TYPES, name)
}

/// The name of one element of a set of this name.
pub(super) fn singular(name: &str) -> String {
    match (
        name.strip_suffix("ies"),
        name.strip_suffix("sses"),
        name.strip_suffix('s'),
    ) {
        (Some(stem), ..) => format!("{stem}y"),
        (_, Some(stem), _) => format!("{stem}ss"),
        (.., Some(stem)) if stem.len() > 1 && !stem.ends_with(['s', 'u', 'i']) => stem.to_owned(),
        _ => name.to_owned(),
    }
}
