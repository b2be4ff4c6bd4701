spec_runtime::spec! {
    pub mod example {
        var count:
        process p {
            'start: count = 1;
        }
    }
}

fn main() {}
