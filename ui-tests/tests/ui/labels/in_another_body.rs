spec_runtime::spec! {
    pub mod example {
        procedure helper() {
            'inside: goto 'start;
        }
        process p {
            'start: call helper();
        }
    }
}

fn main() {}
