spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0
        var y: u8 = 0;
        process p {
            'start: x = 1
            y = 2;
            'next: await x == 1
            'last: x = y;
        }
        invariant small: x < 3
    }
}

fn main() {}
