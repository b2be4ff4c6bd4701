//! The algorithm.

use ewd998::{Message, Node, Token};
use spec_runtime::prelude::*;

spec! {
    /// Safra's termination detection: node 0 finds out that all nodes are idle and that no work is
    /// on its way to any of them.
    ///
    /// Each node keeps the balance of the work that it has sent and received. A token goes round
    /// the ring, from node `n - 1` down to node 0, and adds the balances up. A total of zero isn't
    /// enough, since the token reads them at different times. So a node that receives work turns
    /// black, a black node dirties the token, and a dirty token proves nothing.
    pub mod ewd998 {
        /// A position on the ring.
        type Node = u16;

        /// What a round has learned so far.
        struct Token {
            /// The total of the balances of the nodes that it has passed.
            sum: i32,
            /// Whether any of them was black.
            dirty: bool,
        }

        /// What travels between nodes.
        enum Message {
            /// Wakes its receiver.
            Work,
            /// There is exactly one.
            Token(Token),
        }

        /// The number of nodes.
        const n: Node = 3;
        /// Model checking stops where a node's balance is above this.
        const max_balance: i32 = 1;
        /// Model checking stops where an inbox is longer than this.
        const max_inbox: usize = 2;
        /// A bug: receiving work doesn't turn a node black.
        const no_blacken: bool = false;
        assume n >= 2;

        /// Messages may be taken in any order.
        var inbox: Map<Node, Seq<Message>> = first_inboxes(n);

        process node(me: Node in 0..n) {
            /// Whether it has work to do.
            var active: bool in [true, false];
            /// Whether it has received work since it last held the token.
            var black: bool = false;
            /// Work sent, less work received.
            var balance: i32 = 0;

            /// Hands work to another node.
            action send(to: Node in 0..n) {
                await active && to != me;
                inbox[to].push(Message::Work);
                balance += 1;
            }

            /// Takes the work that is at some position in the inbox.
            action receive(slot: usize in work_slots(me)) {
                inbox[me].remove(slot);
                balance -= 1;
                active = true;
                if !no_blacken {
                    black = true;
                }
            }

            /// Runs out of work.
            action deactivate {
                await active;
                active = false;
            }

            /// Node 0 sends a clean token round, as the last one proved nothing.
            #[fair]
            action start_round {
                await me == 0;
                let token = take_token();
                await token.dirty || black || token.sum + balance != 0;
                inbox[n - 1].push(Message::Token(Token { sum: 0, dirty: false }));
                black = false;
            }

            /// Any other node passes the token on, once it is idle.
            #[fair]
            action pass_token {
                await me != 0 && !active;
                let token = take_token();
                let passed = Token { sum: token.sum + balance, dirty: token.dirty || black };
                inbox[me - 1].push(Message::Token(passed));
                black = false;
            }

            macro take_token() -> Token {
                await let Some((slot, token)) = find_token(&inbox[me]);
                inbox[me].remove(slot);
                token
            }
        }

        fn work_slots(i: Node) -> Seq<usize> {
            (0..inbox[i].len()).filter(|slot| inbox[i][*slot] == Message::Work).collect()
        }

        /// Whether node 0 concludes that the computation has ended.
        pub fn detected() -> bool {
            find_token(&inbox[0]).is_some_and(|(_, token)| {
                !node[0].active && !node[0].black && !token.dirty && token.sum + node[0].balance == 0
            })
        }

        /// Whether it really has.
        pub fn quiet() -> bool {
            forall!(i in 0..n => !node[i].active && !inbox[i].contains(&Message::Work))
        }

        constraint bound:
            forall!(i in 0..n => node[i].balance <= max_balance && inbox[i].len() <= max_inbox);

        invariant no_false_detection: implies!(detected(), quiet());
        property eventually_detected: leads_to(quiet(), detected());
    }
}

/// Node 0 has a dirty token, so that it will start a round.
pub(super) fn first_inboxes(n: Node) -> Map<Node, Seq<Message>> {
    let mut inboxes = Map::from_fn(0..n, |_| seq![]);
    inboxes.insert(
        0,
        seq![Message::Token(Token {
            sum: 0,
            dirty: true
        })],
    );
    inboxes
}

/// The token and its position, if it is in this inbox.
pub(super) fn find_token(inbox: &Seq<Message>) -> Option<(usize, Token)> {
    inbox
        .iter()
        .enumerate()
        .find_map(|(slot, message)| match message {
            Message::Token(token) => Some((slot, token.clone())),
            Message::Work => None,
        })
}
