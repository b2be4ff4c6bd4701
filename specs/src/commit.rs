//! Two-phase commit over a set of messages that only grows.

pub use commit::*;

spec_runtime::spec! {
    /// Two-phase commit: a manager commits only if every resource manager has prepared.
    mod commit {
        symmetric!(
            /// A resource manager.
            pub Rm
        );
        enum Phase { Working, Prepared, Committed, Aborted }
        enum Msg { Prepared(Rm), Commit, Abort }

        /// How many resource managers there are.
        const n: u8 = 3;
        let rms: Set<Rm> = Rm::all(n);

        /// Everything ever sent, so a message may be received late, twice or never.
        var msgs: Set<Msg> = set![];

        process manager {
            var phase: Phase = Phase::Working;
            var prepared: Set<Rm> = set![];

            action count(rm: Rm in rms) {
                await phase == Phase::Working && msgs.contains(&Msg::Prepared(rm));
                prepared.insert(rm);
            }
            action decide {
                await phase == Phase::Working;
                either {
                    await prepared == rms;
                    phase = Phase::Committed;
                    msgs.insert(Msg::Commit);
                } or {
                    phase = Phase::Aborted;
                    msgs.insert(Msg::Abort);
                }
            }
        }

        process resource(me: Rm in rms) {
            var phase: Phase = Phase::Working;

            action vote(yes: bool in [true, false]) {
                await phase == Phase::Working;
                phase = if yes { Phase::Prepared } else { Phase::Aborted };
                if yes { msgs.insert(Msg::Prepared(me)); }
            }
            action learn {
                either {
                    await msgs.contains(&Msg::Commit);
                    phase = Phase::Committed;
                } or {
                    await msgs.contains(&Msg::Abort);
                    phase = Phase::Aborted;
                }
            }
        }

        fn anyone(wanted: Phase) -> bool {
            exists!(r in rms => resource[r].phase == wanted)
        }

        invariant consistent: !(anyone(Phase::Committed) && anyone(Phase::Aborted));
        reachable all_commit: forall!(r in rms => resource[r].phase == Phase::Committed);
    }
}
