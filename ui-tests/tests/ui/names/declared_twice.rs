spec_runtime::spec! {
    pub mod example {
        const n: u8 = 1;
        var n: u8 = 0;
        var x: u8 = 0;
        var x: u8 = 1;
        process p {
            var y: u8 = 0;
            var y: u8 = 0;
            'start: x = y;
        }
        process p {
            'other: x = 2;
        }
        invariant small: x < 3;
        invariant small: x < 4;
    }
}

fn main() {}
