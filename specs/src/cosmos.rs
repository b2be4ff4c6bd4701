//! Azure Cosmos DB's five consistency levels, as one client sees them.
//!
//! The store keeps every version of one number. The client reads it, adds one, and writes that
//! back, for ever. A level decides how old a version a read may return, and each level has an
//! invariant that says what it promises. Every invariant is checked at every level, so choose
//! among them with `--only`; a weak level breaks the promises of the stronger ones.
//!
//! The states are those of `swscrw`, the single-client spec that Microsoft published with the
//! database, and so is a flaw. `ConsistentPrefix` and `BoundedStaleness` promise that reads never
//! go back in time, but nothing in the store makes it so: each read picks a version without regard
//! to the last. The client reads 0, writes 1, reads 1, writes 2, and may then read 0 again. With
//! `k = 1` the window of two versions hides this, and with `k = 2` it shows:
//!
//! ```text
//! specs check cosmos --set consistency=BoundedStaleness --set k=2 --only bounded_staleness
//! ```
//!
//! `monotonic_reads` repairs it: a request then names the version that the client last read, and
//! the store answers with nothing older.

pub use cosmos::*;

spec_runtime::spec! {
    /// Azure Cosmos DB's five consistency levels, with a client that reads, adds one and writes.
    mod cosmos {
        enum Consistency { Eventual, ConsistentPrefix, Session, BoundedStaleness, Strong }

        /// A position in the store's list of versions.
        type Version = usize;

        enum Request {
            /// `session` is the latest version that the client has read or written. `last_read` is
            /// the latest that it has read, if it asks for monotonic reads.
            Read { session: Version, last_read: Version },
            Write { value: u8, session: Version },
        }

        enum Response {
            Found { value: u8, version: Version },
            Written { value: u8, version: Version },
        }

        /// The level at which the store answers reads.
        const consistency: Consistency = Consistency::Strong;
        /// How many versions a `BoundedStaleness` read may lag behind.
        const k: usize = 2;
        /// How many writes the client completes before checking stops.
        const max_op: u8 = 4;
        /// Repairs `ConsistentPrefix` and `BoundedStaleness`, whose reads may go back in time.
        const monotonic_reads: bool = false;

        var requests: Seq<Request> = seq![];
        var responses: Seq<Response> = seq![];

        process store {
            /// Every value ever written, oldest first.
            var versions: Seq<u8> = seq![0];
            var request: Option<Request> = None;

            fn oldest_readable(session: Version, last_read: Version) -> Version {
                match consistency {
                    Consistency::Eventual => 0,
                    Consistency::ConsistentPrefix => last_read,
                    Consistency::Session => session,
                    Consistency::BoundedStaleness => last_read.max(latest().saturating_sub(k)),
                    Consistency::Strong => latest(),
                }
            }

            'serve: loop {
                await !requests.is_empty();
                request = requests.pop_front();
                if let Some(Request::Write { value, .. }) = request {
                    versions.push(value);
                    'acknowledge:
                    responses.push(Response::Written { value: versions[latest()], version: latest() });
                } else {
                    'answer:
                    await let Some(Request::Read { session, last_read }) = request;
                    with version in oldest_readable(session, last_read)..=latest();
                    responses.push(Response::Found { value: versions[version], version });
                }
            }
        }

        process client {
            var response: Option<Response> = None;
            /// Every value read, oldest first.
            var reads: Seq<u8> = seq![0];
            var session: Version = 0;
            var last_read: Version = 0;
            var writes: u8 = 0;

            macro receive() -> Response {
                await let Some(next) = responses.pop_front();
                response = Some(next.clone());
                next
            }

            'read: loop {
                requests.push(Request::Read { session, last_read });

                'get_value:
                await let Response::Found { value, version } = receive();
                reads.push(value);
                session = version;
                if monotonic_reads { last_read = version; }

                'write:
                requests.push(Request::Write { value: last_value() + 1, session });

                'get_ack:
                await let Response::Written { version, .. } = receive();
                session = version;
                writes += 1;
            }
        }

        fn latest() -> Version {
            store.versions.len() - 1
        }

        fn last_value() -> u8 {
            client.reads[client.reads.len() - 1]
        }

        /// Whether the client's last read gave the value of `oldest` or of a later version.
        fn read_since(oldest: Version) -> bool {
            store.versions[oldest..].contains(&last_value())
        }

        fn reads_never_go_back() -> bool {
            client.reads.is_sorted()
        }

        /// The promise of a level that bounds staleness, which the client's own write may outdate.
        fn is_fresh(oldest: Version) -> bool {
            implies!(client.pc == ClientPc::Write, read_since(oldest) && reads_never_go_back())
        }

        invariant eventual: read_since(0);
        invariant consistent_prefix: read_since(0) && reads_never_go_back();
        invariant session: is_fresh(client.session);
        invariant bounded_staleness: is_fresh(latest().saturating_sub(k));
        invariant strong: is_fresh(latest());

        constraint bound: client.writes <= max_op;
    }
}
