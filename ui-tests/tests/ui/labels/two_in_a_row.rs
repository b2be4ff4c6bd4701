spec_runtime::spec! {
    pub mod example {
        process p {
            'one: 'two: skip;
        }
    }
}

fn main() {}
