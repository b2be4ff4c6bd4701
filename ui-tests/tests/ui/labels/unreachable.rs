spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            'spin: loop {
                x = 1 - x;
            }
            'after: x = 0;
        }
    }
}

fn main() {}
