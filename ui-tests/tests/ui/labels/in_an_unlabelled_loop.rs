spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            'start: skip;
            while x < 3 {
                'add: x += 1;
            }
        }
    }
}

fn main() {}
