spec_runtime::spec! {
    pub mod example {
        const n = 3;
        var x = 0;
        fn double(value) -> u8 { value * 2 }
        process p(me in 0..n) {
            'start: x = double(me) + 1;
        }
    }
}

fn main() {}
