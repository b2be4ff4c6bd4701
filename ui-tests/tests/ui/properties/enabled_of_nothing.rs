spec_runtime::spec! {
    pub mod example {
        process worker {
            'start: skip;
        }
        invariant a: enabled!(wroker);
        invariant b: enabled!(worker.strat);
        invariant c: enabled!(worker[0]);
        action idle {}
    }
}

fn main() {}
