//! The algorithm.

spec_runtime::spec! {
    /// Snapshot isolation: a transaction works on its own copy of the store, and of two that write
    /// one key, the first to commit wins.
    ///
    /// Every write adds one to what the transaction sees. So a key's value must be the number of
    /// committed writes to it, and anything less is a lost update.
    pub mod snapshot_store {
        symmetric!(
            /// Runs one transaction at a time.
            pub Client
        );
        symmetric!(
            /// The name of a counter.
            pub Key
        );

        /// Where a client is in its transaction.
        enum Phase { Idle, Open, Closed }

        /// The number of clients.
        const clients: u8 = 2;
        /// The number of keys.
        const keys: u8 = 2;
        /// How many transactions each client runs.
        const rounds: u8 = 2;
        /// A bug: a transaction starts from the empty store instead of the current one.
        const stale_snapshot: bool = false;
        let all_clients: Set<Client> = Client::all(clients);
        let all_keys: Set<Key> = Key::all(keys);
        let zeroes: Map<Key, u32> = Map::from_fn(Key::all(keys), |_| 0);

        /// The committed values.
        var store: Map<Key, u32> = zeroes.clone();
        /// How many writes to each key were committed. Only `no_lost_update` reads it.
        var increments: Map<Key, u32> = zeroes.clone();
        /// For each open transaction, the keys that others have committed since it began.
        var overtaken: Map<Client, Set<Key>> = Map::from_fn(Client::all(clients), |_| set![]);

        process client(me: Client in all_clients) {
            /// Where it is in its transaction.
            var phase: Phase = Phase::Idle;
            /// The store as the transaction sees it, with its own writes.
            var snapshot: Map<Key, u32> = zeroes.clone();
            /// The keys that the transaction has written.
            var dirty: Set<Key> = set![];
            /// How many transactions are behind it.
            var round: u8 = 0;

            fn has_conflict() -> bool {
                !dirty.is_disjoint(&overtaken[me])
            }

            macro close() {
                phase = Phase::Closed;
                overtaken[me].clear();
            }

            /// Opens a transaction.
            action begin {
                await phase == Phase::Idle && round < rounds;
                phase = Phase::Open;
                if !stale_snapshot {
                    snapshot = store.clone();
                }
            }

            /// Adds one to a key that the transaction has not yet written.
            action increment(key: Key in all_keys) {
                await phase == Phase::Open && !dirty.contains(&key);
                snapshot[key] += 1;
                dirty.insert(key);
            }

            /// Publishes the writes, which dooms every open transaction that shares one.
            action commit {
                await phase == Phase::Open && !has_conflict();
                close();
                for key in dirty {
                    store[key] = snapshot[key];
                    increments[key] += 1;
                    for other in all_clients {
                        if client[other].phase == Phase::Open {
                            overtaken[other].insert(key);
                        }
                    }
                }
            }

            /// Tries to commit, and finds that another transaction came first.
            action abort {
                await phase == Phase::Open && has_conflict();
                close();
            }

            /// Drops what is left of a closed transaction.
            action reset {
                await phase == Phase::Closed;
                phase = Phase::Idle;
                snapshot = zeroes.clone();
                dirty.clear();
                round += 1;
            }

            'finish: await round == rounds;
        }

        /// Whether nobody has written the key since the transaction of `c` began.
        fn is_untouched(c: Client, key: Key) -> bool {
            !client[c].dirty.contains(&key) && !overtaken[c].contains(&key)
        }

        invariant no_lost_update: store == increments;
        invariant snapshot_current: forall!(c in all_clients, key in all_keys => implies!(
            client[c].phase == Phase::Open && is_untouched(c, key),
            client[c].snapshot[key] == store[key]
        ));
    }
}
