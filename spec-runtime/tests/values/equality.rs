//! A hand-written `PartialEq` or `Ord` hides no write, from any engine.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use spec_runtime::history::objects::{Register, RegisterOp};
use spec_runtime::history::{History, Object, SpecObject};
use spec_runtime::prelude::*;
use spec_runtime::{Behaviour, CheckReport};

use crate::{Job, assert_says, compare_by, take, tried};

spec! { mod retries {
    const limit: u8 = 5;
    var job: Job = tried(0);
    #[fair] action retry { await job.tries < limit; job.tries += 1; }
    action idle { skip; }
    invariant few_tries: job.tries < 3;
    transition never_retried: old!(job.tries) == job.tries;
    transition same_priority: old!(job) == job;
    property gives_up: eventually(job.tries == limit);
    property recovers: always(eventually(job.tries == 0));
}}

#[test]
fn the_checker_sees_each_write() {
    let spec = retries::Spec::default();
    let only = |name| spec.checker().only([name]).run();
    let report = only("few_tries");
    report.assert_violates("few_tries");
    assert_eq!(report.counterexample().unwrap().states().len(), 4);
    assert_says(&report, "job.tries = 3");
    only("never_retried").assert_violates("never_retried");
    only("recovers").assert_violates("recovers");
    only("gives_up").assert_ok();
}

#[test]
fn a_specs_own_comparison_means_what_its_author_wrote() {
    let report = retries::Spec::default()
        .checker()
        .only(["same_priority"])
        .run();
    report.assert_ok();
    assert_eq!(report.distinct_states(), 6);
}

#[test]
fn walks_logs_and_replays_see_each_write() {
    let spec = retries::Spec::default();
    for name in ["few_tries", "never_retried"] {
        let report = spec.simulator().seed(1).walks(20).only([name]).run();
        report.assert_violates(name);
        let log = Log::from_iter([(); 3].map(|()| retries::Step::Retry));
        spec.validator(take)
            .only([name])
            .run(&log)
            .assert_violates(name);
        let walks = spec.simulator().seed(1).walks(20).only([name]);
        walks
            .drive(|_| (), |(), step| step.clone(), take)
            .assert_violates(name);
    }
    let report = spec.checker().only(["never_retried"]).run();
    spec.replay(&saved(&report))
        .run()
        .assert_violates("never_retried");
}

fn saved<M: Model>(report: &CheckReport<M>) -> Behaviour {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("saved.json");
    report.behaviour().unwrap().save(&file).unwrap();
    Behaviour::load(&file).unwrap()
}

spec! { mod spinning {
    const period: u8 = 2;
    var job: Job = tried(0);
    #[fair] action turn { job.tries = (job.tries + 1) % period; }
    property settles: eventually(always(job.tries == 0));
}}

#[test]
fn a_cycle_closes_only_where_every_field_repeats() {
    let report = spinning::Spec { period: 2 }.check();
    report.assert_violates("settles");
    let behaviour = saved(&report);
    let replay = |period| spinning::Spec { period }.replay(&behaviour).run();
    replay(2).assert_violates("settles");
    assert_eq!(replay(3).property(), None);
}

spec! { mod containers {
    enum Slot { Empty, Full(Job) }
    struct Desk { slot: Slot }
    const kind: u8 = 0;

    var option: Option<Job> = Some(tried(0));
    var result: Result<u8, Job> = Err(tried(0));
    var tuple: (u8, Job) = (0, tried(0));
    var array: [Job; 2] = [tried(0); 2];
    var boxed: Box<Job> = Box::new(tried(0));
    var desk: Desk = Desk { slot: Slot::Full(tried(0)) };
    var seq: Seq<Box<Job>> = seq![Box::new(tried(0))];
    var long_seq: Seq<Job> = seq![tried(0); 40];
    var values: Map<u8, Job> = Map::from_fn(0..40, |_| tried(0));
    var keys: Map<Job, u8> = map![tried(0) => 0];
    var set: Set<Job> = set![tried(0)];
    var bag: Bag<Job> = bag![tried(0)];
    var vec: Vec<Job> = vec![tried(0)];
    var deque: VecDeque<Job> = VecDeque::from([tried(0)]);
    var tree_set: BTreeSet<Job> = BTreeSet::from([tried(0)]);
    var tree_map: BTreeMap<u8, Job> = BTreeMap::from([(0, tried(0))]);

    action write(job: Job in (0..4).map(tried)) {
        match kind {
            0 => option = Some(job),
            1 => result = Err(job),
            2 => tuple.1 = job,
            3 => array[1] = job,
            4 => *boxed = job,
            5 => desk.slot = Slot::Full(job),
            6 => *seq[0] = job,
            // A write to a long collection that is shared makes a tree.
            7 => { let _shared = long_seq; long_seq[39] = job; }
            8 => { let _shared = values; values[39] = job; }
            9 => keys = map![job => 0],
            10 => { set.replace(job); }
            11 => bag = bag![job],
            12 => vec[0] = job,
            13 => deque[0] = job,
            14 => { tree_set.replace(job); }
            _ => { tree_map.insert(0, job); }
        }
    }
}}

#[test]
fn no_container_hides_a_write() {
    for kind in 0..16 {
        let spec = containers::Spec { kind };
        let report = spec.check();
        report.assert_ok();
        assert_eq!(report.distinct_states(), 4, "in container {kind}");
        let tour = spec.tour().drive(|_| (), |(), step| step.clone(), take);
        assert_eq!(
            tour.transitions_covered(),
            Some(4 * 4),
            "in container {kind}"
        );
    }
}

spec! { mod processes {
    procedure retry(job: Job) {
        'again: while job.tries < 3 { job.tries += 1; }
    }
    process caller { 'start: call retry(tried(0)); }
    process worker(me: Job in [tried(7)]) {
        var own: Job = tried(0);
        action bump { await own.tries < 2; own.tries += 1; }
    }
}}

#[test]
fn frames_and_the_variables_of_processes_hide_no_write() {
    let report = processes::Spec {}.checker().deadlock(false).run();
    report.assert_ok();
    // The caller is at its start, at one of four turns of the loop, or done.
    assert_eq!(report.distinct_states(), 6 * 3);
}

#[test]
fn a_log_names_a_process_by_all_of_its_id() {
    let bump = |tries| {
        let log = Log::from_iter([processes::Step::WorkerBump { me: tried(tries) }]);
        processes::Spec {}.validator(take).run(&log)
    };
    bump(7).assert_accepted();
    bump(8).assert_rejected();
}

spec! { mod choices {
    var job: Job in [tried(0), tried(1)];
    action listed(new: Job in [tried(2)]) { job = new; }
    action held(new: Job in set![tried(2)]) { job = new; }
    action any { with new in [tried(3), tried(4)]; job = new; }
    property avoids(other: Job in [tried(9), tried(4)]): always(job.tries != other.tries);
}}

#[test]
fn a_log_may_give_only_an_argument_that_is_on_offer() {
    let steps = |new| [choices::Step::Listed { new }, choices::Step::Held { new }];
    let validate = |step| {
        choices::Spec {}
            .validator(take)
            .run(&Log::from_iter([step]))
    };
    steps(tried(2))
        .map(validate)
        .iter()
        .for_each(|report| report.assert_accepted());
    steps(tried(5))
        .map(validate)
        .iter()
        .for_each(|report| report.assert_rejected());
}

#[test]
fn choices_that_compare_equal_are_all_tried() {
    choices::Spec {}.check().assert_violates("avoids");
    let observe = |tries: &u8, m: &Matcher<choices::Spec>| {
        m.step(choices::Step::Any)?;
        m.require_eq(m.state().job.tries, *tries)
    };
    let log = Log::from_iter([3, 4, 4, 3]);
    choices::Spec {}
        .validator(observe)
        .run(&log)
        .assert_accepted();

    let object = SpecObject::new(
        choices::Spec {},
        |(): &(), ret: Option<&u8>, m: &Matcher<_>| observe(ret.unwrap(), m),
    );
    let mut history = History::new();
    for tries in [4, 3] {
        history.call(0, ());
        history.returned(0, tries);
    }
    assert!(history.is_linearizable(&object));
}

#[test]
fn a_registers_compare_and_set_is_a_write() {
    let register = Register::new(tried(0));
    let cas = RegisterOp::Cas(tried(0), tried(1));
    assert!(!Object::is_read_only(&register, &cas, None));
}

spec! { mod counter {
    const first: u8 = 0;
    const stride: u8 = 1;
    var n: u8 = first;
    action add { await n < 4; n += stride; }
}}

#[test]
fn a_refinement_must_match_every_field() {
    let refines = |first, stride| {
        let checker = counter::Spec { first, stride }.checker().deadlock(false);
        let as_job = |state: &counter::State| retries::State {
            job: tried(state.n),
        };
        checker.refines(retries::Spec::default(), as_job).run()
    };
    refines(0, 1).assert_ok();
    assert!(refines(0, 2).counterexample().is_some());
    assert!(refines(1, 1).counterexample().is_some());
}

#[test]
fn a_view_is_told_apart_by_every_field() {
    let checker = counter::Spec::default().checker().deadlock(false);
    assert_eq!(
        checker.view(|state| tried(state.n)).run().distinct_states(),
        5
    );
}

symmetric!(pub Node);

/// All are equal.
#[derive(Clone, Debug, Value)]
pub struct Link(Node);
compare_by!(Link, |_, _| Ordering::Equal);

spec! { mod links {
    let nodes: Set<Node> = Node::all(4);
    var next: Map<Node, Link> = Map::from_fn(nodes, Link);
    action point(from: Node in nodes, to: Node in nodes) { next[from] = Link(to); }
}}

#[test]
fn symmetry_tells_renamings_apart_by_every_field() {
    let states = |symmetry| {
        let report = links::Spec {}.checker().symmetry(symmetry).run();
        report.assert_ok();
        report.distinct_states()
    };
    // Four points have 19 functions to themselves, up to renaming (OEIS A001372).
    assert_eq!([states(false), states(true)], [4 * 4 * 4 * 4, 19]);
}

#[test]
fn steps_and_states_are_sorted_by_their_fields_own_order_and_never_tied() {
    let state = |priority, tries| retries::State {
        job: Job { priority, tries },
    };
    assert!(state(0, 9) < state(1, 0));
    assert!(state(1, 0).cmp(&state(1, 1)).is_ne());
    let (listed, held) = (
        choices::Step::Listed { new: tried(9) },
        choices::Step::Held { new: tried(0) },
    );
    assert!(listed < held && held < choices::Step::Any);
    const ANY: choices::Step = choices::Step::Any;
    assert!(!matches!(held, ANY));
}
