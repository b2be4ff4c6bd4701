spec_runtime::spec! {
    pub mod example {
        process p {
            'start: __join(9);
        }
    }
}

fn main() {}
