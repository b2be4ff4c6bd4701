spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            'set: x = 1;
            'set: x = 2;
        }
    }
}

fn main() {}
