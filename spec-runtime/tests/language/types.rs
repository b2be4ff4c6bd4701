//! Types from outside a spec, and a spec's types outside it.

use spec_runtime::prelude::*;

use crate::{assert_holds, assert_reaches};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Value)]
struct Stamped<T> {
    at: u8,
    item: T,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Value)]
enum Tree<T> {
    Leaf(T),
    Fork(Box<Tree<T>>, Box<Tree<T>>),
}

spec! {
    mod outside {
        var tree: Tree<Stamped<bool>> = Tree::Leaf(Stamped { at: 0, item: false });
        process p(me: u8 in 1..=2) {
            'grow: with item in [false, true];
            let leaf = Tree::Leaf(Stamped { at: me, item });
            tree = Tree::Fork(Box::new(tree.clone()), Box::new(leaf));
        }
    }
}

#[test]
fn outside_and_generic_types_are_values() {
    // The order and the items of the leaves all tell states apart.
    assert_holds(outside::Spec::default(), 1 + 2 * 2 + 2 * 4);
}

symmetric!(pub Node);

spec! {
    mod renamed {
        var last: Option<Stamped<Node>> = None;
        action stamp(item: Node in Node::all(3)) { last = Some(Stamped { at: 1, item }); }
    }
}

#[test]
fn symmetry_reaches_into_outside_types() {
    assert_holds(renamed::Spec::default(), 4);
    let reduced = renamed::Spec::default().checker().symmetry(true).run();
    reduced.assert_ok();
    assert_eq!(reduced.distinct_states(), 2);
}

spec! {
    mod nesting {
        type Entry = (Seq<char>, Bag<[bool; 2]>);
        var index: Map<Set<u8>, Entry> = map![];
        process p(me: u8 in 0..2) {
            'go: {
                let entry = index.entry(set![me, 1 - me]).or_default();
                entry.0.push('x');
                entry.1.insert([me == 0, true]);
            }
        }
    }
}

#[test]
fn collections_nest_and_are_keys() {
    // Both use one key, and either order ends in the same state.
    assert_holds(nesting::Spec::default(), 4);
    assert_reaches(nesting::Spec::default(), |s| s.index.len(), [0, 1]);
}

#[derive(Debug, serde::Deserialize)]
struct Sent {
    letter: mail::Letter,
}

spec! {
    mod mail {
        symmetric!(pub Office);
        enum Class { First, Second }
        enum Content { Empty, Pages(Seq<u8>), Form { fields: Map<String, bool> } }
        struct Letter { to: Office, class: Class, contents: Set<Content> }
        var sent: Seq<Letter> = seq![];
        action send(letter: Letter in sample(Seq::<Letter>::new())) { sent.push(letter); }
    }
}

#[test]
fn the_types_of_a_spec_can_be_fields_of_an_event() {
    use mail::{Class, Content, Letter, Office, Step};
    let text = r#"{"letter": {"to": 1, "class": "Second", "contents":
        ["Empty", {"Pages": [2, 1]}, {"Form": {"fields": {"signed": true}}}]}}"#;
    let event: Sent = serde_json::from_str(text).unwrap();
    let fields = map!["signed".to_owned() => true];
    let contents = set![
        Content::Empty,
        Content::Pages(seq![2, 1]),
        Content::Form { fields }
    ];
    assert_eq!(
        event.letter,
        Letter {
            to: Office::new(1),
            class: Class::Second,
            contents
        }
    );

    let log: Log<Sent> = [event].into_iter().collect();
    let explain = |event: &Sent, m: &Matcher<_>| {
        m.step(Step::Send {
            letter: event.letter.clone(),
        })
    };
    mail::Spec::default()
        .validator(explain)
        .run(&log)
        .assert_accepted();
}
