spec_runtime::spec! {
    pub mod example {
        process p {
            'start: goto Done;
        }
    }
}

fn main() {}
