//! The collections as a spec writes them: what must infer, and what a mistake says.

use std::collections::{BTreeMap, BTreeSet};
use std::panic::{UnwindSafe, catch_unwind};

use crate::value::choice::Choice;
use crate::{Bag, Map, Seq, Set, bag, map, seq, set};

#[test]
fn indices_infer() {
    let mut map: Map<u8, Seq<u64>> = map![0 => seq![4], 1 => seq![],];
    map[0].push(5);
    map[&1].push(6);
    map[0][1] += 1;
    assert_eq!(map[0][0].pow(2), 16);
    assert_eq!(map[0][1u8..], [6]);
    assert_eq!(map[0][..=0i64], [4]);
    assert_eq!(map[1][..].len(), 1);
    assert_eq!(map[1].get(-1), None);
    assert_eq!(Map::from_fn(0..3, |_| 0)[2], 0);
    assert_eq!(seq!["a".to_owned(); 2u8][0].len(), 1);
}

#[test]
fn sequences_join() {
    let mut joined = seq![seq![1, 2], seq![], seq![3]].concat();
    joined.extend_from_within(1u8..);
    assert_eq!(joined, seq![1, 2, 3, 2, 3]);
}

#[test]
fn lookups_infer() {
    let set: Set<u8> = set![0, 20];
    assert!(set.contains(&0));
    assert_eq!([0, 1, 20].iter().filter(|x| set.contains(x)).count(), 2);
    assert!(set![None, Some(1)].contains(&None));
    assert!(set![set![1], set![]].contains(&set![]));
    assert_eq!(set.range(&1..&30).count(), set.range(1..).count());

    let entries = (0..50).map(|n| (n.to_string(), n));
    let tree: Map<String, i32> = super::grown_while_shared(entries.clone());
    for mut names in [tree, entries.collect()] {
        names["7"] += 1;
        assert_eq!((names["7"], names.get("x")), (8, None));
        assert_eq!(names.remove("8"), Some(8));
        assert!(Set::from_iter(names.into_keys()).contains("9"));
    }
}

#[test]
fn empty_literals_infer() {
    let mut seq = seq![1u8];
    assert!(seq == [1] && seq == vec![1] && [2] != seq && seq == seq[..]);
    assert_eq!(seq.drain(..).len(), 1);
    assert!(seq == seq![]);
    assert!(set![1] != set![] && bag![1] != bag![] && map![1 => 2] != map![]);
    const EMPTY: Map<u8, Set<u8>> = map![];
    assert!(EMPTY.is_empty());
}

#[test]
fn an_unfinished_iterator_does_not_hold_its_borrow() {
    let mut set = set![1, 20];
    let mut elements = set.iter();
    let first = *elements.next().unwrap();
    assert!(set.remove(&first));
}

#[test]
fn choices_become_values() {
    fn values<T>(choices: impl IntoIterator<Item: Choice<T>>) -> Vec<T> {
        choices.into_iter().map(Choice::into_value).collect()
    }
    let seq = seq!['a', 'b'];
    assert_eq!(values::<u8>(0..2), [0, 1]);
    assert_eq!(values(&seq), ['a', 'b']);
    assert_eq!(values(map![1 => 'a'].iter()), [(1, 'a')]);
    assert_eq!(values(seq.iter().enumerate()), [(0, 'a'), (1, 'b')]);
    assert_eq!(values(seq.iter().zip([true])), [('a', true)]);
    assert_eq!(values(["a"]), ["a".to_owned()]);
    assert_eq!(values(seq.windows(2)), [seq]);
}

#[test]
fn all_maps_and_subsets() {
    let keys = set!['a', 'b'];
    let both = |a, b| map!['a' => a, 'b' => b];
    let flags = [true, false];
    let expected = flags.into_iter().flat_map(|a| flags.map(|b| both(a, b)));
    assert_eq!(Map::all(&keys, [true, false]), expected.collect());
    assert_eq!(Map::all([1, 1, 0], [5, 5, 6, 7]).len(), 9);
    assert_eq!(Map::all(0..0, 0..0), set![map![]]);
    assert_eq!(Map::all(0..2, 0..0), set![]);
    assert_eq!(Map::all(0..100, [0]).len(), 1);
    assert_eq!(
        Map::from_fn(&keys, |key| key.is_lowercase()),
        both(true, true)
    );
    assert_eq!(set![-1, 0, 99].subsets().len(), 8);
    assert_eq!(Set::<u8>::new().subsets(), set![set![]]);
}

#[test]
fn the_later_of_two_entries_wins() {
    assert_eq!(map![2 => 'a', 1 => 'b', 2 => 'c'], map![1 => 'b', 2 => 'c']);
}

#[test]
fn mistakes_say_what_went_wrong() {
    fn message<T>(mistake: impl FnOnce() -> T + UnwindSafe) -> String {
        let payload = catch_unwind(mistake).err().expect("it should panic");
        *payload.downcast().unwrap()
    }
    let outside = |index| format!("the index {index} is out of range for a sequence of length 1");
    assert_eq!(message(|| map!['a' => 1]['b']), "the map has no key 'b'");
    assert_eq!(message(|| map![0 => 1][1] = 2), "the map has no key 1");
    assert_eq!(message(|| seq![0][-1]), outside("-1"));
    assert_eq!(message(|| seq![0][1] = 0), outside("1"));
    assert_eq!(message(|| seq![0][0..2].len()), outside("0..2"));
    assert_eq!(message(|| seq![0].insert(2, 0)), outside("2"));
    assert_eq!(message(|| seq![0].remove(1)), outside("1"));
    assert_eq!(message(|| seq![0; -1]), "a sequence can't have length -1");
    assert!(message(|| Map::all(0..25, [true, false])).contains("more than 2^24 maps"));
    assert!(message(|| Map::all(0..8, 0..u64::MAX)).contains("more than 2^24 maps"));
    assert!(message(|| Set::from_iter(0..25).subsets()).contains("more than 2^24 sets"));
}

#[test]
fn debug_and_serde_match_std() {
    type Ours = (Map<u8, Seq<char>>, Set<i32>);
    let ours: Ours = (map![2 => seq!['b', 'a'], 1 => seq![]], set![20, -1, 3]);
    let map = BTreeMap::from([(2, vec!['b', 'a']), (1, vec![])]);
    let theirs = (map, BTreeSet::from([20, -1, 3]));
    assert_eq!(format!("{ours:#?}"), format!("{theirs:#?}"));
    let json = serde_json::to_string(&theirs).unwrap();
    assert_eq!(serde_json::to_string(&ours).unwrap(), json);
    assert_eq!(serde_json::from_str::<Ours>(&json).unwrap(), ours);

    let bag: Bag<u8> = serde_json::from_str("[2,1,2]").unwrap();
    assert_eq!(serde_json::to_string(&bag).unwrap(), "[1,2,2]");
}

#[test]
fn a_map_whose_keys_are_no_strings_is_read_from_pairs() {
    let read: crate::Map<(u8, u8), u8> =
        serde_json::from_str("[[[2, 0], 4], [[1, 2], 3]]").unwrap();
    assert_eq!(read, crate::map![(1, 2) => 3, (2, 0) => 4]);
}
