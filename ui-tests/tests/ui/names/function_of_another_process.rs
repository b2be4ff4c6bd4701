spec_runtime::spec! {
    pub mod example {
        process worker {
            var busy: bool = false;
            fn is_busy() -> bool { busy }
            'start: busy = !is_busy();
        }
        invariant idle: !is_busy();
    }
}

fn main() {}
