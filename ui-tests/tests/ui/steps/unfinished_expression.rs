spec_runtime::spec! {
    pub mod example {
        var queue: Seq<u8> = seq![];
        action push {
            queue.
        }
        action wait {
            await;
        }
    }
}

fn main() {}
