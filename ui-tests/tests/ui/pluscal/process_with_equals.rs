spec_runtime::spec! {
    pub mod example {
        process (Server = 0) {
            'start: skip;
        }
    }
}

fn main() {}
