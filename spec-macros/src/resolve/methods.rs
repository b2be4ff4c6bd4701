//! Which method calls may change their receiver. A macro sees no types, so it goes by names.
//!
//! A wrong guess is never unsound. A call that is taken to write only costs a comparison, and one
//! that is taken to read gets a receiver that the compiler won't let it change.

use std::collections::BTreeSet;

use syn::{Ident, ImplItem, Item, ReceiverKind};

use crate::ast::Spec;

const READING: &str = "abs abs_diff as_deref as_ref as_slice as_str binary_search chars checked_add \
    checked_mul checked_sub chunks clamp clone cloned cmp concat contains contains_key copied count \
    difference distinct div_ceil div_euclid ends_with eq expect filter first first_key_value get \
    get_key_value index intersection into_iter is_disjoint is_empty is_err is_none is_none_or is_ok \
    is_some is_some_and is_subset is_superset iter keys last last_key_value len map map_or max min \
    ne pow range rem_euclid saturating_add saturating_sub split_first split_last starts_with \
    subsets symmetric_difference then then_some to_owned to_string to_vec union unwrap unwrap_or \
    unwrap_or_default unwrap_or_else values windows wrapping_add wrapping_sub \
    deliverable deliverable_to has_room head in_flight is_due is_partitioned is_running losable tail \
    time_left";

const WRITING: &str = "append clear dedup entry extend get_mut insert iter_mut last_mut pop pop_first \
    pop_front pop_last push push_front remove retain reverse sort split_off truncate values_mut";

pub struct Methods {
    reading: BTreeSet<String>,
}

impl Methods {
    /// The well-known methods, corrected by the spec's own `impl`s.
    pub fn of(spec: &Spec) -> Self {
        let mut reading: BTreeSet<_> = READING.split(' ').map(String::from).collect();
        let mut writing = BTreeSet::new();
        let impls = spec.rust_items.iter().filter_map(|item| match item {
            Item::Impl(block) => Some(&block.items),
            _ => None,
        });
        for item in impls.flatten() {
            let ImplItem::Fn(method) = item else { continue };
            let Some(receiver) = method.sig.receiver() else {
                continue;
            };
            let name = method.sig.ident.to_string();
            match receiver.kind {
                ReceiverKind::Value | ReceiverKind::Reference(_, _, None)
                    if !is_listed(WRITING, &method.sig.ident) =>
                {
                    reading.insert(name)
                }
                _ => writing.insert(name),
            };
        }
        Self {
            reading: &reading - &writing,
        }
    }

    pub fn only_reads(&self, method: &Ident) -> bool {
        self.reading.contains(&method.to_string())
    }
}

fn is_listed(list: &str, method: &Ident) -> bool {
    list.split(' ').any(|name| method == name)
}

/// Whether this is a collection's method that changes it.
pub fn surely_writes(method: &Ident) -> bool {
    is_listed(WRITING, method)
}

/// Whether this is a method of a timer or a budget whose result says if the step may happen.
pub fn guards_step(method: &Ident) -> bool {
    is_listed("elapse spend", method)
}

/// Whether this method gives mutable access to a part of its receiver.
pub fn borrows_mutably(method: &Ident) -> bool {
    method == "entry" || method.to_string().ends_with("_mut")
}

/// Whether this method passes on the access that a method which [`borrows_mutably`] gave.
pub fn passes_on(method: &Ident) -> bool {
    is_listed(
        "unwrap expect or_default or_insert or_insert_with and_modify",
        method,
    )
}
