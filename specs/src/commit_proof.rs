//! Why two-phase commit is consistent: an invariant that every step keeps.

pub use commit_proof::*;
use spec_runtime::{Map, Set};

spec_runtime::spec! {
    /// Two-phase commit, with an inductive invariant that implies its consistency.
    mod commit_proof {
        extends crate::commit;

        /// The bug: the invariant doesn't say that the manager counts only votes that were sent.
        /// It is still true then, but no longer inductive.
        const too_weak: bool = false;

        fn has_voted_yes(rm: Rm) -> bool { msgs.contains(&Msg::Prepared(rm)) }

        fn manager_is_sound() -> bool {
            msgs.contains(&Msg::Commit) == (manager.phase == Phase::Committed)
                && msgs.contains(&Msg::Abort) == (manager.phase == Phase::Aborted)
                && implies!(manager.phase == Phase::Committed, forall!(rm in rms => has_voted_yes(rm)))
                && (too_weak || forall!(rm in manager.prepared => has_voted_yes(rm)))
        }

        fn resource_is_sound(rm: Rm) -> bool {
            match resource[rm].phase {
                Phase::Working => !has_voted_yes(rm),
                Phase::Prepared => has_voted_yes(rm),
                Phase::Committed => manager.phase == Phase::Committed,
                Phase::Aborted => manager.phase == Phase::Aborted || !has_voted_yes(rm),
            }
        }

        /// Whether each node's phase is backed by the messages.
        pub fn is_sound() -> bool {
            manager_is_sound() && forall!(rm in rms => resource_is_sound(rm))
        }

        invariant sound: is_sound();
    }
}

/// Every state that satisfies `sound`, whether or not it is reachable. If a check from all of them
/// holds, then `sound` is inductive and implies `consistent`.
///
/// ```
/// use spec_runtime::Model;
/// use specs::commit_proof::{Spec, sound_states};
///
/// let spec = Spec { n: 2, too_weak: false };
/// spec.checker().starting_from(sound_states(&spec)).run().assert_ok();
/// ```
pub fn sound_states(spec: &Spec) -> Vec<State> {
    use Phase::{Aborted, Committed, Prepared, Working};
    let rms = Rm::all(spec.n);
    let votes = rms.iter().copied().map(Msg::Prepared);
    let messages = Set::from_iter(votes.chain([Msg::Commit, Msg::Abort])).subsets();
    let phases = [Working, Prepared, Committed, Aborted].map(|phase| ResourceVars { phase });
    let resources = Map::all(&rms, phases);
    let mut states = Vec::new();
    for phase in [Working, Committed, Aborted] {
        for prepared in rms.subsets() {
            for msgs in &messages {
                states.extend(resources.iter().map(|resource| State {
                    msgs: msgs.clone(),
                    manager: ManagerVars {
                        phase,
                        prepared: prepared.clone(),
                    },
                    resource: resource.clone(),
                }));
            }
        }
    }
    states.retain(|state| spec.is_sound(state));
    states
}
