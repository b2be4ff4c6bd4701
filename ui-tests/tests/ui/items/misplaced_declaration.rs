spec_runtime::spec! {
    pub mod example {
        process p {
            let limit: u8 = 3;
            var x: u8 = 0;
            'start: x = 1;
            var y: u8 = 0;
            'next: y = x;
            invariant small: x < 3;
        }
    }
}

fn main() {}
