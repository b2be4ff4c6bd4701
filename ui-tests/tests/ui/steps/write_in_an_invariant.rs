spec_runtime::spec! {
    pub mod example {
        var queue: Seq<u8> = seq![];
        invariant drained: queue.pop().is_none();
    }
}

fn main() {}
