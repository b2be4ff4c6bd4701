//! A lease service over a network that loses and duplicates messages.
//!
//! Its implementation runs on tokio, and is in `examples/lease_service`.

pub use lease::*;

spec_runtime::spec! {
    /// A server leases one resource to one client at a time.
    mod lease {
        use spec_runtime::parts::{Envelope, Lapse, Network, NetworkKind, Time, Timer};

        symmetric!(
            /// A client.
            pub Id
        );
        #[derive(Copy)]
        enum Node { Server, Client(Id) }
        /// Each names a round, which is one attempt by a client to get the lease.
        enum Message { Request(u32), Grant(u32) }
        enum Phase { Idle, Waiting, Holding }
        type Packet = Envelope<Node, Message>;

        /// How many clients there are.
        const clients: u8 = 2;
        /// How many attempts each makes.
        const rounds: u32 = 1;
        /// How long a lease lasts.
        const duration: u64 = 3;
        /// How long a client waits before it sends its request again.
        const patience: u64 = 2;
        /// How early or late a timer may fire.
        const slack: u64 = 0;
        /// What the network promises.
        const network: NetworkKind = NetworkKind::UNORDERED.lossy().duplicating();
        /// The bug: a client counts its lease from the grant's arrival, and not from its request.
        const count_from_receipt: bool = false;
        /// The bug: the server takes a duplicated request for a renewal.
        const renew_on_duplicate: bool = false;
        let everyone: Set<Id> = Id::all(clients);

        var net: Network<Node, Message> = Network::new(network);
        var time: Time = Time::new(slack);

        macro post(from: Node, to: Node, message: Message) {
            await net.has_room(from, to);
            net.send(from, to, message);
        }

        process server {
            var holder: Option<Id> = None;
            /// The last round that each client was granted.
            var granted: Map<Id, u32> = Map::from_fn(everyone, |_| 0);
            var expiry: Timer = Timer::deadline(slack);

            action receive(m: Packet in net.deliverable_to(Node::Server)) {
                net.receive(&m);
                let (Node::Client(c), Message::Request(round)) = (m.from, m.body) else { return; };
                let is_duplicate = holder == Some(c) && round == granted[c];
                let is_new = round > granted[c] && holder.is_none_or(|holder| holder == c);
                if is_new || (is_duplicate && renew_on_duplicate) {
                    holder = Some(c);
                    granted[c] = round;
                    expiry.start(duration);
                }
                // A duplicate may mean that the grant was lost.
                if is_new || is_duplicate {
                    post(Node::Server, m.from, Message::Grant(round));
                }
            }

            #[fair]
            action expire {
                await expiry.is_due();
                expiry.stop();
                holder = None;
            }
        }

        process client(me: Id in everyone) {
            var phase: Phase = Phase::Idle;
            var round: u32 = 0;
            var lease: Timer = Timer::deadline(slack);
            var retry: Timer = Timer::new(slack);

            macro request() {
                post(Node::Client(me), Node::Server, Message::Request(round));
                retry.start(patience);
            }

            /// The server starts its timer later than this, so the client's runs out first.
            action ask {
                await phase == Phase::Idle && round < rounds;
                phase = Phase::Waiting;
                round += 1;
                lease.start(duration);
                request();
            }

            action ask_again {
                await retry.is_due();
                request();
            }

            action receive(m: Packet in net.deliverable_to(Node::Client(me))) {
                net.receive(&m);
                if phase == Phase::Waiting && m.body == Message::Grant(round) {
                    phase = Phase::Holding;
                    retry.stop();
                    if count_from_receipt { lease.start(duration); }
                }
            }

            #[fair]
            action let_go {
                await lease.is_due();
                phase = Phase::Idle;
                lease.stop();
                retry.stop();
            }
        }

        action lose(m: Packet in net.losable()) { net.lose(&m); }

        #[fair]
        action tick(lapse: Lapse in sample([Lapse::By(1)])) {
            await let Some(passed) = time.advance(lapse);
            await server.expiry.elapse(passed);
            for c in everyone {
                await client[c].lease.elapse(passed) && client[c].retry.elapse(passed);
            }
        }

        /// The clients that may be using the resource.
        fn users() -> Set<Id> {
            let is_using = |c: &Id| client[c].phase == Phase::Holding && !client[c].lease.is_due();
            everyone.iter().copied().filter(is_using).collect()
        }

        watch using: users();
        invariant exclusive: users().len() <= 1;
        property every_lease_ends: always(eventually(server.holder.is_none()));
    }
}
