//! The options of a model-checking run.

use std::marker::PhantomData;
use std::path::PathBuf;
use std::time::Duration;

use super::Check;
use crate::explore::{
    Abstraction, CheckReport, new_kernel, new_marked_kernel, new_renamer, option_setters,
};
use crate::machine::{Spec, State};
use crate::{Model, Value};

/// Configures and runs the model checker. [`Model::checker`] makes one.
///
/// By default it checks every property and for deadlock, on all cores. Reaching any limit gives
/// [`Verdict::Incomplete`](crate::Verdict::Incomplete), never a pass.
#[must_use = "nothing is checked until `run` is called"]
pub struct Checker<'a, M: Model> {
    check: Check<'a>,
    spec: PhantomData<fn() -> M>,
}

impl<'a, M: Model> Checker<'a, M> {
    pub(crate) fn new(spec: &M) -> Self {
        Self {
            check: Check::new(Spec::of(spec), new_kernel::<M>, new_marked_kernel::<M>),
            spec: PhantomData,
        }
    }

    pub(crate) fn into_check(self) -> Check<'a> {
        self.check
    }

    option_setters!(check.subject.options);

    /// Counts states that differ only in the names of their `symmetric!` ids as one. Each state
    /// costs more, and there may be up to n! times fewer. The spec is audited for symmetry, in
    /// every state of a model of up to 100,000. Temporal properties are refused.
    pub fn symmetry(mut self, reduce: bool) -> Self {
        self.check.subject.symmetry = reduce.then_some(new_renamer::<M>);
        self
    }

    /// Counts states with equal views as one, and checks and explores only the first that is found.
    /// That is sound only if what the view leaves out, such as a history, affects neither steps nor
    /// properties. Temporal properties are refused.
    pub fn view<V: Value>(mut self, view: impl Fn(&M::State) -> V + Sync + 'a) -> Self {
        self.check.subject.view = Some(Box::new(move |state, out| view(state.typed()).encode(out)));
        self
    }

    /// Compares whole states instead of 64-bit fingerprints, so that none can be missed. It takes
    /// several times the time and memory.
    pub fn exact(mut self, exact: bool) -> Self {
        self.check.subject.exact = exact;
        self
    }

    /// Whether to remember what steps and properties gave, and not run them again on the same
    /// values. By default that is done for as long as it pays. It never changes a verdict.
    pub fn remember_steps(mut self, remember: bool) -> Self {
        self.check.subject.remembers = Some(remember);
        self
    }

    /// Audits every state, where a large model otherwise has a sample audited. The audit expands a
    /// state again, to see that its steps are deterministic and, with [`symmetry`](Self::symmetry),
    /// symmetric. It takes several times as long.
    pub fn full_audit(mut self, audit: bool) -> Self {
        self.check.full_audit = audit;
        self
    }

    /// Goes on after a violation, until every property has a verdict, and each that is violated has
    /// a [counterexample](CheckReport::counterexamples) of its own. It takes a search for each.
    pub fn continue_after_violation(mut self, go_on: bool) -> Self {
        self.check.continues = go_on;
        self
    }

    /// Also finds a shortest way to a state where the `reachable` of this name holds, for
    /// [`CheckReport::witness`].
    pub fn witness(mut self, reachable: impl Into<String>) -> Self {
        self.check.witness = Some(reachable.into());
        self
    }

    /// Begins in these states, at whatever labels they have, in place of the spec's initial ones.
    /// Nothing checks that the spec can reach them, so the report marks the start as assumed.
    ///
    /// An invariant is inductive if it holds from every state that satisfies it.
    pub fn starting_from(mut self, states: impl IntoIterator<Item = M::State>) -> Self {
        self.check.subject.spec.starts = Some(states.into_iter().map(State::new::<M>).collect());
        self
    }

    /// Lets a temporal property hold although a constraint cut behaviours off. A pass then says
    /// nothing of a behaviour that leaves the constraint, and a fair process may always do so.
    pub fn bounded_liveness(mut self, accept: bool) -> Self {
        self.check.bounded_liveness = accept;
        self
    }

    /// Also checks, as the property `refinement`, that `map` takes each initial state to one of
    /// `spec`, and each step to a step of `spec` or to no change.
    pub fn refines<A: Model>(
        self,
        spec: A,
        map: impl Fn(&M::State) -> A::State + Sync + 'a,
    ) -> Self {
        self.with_abstraction(spec, map, false)
    }

    /// As [`Self::refines`], and each fair behaviour must map to a fair behaviour of `spec`. That
    /// is a temporal property.
    pub fn refines_with_fairness<A: Model>(
        self,
        spec: A,
        map: impl Fn(&M::State) -> A::State + Sync + 'a,
    ) -> Self {
        self.with_abstraction(spec, map, true)
    }

    fn with_abstraction<A: Model>(
        mut self,
        spec: A,
        map: impl Fn(&M::State) -> A::State + Sync + 'a,
        with_fairness: bool,
    ) -> Self {
        let abstraction = Abstraction::new::<M, A>(&spec, map, with_fairness);
        self.check.subject.abstractions.push(abstraction);
        self
    }

    /// Stops once there are more distinct states than this. There is no limit by default.
    pub fn max_states(mut self, states: u64) -> Self {
        self.check.subject.options.limits.states = states;
        self
    }

    /// Explores behaviours of at most this many states; a million by default.
    pub fn max_depth(mut self, depth: usize) -> Self {
        self.check.subject.options.limits.depth = depth;
        self
    }

    /// Stops before the search's own data passes this many bytes or, with a
    /// [`work_dir`](Self::work_dir), moves it to disk. The default is half of the free memory.
    ///
    /// Without a `work_dir`, it also stops at one step that takes as much, and at least 128 MiB.
    pub fn max_memory(mut self, bytes: u64) -> Self {
        self.check.subject.options.limits.memory = Some(bytes);
        self
    }

    /// Stops at a state whose encoding has grown by more than this many bytes since the initial
    /// states; 32 KiB by default. It catches a collection that grows for ever.
    pub fn max_state_growth(mut self, bytes: usize) -> Self {
        self.check.subject.options.limits.state_growth = bytes;
        self
    }

    /// Moves what doesn't fit in [`max_memory`](Self::max_memory) to this folder, and keeps
    /// checkpoints there. It is made if need be, and serves one run at a time. Temporal properties
    /// and [`exact`](Self::exact) are refused.
    pub fn work_dir(mut self, folder: impl Into<PathBuf>) -> Self {
        self.check.scale.work_dir = Some(folder.into());
        self.check.subject.options.limits.may_spill = true;
        self
    }

    /// Writes a checkpoint to the [`work_dir`](Self::work_dir) this often, and on stopping at the
    /// limit on time, states or depth.
    pub fn checkpoint_every(mut self, interval: Duration) -> Self {
        self.check.scale.saving.every = Some(interval);
        self
    }

    /// Goes on from the checkpoint in the [`work_dir`](Self::work_dir). If there is none, it begins
    /// at the start, with a warning. Limits and the number of threads may differ from the earlier
    /// run's; what is checked may not.
    pub fn resume(mut self, resume: bool) -> Self {
        self.check.scale.saving.resume = resume;
        self
    }

    /// Runs as one process of a cluster. `hosts` has a `host:port` for each, and this one listens
    /// on `hosts[process]`. Every process runs the same check, and gets the whole result.
    ///
    /// The connections have no authentication, and belong on a trusted network. Temporal
    /// properties and checkpoints are refused. It needs the `cluster` feature.
    #[cfg(feature = "cluster")]
    pub fn cluster(mut self, hosts: impl IntoIterator<Item: AsRef<str>>, process: usize) -> Self {
        let hosts = hosts.into_iter().map(|host| host.as_ref().to_owned());
        self.check.scale.cluster = Some((hosts.collect(), process));
        self
    }

    /// Fails when another process of the [`cluster`](Self::cluster) doesn't join, or is silent, for
    /// this long; 30 seconds by default, and at least one.
    #[cfg(feature = "cluster")]
    pub fn peer_timeout(mut self, timeout: Duration) -> Self {
        self.check.scale.peer_timeout = Some(timeout);
        self
    }

    /// Runs the check.
    pub fn run(self) -> CheckReport<M> {
        CheckReport::new(self.check.run())
    }
}
