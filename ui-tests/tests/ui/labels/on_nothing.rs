spec_runtime::spec! {
    pub mod example {
        process p {
            'work: skip;
            'end:
        }
    }
}

fn main() {}
