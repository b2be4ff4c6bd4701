spec_runtime::spec! {
    pub mod example {
        macro pause() {}
        procedure acquire() {
            'take: skip;
        }
        process p {
            'a: call aquire();
            'b: call pause();
            'c: acquire();
            'd: pause!();
        }
    }
}

fn main() {}
