//! A footprint is never too small: what lies outside its reads makes no difference to the code.

mod mappings;
mod slots;
mod trials;

use std::sync::mpsc;

use spec_runtime::prelude::*;

use crate::table;
pub use trials::{Tally, examine};

/// How many rounds of trials each row of the tables gets.
pub const ROUNDS_PER_ROW: usize = 25;

#[test]
fn no_port_depends_on_a_slot_outside_its_reads() {
    let (sender, receiver) = mpsc::channel();
    for (cases, port) in crate::ports() {
        for case in cases {
            port(table::row(case).for_footprints(sender.clone()));
        }
    }
    let tallies = Vec::from_iter(receiver.try_iter());
    assert_eq!(tallies.len(), table::rows().count());
    let mut total = Tally::default();
    tallies.into_iter().for_each(|tally| total += tally);
    assert_at_least(total, 500);
}

/// The ports seldom look into a collection by key or block in a procedure, and this spec does
/// little else.
#[test]
fn no_lookup_depends_on_a_slot_outside_its_reads() {
    assert_at_least(examine("lookups", &lookups::Spec::default(), 1500), 100);
}

#[track_caller]
fn assert_at_least(tally: Tally, trials: usize) {
    println!("{tally:?}");
    let counts = [
        tally.successful_paths,
        tally.blocked_or_failed_paths,
        tally.whole_steps,
        tally.properties,
        tally.entries,
        tally.overwritten,
    ];
    assert!(counts.iter().all(|count| *count >= trials), "{tally:?}");
}

spec! {
    mod lookups {
        var table: Map<u8, u8> = map![0 => 1];
        var marks: Set<u8> = set![];
        var tokens: Bag<u8> = bag![];
        var items: Seq<u8> = seq![0];
        var flags: [bool; 3] = [false; 3];
        var last: u8 = 0;

        fn is_marked(key: u8) -> bool { marks.contains(&key) || flags[usize::from(key)] }
        macro take(key: u8) { await tokens.remove(&key); }

        process node(me: u8 in 0..2) {
            var seen: Set<u8> = set![];
            var log: Seq<u8> = seq![me];

            action store(key: u8 in 0..3) {
                either { table.insert(key, last); } or { table.remove(&key); }
                or { table[key] = me; } or { *table.entry(key).or_insert(2) %= 2; }
                or { marks.insert(key); } or { await marks.insert(key); } or { marks.remove(&key); }
                or { tokens.insert(key); } or { take(key); }
                or { items[key] = last; } or { flags[usize::from(key)] ^= true; }
                or { seen.insert(key); } or { last = key; }
            }
            action resize {
                either { await items.len() < 3; items.push(last); } or { items.pop(); }
                or { log[0] = last; } or { seen.clear(); }
            }
            action look(key: u8 in (0..3).filter(|key| !is_marked(*key)), value: u8 in table.get(&key)) {
                with other in (0..2).filter(|other| !node[*other].seen.contains(&value));
                last = if tokens.count(&key) > 0 { items[key] } else { node[other].log[0] };
            }
        }

        procedure wait_for(key: u8) {
            'wait: await key > 0 && marks.contains(&key);
        }
        process waiter {
            action restart { goto 'start; }
            'start: loop { with key in 0..3; call wait_for(key); }
        }

        invariant mixed: exists!(key in 0..3u8 => is_marked(key) && table.contains_key(&key));
        invariant able: enabled!(node[0].look);
        invariant indexed: items[1] == node[1].log[0];
        transition kept: old!(table.get(&1)) == table.get(&last);
    }
}
