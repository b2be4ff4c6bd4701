//! The implementations, driven from their specs with no scenario written for them.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Mutex;

use spec_runtime::{Behaviour, DriveReport, Matcher, Model, Simulator};
use specs::snapshot_store::system::Store;
use specs::{raft, snapshot_store, two_phase};

fn walks<M: Model>(spec: &M, seed: u64) -> Simulator<M> {
    spec.simulator().seed(seed).walks(150).depth(40)
}

/// `drive` takes a seed, and whether the implementation has its bug.
#[track_caller]
fn assert_finds_the_bug<M: Model>(shortest: usize, drive: impl Fn(u64, bool) -> DriveReport<M>) {
    drive(0, false).assert_accepted();
    for seed in 0..5 {
        let report = drive(seed, true);
        report.assert_rejected();
        assert!(
            (shortest..=2 * shortest).contains(&report.steps().len()),
            "{report}"
        );
    }
}

#[test]
fn two_phase_counts_a_repeated_vote() {
    use two_phase::bench::{Bench, explain};
    let spec = two_phase::Spec::default();
    // One participant prepares, its vote is counted three times, and then the manager takes no more.
    assert_finds_the_bug(5, |seed, bug| {
        walks(&spec, seed).drive(|_| Bench::new(3, bug), Bench::apply, explain)
    });
}

#[test]
fn the_store_forgets_its_snapshot() {
    use snapshot_store::bench::{apply, explain};
    let spec = snapshot_store::Spec::default();
    // Begin, increment and commit; then begin, and increment from the old value.
    assert_finds_the_bug(5, |seed, bug| {
        walks(&spec, seed).drive(|_| Store::new(bug), apply, explain)
    });
}

#[test]
fn raft_takes_half_for_a_majority() {
    use raft::bench::{Bench, explain};
    // Of three servers, a candidate's own vote is half. Of four, it times out and asks another,
    // which steps down and votes, and that vote is counted.
    for (servers, shortest) in [(3, 1), (4, 5)] {
        let spec = raft::Spec {
            servers,
            max_term: 2,
            max_log: 2,
            max_msgs: 3,
            half_quorum: false,
        };
        assert_finds_the_bug(shortest, |seed, bug| {
            walks(&spec, seed).drive(|_| Bench::new(servers, bug), Bench::apply, explain)
        });
    }
}

#[test]
fn a_counterexample_of_the_spec_elects_two_leaders_in_the_faulty_implementation_alone() {
    use raft::bench::{Bench, Observed, explain};
    use raft::system::Event;
    let spec = raft::Spec {
        half_quorum: true,
        ..Default::default()
    };
    let checked = spec.checker().deadlock(false).run();
    checked.assert_violates("one_leader_per_term");
    let file = tempfile::NamedTempFile::new().unwrap();
    checked.behaviour().unwrap().save(&file).unwrap();

    let replay = |has_bug| {
        let mut leaders = Vec::new();
        let watching = |bench: &mut Bench, step: &raft::Step| {
            let observed = bench.apply(step);
            leaders.extend(observed.iter().filter_map(|one| match one {
                Observed::Did(Event::Elected { server, term: 1 }) => Some(*server),
                _ => None,
            }));
            observed
        };
        let behaviour = Behaviour::load(&file).unwrap();
        (
            spec.replay(&behaviour)
                .drive(|_| Bench::new(3, has_bug), watching, explain),
            leaders,
        )
    };
    let (faulty, leaders) = replay(true);
    faulty.assert_violates("one_leader_per_term");
    assert_eq!(BTreeSet::from_iter(leaders).len(), 2);

    let (repaired, leaders) = replay(false);
    repaired.assert_rejected();
    assert!(leaders.is_empty());
    assert!(matches!(
        repaired.steps().last(),
        Some(raft::Step::ServerBecomeLeader { .. })
    ));
    assert!(
        repaired.to_string().contains("observed: [Refused]"),
        "{repaired}"
    );
}

/// How many steps it takes to give each transition a shortest behaviour of its own.
fn steps_one_by_one<S: Ord, T>(initial: &S, transitions: &BTreeSet<(S, T, S)>) -> u64 {
    let mut targets = BTreeMap::<_, Vec<_>>::new();
    for (from, _, to) in transitions {
        targets.entry(from).or_default().push(to);
    }
    let (mut queue, mut steps) = (VecDeque::from([(initial, 1)]), 0);
    while let Some((state, length)) = queue.pop_front() {
        for target in targets.remove(state).unwrap_or_default() {
            steps += length;
            queue.push_back((target, length + 1));
        }
    }
    steps
}

/// Drives a tour in which every step is taken as asked.
#[track_caller]
fn assert_tour_is_whole_and_short<M: Model>(spec: &M) {
    let (taken, mut steps, mut initial) = (Mutex::new(BTreeSet::new()), 0, None);
    let recording = |step: &M::Step, m: &Matcher<M>| {
        let before = m.state();
        m.step(step.clone())?;
        taken
            .lock()
            .unwrap()
            .insert((before, step.clone(), m.state()));
        Ok(())
    };
    let counting = |(): &mut (), step: &M::Step| {
        steps += 1;
        step.clone()
    };
    let report = spec
        .tour()
        .drive(|state| initial = Some(state.clone()), counting, recording);
    report.assert_accepted();
    let checked = spec.checker().deadlock(false).run();
    let transitions: u64 = checked.coverage().map(|(_, count)| count).sum();
    let taken = taken.into_inner().unwrap();
    assert_eq!(taken.len() as u64, transitions);
    assert_eq!(report.transitions_covered(), Some(transitions));
    let one_by_one = steps_one_by_one(&initial.unwrap(), &taken);
    assert!(2 * steps < one_by_one, "{steps} against {one_by_one}");
}

#[test]
fn a_tour_takes_every_transition_that_the_checker_counts_in_few_steps() {
    assert_tour_is_whole_and_short(&two_phase::Spec::default());
    assert_tour_is_whole_and_short(&raft::Spec {
        servers: 2,
        ..Default::default()
    });
}

#[test]
fn tours_pass_the_correct_implementations_and_fail_the_faulty_ones() {
    let two_phase = |bug| {
        use two_phase::bench::{Bench, explain};
        two_phase::Spec::default()
            .tour()
            .drive(|_| Bench::new(3, bug), Bench::apply, explain)
    };
    let store = |bug| {
        use snapshot_store::bench::{apply, explain};
        snapshot_store::Spec {
            keys: 1,
            ..Default::default()
        }
        .tour()
        .drive(|_| Store::new(bug), apply, explain)
    };
    two_phase(false).assert_accepted();
    two_phase(true).assert_rejected();
    store(false).assert_accepted();
    store(true).assert_rejected();
}
