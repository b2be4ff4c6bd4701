spec_runtime::spec! {
    pub mod example {
        procedure helper() {
            'start: skip;
        }
        process p {
            'start: call helper();
        }
    }
}

fn main() {}
