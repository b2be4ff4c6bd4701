//! `await let`, patterns in `with`, and what may be chosen from.

use spec_runtime::prelude::*;

use crate::{assert_fails, assert_reaches};

spec! {
    mod inbox {
        enum Message { Data(u8), Stop }
        var queue: Seq<Message> = seq![Message::Data(4), Message::Stop, Message::Data(5)];
        var sum: u8 = 0;
        action receive {
            await let Some(Message::Data(n)) = queue.pop_front();
            sum += n;
        }
    }
}

#[test]
fn await_let_blocks_on_a_mismatch_and_undoes_what_it_took() {
    assert_reaches(
        inbox::Spec::default(),
        |s| (s.queue.len(), s.sum),
        [(3, 0), (2, 4)],
    );
    assert_fails(inbox::Spec::default(), "deadlock", 2);
}

spec! {
    mod patterns {
        var got: u8 = 0;
        process p {
            'go: with (true, Some(n)) in [(true, Some(1)), (false, Some(2)), (true, None), (true, Some(4))];
            got = n;
        }
    }
}

#[test]
fn with_skips_choices_that_do_not_match() {
    assert_reaches(patterns::Spec::default(), |s| s.got, [0, 1, 4]);
}

spec! {
    mod bottom {
        var x: u8 in 0..3;
        var name: String = String::new();
        process p {
            'go: name = match x {
                0 => "zero".to_owned(),
                1 => await false,
                _ => "many".to_owned(),
            };
        }
    }
}

#[test]
fn await_false_fits_any_type() {
    let expected = [(0, 0), (1, 0), (2, 0), (0, 4), (2, 4)];
    assert_reaches(bottom::Spec::default(), |s| (s.x, s.name.len()), expected);
}

spec! {
    mod moving {
        var pool: Set<Seq<u8>> = set![seq![1], seq![2, 3]];
        var taken: Seq<u8> = seq![];
        process p {
            'go: with item in pool;
            pool.clear();
            pool.insert(seq![9]);
            taken = item;
        }
    }
}

#[test]
fn choices_are_evaluated_once_and_bind_copies() {
    assert_reaches(
        moving::Spec::default(),
        |s| s.taken,
        [seq![], seq![1], seq![2, 3]],
    );
}

spec! {
    mod copies {
        var net: Bag<char> = bag!['a', 'a', 'b'];
        var turns: u8 = 0;
        process p {
            'go: { for _ in net { turns += 1; } }
            with message in net;
            net.remove(&message);
        }
    }
}

#[test]
fn a_bag_offers_each_element_once_and_loses_one_copy() {
    let part = |s: copies::State| (s.turns, s.net.count(&'a'), s.net.count(&'b'));
    assert_reaches(
        copies::Spec::default(),
        part,
        [(0, 2, 1), (2, 1, 1), (2, 2, 0)],
    );
}

spec! {
    mod entries {
        var table: Map<u8, u8> = map![1 => 10, 2 => 20];
        var got: u8 = 0;
        process p { 'go: with (key, value) in table { got = key + value; } }
    }
}

#[test]
fn a_map_offers_its_entries() {
    assert_reaches(entries::Spec::default(), |s| s.got, [0, 11, 22]);
}

fn lossy(net: &Set<u8>, message: u8) -> [Set<u8>; 2] {
    let mut delivered = net.clone();
    delivered.insert(message);
    [net.clone(), delivered]
}

spec! {
    mod shared {
        var net: Set<u8> = set![];
        process p(me: u8 in 1..=2) {
            'send: with next in lossy(&net, me);
            net = next;
        }
    }
}

#[test]
fn a_plain_function_may_supply_the_choices() {
    assert_reaches(
        shared::Spec::default(),
        |s| s.net,
        [set![], set![1], set![2], set![1, 2]],
    );
}

spec! {
    mod quorums {
        let nodes: Set<u8> = set![1, 2, 3];
        var quorum: Set<u8> in nodes.subsets();
        action idle { skip; }
        constraint majority: quorum.len() >= 2;
    }
}

#[test]
fn subsets_are_choices() {
    let report = quorums::Spec::default().check();
    report.assert_ok();
    assert_eq!(report.distinct_states(), 4);
}
