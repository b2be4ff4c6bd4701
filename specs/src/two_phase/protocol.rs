//! The protocol.

spec_runtime::spec! {
    /// Two-phase commit: the manager commits once it has counted a vote from every resource
    /// manager, and may abort at any time before.
    ///
    /// A message may arrive more than once, so the manager has to remember whose votes it has.
    pub mod two_phase {
        symmetric!(
            /// A resource manager.
            pub Rm
        );

        /// How far a resource manager has come.
        enum Status { Working, Prepared, Committed, Aborted }

        /// What the manager decides.
        enum Outcome { Commit, Abort }

        /// What is sent.
        enum Message {
            /// A vote to commit, for the manager.
            Prepared(Rm),
            /// The decision, for every resource manager.
            Decided(Outcome),
        }

        /// The number of resource managers.
        const rms: u8 = 3;
        /// A bug: the manager counts a vote again each time that it arrives.
        const count_repeats: bool = false;
        let everyone: Set<Rm> = Rm::all(rms);

        /// Everything ever sent, so a message may be received late, twice or never.
        var sent: Set<Message> = set![];

        process manager {
            /// Who has voted to commit.
            var votes: Set<Rm> = set![];
            /// What `count_repeats` keeps instead: every vote received, in order.
            var vote_list: Seq<Rm> = seq![];
            /// The decision, once there is one.
            var outcome: Option<Outcome> = None;

            fn has_all_votes() -> bool {
                let tally = if count_repeats { vote_list.len() } else { votes.len() };
                tally == everyone.len()
            }

            macro decide(decision: Outcome) {
                await outcome.is_none();
                outcome = Some(decision);
                sent.insert(Message::Decided(decision));
            }

            /// Receives a vote, perhaps not for the first time.
            action receive_vote(from: Rm in everyone) {
                await outcome.is_none() && !has_all_votes();
                await sent.contains(&Message::Prepared(from));
                if count_repeats {
                    vote_list.push(from);
                } else {
                    votes.insert(from);
                }
            }

            /// Decides to commit.
            action commit {
                await has_all_votes();
                decide(Outcome::Commit);
            }

            /// Gives up waiting.
            action abort {
                decide(Outcome::Abort);
            }

            'finish: await outcome.is_some();
        }

        process rm(me: Rm in everyone) {
            /// How far it has come.
            var status: Status = Status::Working;

            /// Votes to commit, and so gives up its right to abort alone.
            action prepare {
                await status == Status::Working;
                status = Status::Prepared;
                sent.insert(Message::Prepared(me));
            }

            /// Aborts without telling anyone: the manager will never have its vote.
            action refuse {
                await status == Status::Working;
                status = Status::Aborted;
            }

            /// Receives the decision and obeys it.
            action learn(decision: Outcome in [Outcome::Commit, Outcome::Abort]) {
                await sent.contains(&Message::Decided(decision));
                status = match decision {
                    Outcome::Commit => Status::Committed,
                    Outcome::Abort => Status::Aborted,
                };
            }
        }

        fn anyone_has(wanted: Status) -> bool {
            exists!(r in everyone => rm[r].status == wanted)
        }

        invariant agreement: !(anyone_has(Status::Committed) && anyone_has(Status::Aborted));
    }
}
