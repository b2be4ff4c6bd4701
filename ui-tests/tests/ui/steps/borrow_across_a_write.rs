spec_runtime::spec! {
    pub mod example {
        var queue: Seq<u8> = seq![1];
        action repeat {
            let first = &queue[0];
            queue.clear();
            assert!(*first > 0);
        }
    }
}

fn main() {}
