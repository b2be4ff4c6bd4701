//! The exact footprint of each kind of access. `specs/tests/conformance` tests their soundness.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::panic::catch_unwind;

use spec_runtime::__private::footprint::{Footprint, Probe, Slot, read_everything, record};
use spec_runtime::prelude::*;

/// A footprint as `reads -> writes`.
fn shown<M: Model>(footprint: &Footprint) -> String {
    let names = |slots: &BTreeSet<Slot>| {
        Vec::from_iter(slots.iter().map(|slot| slot.name(M::INFO))).join(" ")
    };
    let text = format!(
        "{} -> {}",
        names(&footprint.reads),
        names(&footprint.writes)
    );
    text.trim().to_owned()
}

/// A spec with its default constants, in some state.
struct At<M: Model> {
    probe: Probe<M>,
    state: M::State,
}

impl<M: Model + Default> At<M> {
    fn start() -> Self {
        let probe = Probe::new(&M::default());
        let state = probe.initial_states(1).remove(0);
        Self { probe, state }
    }

    fn footprints(&self, step: &M::Step) -> Vec<Footprint> {
        let all = self.probe.paths(&self.state, Some(step)).unwrap();
        all.into_iter().map(|path| path.footprint).collect()
    }

    /// Asserts the footprint of each path of a step, in order.
    #[track_caller]
    fn assert_paths(&self, step: M::Step, expected: &[&str]) {
        let found = Vec::from_iter(self.footprints(&step).iter().map(shown::<M>));
        assert_eq!(found, expected, "{step:?}");
    }

    /// Asserts the footprint of a step with one path, and takes it.
    #[track_caller]
    fn take(&mut self, step: M::Step, expected: &str) {
        self.assert_paths(step.clone(), &[expected]);
        let mut all = self.probe.paths(&self.state, Some(&step)).unwrap();
        self.state = all.remove(0).outcome.unwrap();
    }

    #[track_caller]
    fn assert_property(&self, name: &str, expected: &str) {
        let index = M::INFO.properties.iter().position(|it| it.name == name);
        let (_, footprint) = self
            .probe
            .property(index.unwrap(), &self.state, &self.state);
        assert_eq!(shown::<M>(&footprint), expected, "{name}");
    }
}

spec! {
    mod scalars {
        struct Pair { a: u8, b: u8 }
        const limit: u8 = 3;
        var x: u8 = 0;
        var y: u8 = 1;
        var pair: Pair = Pair { a: 0, b: 0 };
        var ids: Set<u8> = set![1, 2];

        fn sum<T: From<u8>>() -> T { T::from(first() + y) }
        fn first() -> u8 { x }
        fn is_x(value: &u8) -> bool { *value == x }
        macro raise(count: &mut u8) { *count += y; }

        action writes {
            either { x = 0; } or { x = y + limit; } or { x += 1; } or { (x, y) = (2, 3); }
            or { pair.a = 1; } or { raise(&mut x); }
            or { for _ in 0..1 { x = if y == 1 { continue } else { 1 }; } }
        }
        action reads {
            either { await y > 0 || x > 0; } or { let _: u16 = sum(); } or { sum::<u32>(); }
            or { let _ = format!("{x}"); } or { await (0..1).any(move |i| i == y); }
            or { await [5].iter().any(is_x); } or { await forall!(i in 0..0 => i == x); }
        }
        action ends {
            either { x = 1; await y == 0; pair.a = 1; } or { x = 1; assert!(y == 0); }
        }
        action choose { with id in ids; x = id; }
    }
}

#[test]
fn a_write_is_a_read_only_if_it_depends_on_the_old_value() {
    let expected = [
        "-> x",
        "y -> x",
        "x -> x",
        "-> x y",
        "pair -> pair",
        "x y -> x",
        "y ->",
    ];
    At::<scalars::Spec>::start().assert_paths(scalars::Step::Writes, &expected);
}

#[test]
fn only_the_reads_that_happen_count() {
    let expected = ["y ->", "x y ->", "x y ->", "x ->", "y ->", "x ->", "->"];
    At::<scalars::Spec>::start().assert_paths(scalars::Step::Reads, &expected);
}

#[test]
fn blocked_and_panicking_paths_have_footprints() {
    At::<scalars::Spec>::start().assert_paths(scalars::Step::Ends, &["y -> x", "y -> x"]);
}

#[test]
fn every_path_of_a_with_reads_its_choices() {
    At::<scalars::Spec>::start().assert_paths(scalars::Step::Choose, &["ids -> x", "ids -> x"]);
}

spec! {
    /// Code whose types or borrows the tracer's calls could have upset.
    mod delicate {
        struct Sink(u8);
        impl Sink {
            fn insert(&mut self, from: &mut u8) { self.0 = std::mem::take(from); }
        }
        var flags: [bool; 2] = [false, true];
        var names: Map<String, u8> = map!["a".to_owned() => 0];
        var sink: Sink = Sink(0);
        var maybe: Option<u8> = Some(0);

        pub fn raised() -> impl Iterator<Item = usize> + use<'_> { (0..2).filter(|i| flags[*i]) }
        fn padded<T: Default, const N: usize>(_: [T; N]) -> usize { N + names.len() }
        macro drain(from: &mut u8) { sink.insert(from); sink.insert(from); }

        process node(me: String in ["a", "b"]) {
            var log: Seq<u8> = seq![0];

            fn peers() -> usize { everyone() }
            macro append() { log.push(1); await everyone() == 3; }

            action run {
                either { await raised().next() == Some(1); } or { padded([0u8]); }
                or { with i in 0..1; flags[i] = flags[i + 1]; }
                or { let name = "a".to_owned(); await names[name] == 0; }
                or { names.insert("b".into(), 1); } or { let mut spare = 1; drain(&mut spare); }
                or { if let Some(ref mut held) = maybe { *held = 1; } }
                or { let id = "b".to_owned(); await node[id].log[names["a"]] == 0; }
                or { await node[me].log.get(names["a"] + 1).is_none(); }
                or { append(); } or { let all = &node; await all.len() == peers(); }
                or { let mut i = 0; flags[i] = { i += 1; true }; }
            }
        }
        fn everyone() -> usize { node.values().map(|own| own.log.len()).sum() }
    }
}

#[test]
fn tracing_leaves_types_borrows_and_the_order_of_evaluation_alone() {
    let expected = [
        "flags[0] flags[1] ->",
        "names ->",
        "flags[0] flags[1] -> flags[0]",
        r#"names["a"] ->"#,
        r#"-> names["b"]"#,
        "sink -> sink",
        "maybe -> maybe",
        r#"names["a"] node["b"].log[0] ->"#,
        r#"names["a"] node["a"].log[1] ->"#,
        r#"node.log node["a"].log -> node["a"].log"#,
        "node node.log ->",
        "flags[1] -> flags[1]",
    ];
    let at = At::<delicate::Spec>::start();
    at.assert_paths(delicate::Step::NodeRun { me: "a".into() }, &expected);
    assert!(delicate::Spec::default().raised(&at.state).eq([1]));
}

/// A key that is compared by its first field alone.
#[derive(Clone, Debug, PartialEq, Eq, Value)]
pub struct Loose(u8, u8);

impl Ord for Loose {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Loose {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

spec! {
    mod entries {
        struct Batch(Seq<u8>);
        struct Sum(u8, u8);
        impl Sum {
            fn get(&self, extra: &u8) -> u8 { self.0 + self.1 + extra }
        }
        type Inboxes = Map<u8, Seq<u8>>;

        var inbox: Inboxes = map![0 => seq![], 1 => seq![7]];
        var flying: Set<u8> = set![1];
        var tokens: Bag<u8> = bag![1];
        var log: Seq<u8> = seq![4, 5];
        var flags: [bool; 2] = [false; 2];
        var names: Set<String> = set![];
        var batches: Set<Batch> = set![];
        var loose: Set<Seq<Loose>> = set![];
        var sum: Sum = Sum(1, 2);

        action maps {
            either { await inbox[1][0] == 7; } or { inbox[0].push(1); } or { inbox[0] = seq![]; }
            or { await inbox.get(&5).is_none() && inbox.contains_key(&1); }
            or { inbox.insert(5, seq![]); } or { await inbox.insert(5, seq![]).is_none(); }
            or { inbox.remove(&0); } or { inbox.get_mut(&1).unwrap().clear(); }
            or { inbox.entry(2).or_default(); } or { await inbox.len() == 2; }
            or { for _ in 0..1 { inbox.insert(0, if limit() { continue } else { seq![] }); } }
        }
        fn limit() -> bool { true }
        action sets {
            either { await flying.contains(&2); } or { flying.insert(2); } or { await flying.remove(&1); }
            or { tokens.insert(2); } or { await tokens.count(&1) == 1; }
            or { await names.contains("a"); } or { batches.insert(Batch(seq![1])); }
            or { for _ in flying {} }
        }
        action sequences {
            either { await log[1u8] == 5; } or { await log.get(9).is_none(); } or { log[0] += 1; }
            or { flags[1] = true; } or { log.push(1); } or { log.insert(0, 1); } or { log.remove(0); }
            or { await log.contains(&0); } or { await log[..1].len() == 1; } or { await log[9] == 0; }
        }
        action doubts {
            either { await sum.get(&0) == 3; } or { loose.insert(seq![Loose(1, 2)]); }
        }
        action receive(from: u8 in 0..2, message: u8 in inbox[from]) { flying.insert(message); }
    }
}

#[test]
fn a_map_is_touched_by_key() {
    let expected = [
        "inbox[1] ->",
        "inbox[0] -> inbox[0]",
        "inbox[0] -> inbox[0]",
        "inbox[1] inbox[5] ->",
        "-> inbox[5]",
        "inbox[5] -> inbox[5]",
        "-> inbox[0]",
        "inbox[1] -> inbox[1]",
        "inbox[2] -> inbox[2]",
        "inbox ->",
        "inbox[0] -> inbox[0]",
    ];
    At::<entries::Spec>::start().assert_paths(entries::Step::Maps, &expected);
}

#[test]
fn a_set_or_bag_is_touched_by_element() {
    let expected = [
        "flying[2] ->",
        "-> flying[2]",
        "flying[1] -> flying[1]",
        "tokens[2] -> tokens[2]",
        "tokens[1] ->",
        "names[\"a\"] ->",
        "-> batches[Batch([1])]",
        "flying ->",
    ];
    At::<entries::Spec>::start().assert_paths(entries::Step::Sets, &expected);
}

#[test]
fn a_sequence_is_touched_by_index_unless_its_items_move_or_its_length_shows() {
    let expected = [
        "log[1] ->",
        "log[9] ->",
        "log[0] -> log[0]",
        "flags[1] -> flags[1]",
        "log -> log",
        "log -> log",
        "log -> log",
        "log ->",
        "log ->",
        "log log[9] ->",
    ];
    At::<entries::Spec>::start().assert_paths(entries::Step::Sequences, &expected);
}

#[test]
fn a_users_method_or_order_touches_the_whole_variable() {
    At::<entries::Spec>::start().assert_paths(entries::Step::Doubts, &["sum ->", "loose -> loose"]);
}

#[test]
fn a_step_reads_the_choices_that_led_to_it_and_no_others() {
    let at = At::<entries::Spec>::start();
    let receive = |from| entries::Step::Receive { from, message: 7 };
    let (all, whole) = record(|| at.probe.paths(&at.state, None).unwrap());
    let last = all.last().unwrap();
    assert_eq!(last.step, receive(1));
    assert_eq!(
        shown::<entries::Spec>(&last.footprint),
        "inbox[1] -> flying[7]"
    );
    assert!(whole.reads.is_superset(&last.footprint.reads));
    at.assert_paths(receive(0), &["inbox[0] ->"]);
}

spec! {
    mod processes {
        var total: u8 = 0;

        procedure add(amount: u8) {
            var before: u8 = total;
            'wait: await amount > 0;
            'add: total = before + amount;
        }

        process server(me: u8 in 0..2) {
            var term: u8 = 0;
            var log: Seq<u8> = seq![3];

            fn is_behind() -> bool { term < server[1 - me].term }

            action peek {
                either { await is_behind(); } or { await server[0].log[0] == 3; }
                or { await server[0].log.get(1).is_none(); } or { await server[0] == server[0]; }
                or { await server.values().all(|other| other.term == 0); }
                or { log[0] = clock.ticks[1]; }
            }
            action crash { goto 'start; }

            'start: term = 1;
            call add(2);
            'end: skip;
        }

        process clock {
            var ticks: [u8; 2] = [0; 2];
            action tick { await total < 9; ticks[0] += 1; }
        }

        invariant early: exists!(s in 0..2 => server[s].pc == ServerPc::Start);
        invariant ticking: enabled!(clock.tick);
        invariant starting: enabled!(server[1].start);
        transition steady: old!(total) <= server[1].term;
    }
}

#[test]
fn each_instance_has_slots_of_its_own() {
    let expected = [
        "server[0].term server[1].term ->",
        "server[0].log[0] ->",
        "server[0].log[1] ->",
        "server[0] ->",
        "server.term ->",
        "server[1].log[0] clock.ticks[1] -> server[1].log[0]",
    ];
    At::<processes::Spec>::start().assert_paths(processes::Step::ServerPeek { me: 1 }, &expected);
}

#[test]
fn labels_and_calls_touch_the_pc_and_the_stack() {
    use processes::Step::{ServerAdd, ServerCrash, ServerEnd, ServerStart, ServerWait};
    let mut at = At::<processes::Spec>::start();
    let control = "server[1].calls server[1].pc";
    at.assert_paths(ServerEnd { me: 1 }, &["server[1].pc ->"]);
    at.assert_paths(ServerCrash { me: 1 }, &[&format!("-> {control}")]);
    at.take(
        ServerStart { me: 1 },
        &format!("total {control} -> {control} server[1].term"),
    );
    at.take(ServerWait { me: 1 }, &format!("{control} -> {control}"));
    at.take(
        ServerAdd { me: 1 },
        &format!("{control} -> total {control}"),
    );
    at.take(ServerEnd { me: 1 }, "server[1].pc -> server[1].pc");
}

#[test]
fn a_property_reads_through_old_and_enabled_and_writes_nothing() {
    let at = At::<processes::Spec>::start();
    at.assert_property("early", "server[0].pc ->");
    at.assert_property("ticking", "total clock.ticks[0] ->");
    at.assert_property("starting", "total server[1].calls server[1].pc ->");
    at.assert_property("steady", "total server[1].term ->");
}

#[test]
fn footprints_conflict_where_a_write_overlaps() {
    let all = At::<entries::Spec>::start().footprints(&entries::Step::Maps);
    let [
        reads_1,
        writes_0,
        _,
        _,
        sets_5,
        _,
        removes_0,
        _,
        _,
        length,
        _,
    ] = &all[..]
    else {
        panic!("the action has eleven paths");
    };
    let everything = record(read_everything).1;
    for (one, other, conflict) in [
        (reads_1, writes_0, false),
        (reads_1, length, false),
        (sets_5, removes_0, false),
        (writes_0, removes_0, true),
        (sets_5, sets_5, true),
        (length, sets_5, true),
        (&everything, sets_5, true),
        (&everything, length, false),
    ] {
        assert_eq!(one.conflicts_with(other), conflict, "{one:?} {other:?}");
        assert_eq!(other.conflicts_with(one), conflict, "{other:?} {one:?}");
    }
}

#[test]
fn recordings_nest_and_survive_a_panic() {
    use scalars::{Spec, Step};
    let at = At::<Spec>::start();
    read_everything();
    let (inner, outer) = record(|| {
        at.footprints(&Step::Choose);
        let interrupted = catch_unwind(|| {
            record(|| {
                read_everything();
                std::panic::resume_unwind(Box::new(()))
            })
        });
        assert!(interrupted.is_err());
        record(|| at.footprints(&Step::Ends)).1
    });
    assert_eq!(shown::<Spec>(&inner), "y -> x");
    assert_eq!(shown::<Spec>(&outer), "* y ids -> x");
}

#[test]
fn a_long_recording_keeps_its_first_accesses_and_gives_none_to_an_inner_one() {
    use scalars::{Spec, Step};
    let at = At::<Spec>::start();
    let (inner, outer) = record(|| {
        at.footprints(&Step::Choose);
        record(|| (0..1000).for_each(|_| drop(at.footprints(&Step::Ends)))).1
    });
    assert_eq!(shown::<Spec>(&inner), "y -> x");
    assert_eq!(shown::<Spec>(&outer), "y ids -> x");
}

#[test]
fn untraced_code_records_nothing() {
    let at = At::<processes::Spec>::start();
    let env = spec_runtime::__private::env(&processes::Spec::default());
    let test = || processes::Spec::test(&env, 1, &at.state, &at.state);
    assert_eq!(record(test), (true, Footprint::default()));
}

#[test]
fn each_run_of_a_mapping_has_the_footprints_of_the_steps_that_it_tried() {
    use scalars::{Spec, Step};
    let at = At::<Spec>::start();
    let runs = |mapping: &dyn Fn(&Matcher<Spec>) -> Matched| {
        let runs = at.probe.mapping(&at.state, mapping).into_iter();
        Vec::from_iter(runs.map(|(end, touched)| (end.map(|it| it.x), shown::<Spec>(&touched))))
    };
    let run = |x, footprint: &str| (x, footprint.to_owned());
    // The second run reuses the outcomes that the first worked out.
    assert_eq!(
        runs(&|m| m.step(Step::Choose)),
        [run(Some(1), "ids -> x"), run(Some(2), "ids -> x")]
    );
    assert_eq!(
        runs(&|m| m.step(m.choose([Step::Ends, Step::Choose])?))[..2],
        [run(None, "y -> x"), run(Some(1), "ids -> x")]
    );
}

spec! {
    mod watched {
        enum Note { Blank, Text(String) }
        var count: u8 = 0;
        var inbox: Map<u8, Seq<u8>> = map![0 => seq![], 1 => seq![]];
        var log: Seq<u8> = seq![7, 8];
        var notes: Set<Note> = set![];
        var net: Bag<u8> = bag![];

        action post { inbox[0].push(count); log.pop(); notes.clear(); net.clear(); }

        process node(me: u8 in 0..2) {
            var term: u8 = 0;
            action tick { term += 1; }
        }
        process keeper {
            var kept: Map<u8, u8> = map![];
            'start: kept.insert(0, 0);
        }
    }
}

#[test]
fn a_mapping_reads_only_the_entries_that_it_looks_up() {
    use watched::{Note, Spec, State};
    let at = At::<Spec>::start();
    let footprint = |look: fn(State) -> bool| {
        let mut runs = at.probe.mapping(&at.state, &|m| m.require(look(m.state())));
        runs.remove(0).1
    };
    let at_once = footprint(|_| true);
    assert_eq!(shown::<Spec>(&at_once), "count notes[Blank] keeper.pc ->");
    let assert_reads = |look, expected: &str| {
        let more = footprint(look)
            .reads
            .into_iter()
            .filter(|it| !at_once.reads.contains(it));
        let names = Vec::from_iter(more.map(|slot| slot.name(Spec::INFO)));
        assert_eq!(names.join(" "), expected);
    };
    assert_reads(|it| it.inbox[1].is_empty(), "inbox[1]");
    assert_reads(|it| it.inbox.len() == 2, "inbox");
    assert_reads(|it| it.log[1] == it.node[0].term, "log[1] node[0]");
    assert_reads(|it| it.net.contains(&3), "net[3]");
    assert_reads(|it| it.keeper.kept.contains_key(&2), "keeper.kept[2]");
    assert_reads(
        |it| it.notes.contains(&Note::Text("a".into())),
        r#"notes[Text("a")]"#,
    );
    assert_reads(
        |it| std::thread::spawn(move || it.log[0] == 7).join().unwrap(),
        "*",
    );
}

spec! {
    mod coercions {
        struct Names { count: u8 }
        impl Names {
            fn get(&self, name: Option<&str>) -> bool { name.is_some() }
            fn contains(&self, names: (&str, &[u8])) -> bool { names.1.contains(&self.count) }
            fn insert(&mut self, name: Option<&str>) { self.count += u8::from(name.is_some()); }
        }
        var names: Names = Names { count: 0 };
        var pairs: Set<(u8, Option<u8>)> = set![];

        process node(me: u8 in 0..1) {
            var own: Names = Names { count: 0 };
            action go {
                let name = String::from("a");
                await names.get(Some(&name)) && names.contains((&name, &[0]));
                await node[me].own.get(Some(&name)) && !pairs.contains(&(me, None));
                own.insert(Some(&name));
                pairs.insert((me, Some(1)));
            }
        }
    }
}

#[test]
fn a_part_of_a_key_is_converted_to_the_type_that_the_method_expects() {
    let expected = "names pairs[(0, None)] node[0].own -> pairs[(0, Some(1))] node[0].own";
    At::<coercions::Spec>::start().take(coercions::Step::NodeGo { me: 0 }, expected);
}
