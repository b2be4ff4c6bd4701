//! The tracer of a search, which only sets bits.
//!
//! Each variable has a word of marks. A mark stands for the entries or instances whose key has one
//! rank. Reads and writes aren't told apart, nor are the paths of a step.

use std::cell::Cell;

use super::Tracer;
use super::strays::{note_stray, strays};
use super::variable::{AccessKind, Name};
use crate::collections::Key;
use crate::value::Repr;

/// Variables past this many share their marks, which only makes a footprint larger.
const VARIABLES: usize = 256;

/// The mark of the instance whose steps the search asked for.
pub(crate) const OWN: u64 = 1 << 63;
const ALL: u64 = u64::MAX;

thread_local! {
    static MARKS: [Cell<u64>; VARIABLES] = const { [const { Cell::new(0) }; VARIABLES] };
    static IS_MARKING: Cell<bool> = const { Cell::new(false) };
    /// The marks of the instances that may be running.
    static RUNNING: Cell<u64> = const { Cell::new(OWN) };
    /// The only conjunct that is wanted, if not all are, and how many have been met.
    static CONJUNCTS: Cell<(Option<usize>, usize)> = const { Cell::new((None, 0)) };
}

/// The mark for a key of this rank. A key without one can be reached only by marking all keys.
#[inline]
pub(crate) fn mark_of(rank: Option<u32>) -> u64 {
    const LAST: u32 = OWN.ilog2() - 1;
    1 << rank.unwrap_or(LAST).min(LAST)
}

/// The copy that marks what it touches.
#[derive(Debug)]
pub(crate) struct Marked;

impl Tracer for Marked {
    const IS_ON: bool = true;
    type Entry = u32;

    #[inline(always)]
    fn entry<K: Repr>(key: &(impl Key<K> + ?Sized), _: bool) -> Option<u32> {
        key.key_rank()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note(variable: &Name, _: AccessKind, entry: Option<u32>) {
        match variable.is_per_instance {
            true => mark(variable, RUNNING.get()),
            false => mark_key(variable, entry),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn note_instance(variable: &Name, _: AccessKind, id: Option<u32>, _: Option<u32>) {
        mark_key(variable, id);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn wants_conjunct() -> bool {
        let (wanted, met) = CONJUNCTS.get();
        CONJUNCTS.set((wanted, met + 1));
        wanted.is_none_or(|wanted| wanted == met)
    }

    /// Only `enabled!` comes here, and it may try the steps of any instance.
    fn run<R>(code: impl FnOnce() -> R) -> R {
        let outer = RUNNING.replace(ALL);
        let result = code();
        RUNNING.set(outer);
        result
    }
}

#[inline(always)]
fn mark_key(variable: &Name, rank: Option<u32>) {
    mark(variable, rank.map_or(ALL, |_| mark_of(rank)));
}

#[inline(always)]
fn mark(variable: &Name, marks: u64) {
    if !IS_MARKING.get() {
        note_stray();
    }
    MARKS.with(|all| all[variable.index % VARIABLES].update(|old| old | marks));
}

/// Runs code that doesn't unwind, and leaves this thread with just its marks. The spec has this many
/// variables, and `conjunct` says which conjunct of a property is wanted. It also gives how many
/// conjuncts were met.
#[inline]
pub(crate) fn marking<T>(
    variables: usize,
    conjunct: Option<usize>,
    code: impl FnOnce() -> T,
) -> (T, usize) {
    let set_all = |to| MARKS.with(|all| all.iter().take(variables).for_each(|marks| marks.set(to)));
    let is_nested = IS_MARKING.replace(true);
    if is_nested {
        // A check within a step wipes that step's marks.
        note_stray();
    }
    let outer = CONJUNCTS.replace((conjunct, 0));
    let before = strays();
    RUNNING.set(OWN);
    set_all(0);
    let result = code();
    if strays() != before {
        set_all(ALL);
    }
    IS_MARKING.set(is_nested);
    let (_, met) = CONJUNCTS.replace(outer);
    (result, met)
}

/// This thread's marks on the variable at this index of `SpecInfo::variables`.
#[inline]
pub(crate) fn marks_on(variable: usize) -> u64 {
    MARKS.with(|all| all[variable % VARIABLES].get())
}
