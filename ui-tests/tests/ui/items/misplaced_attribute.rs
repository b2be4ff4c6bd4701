spec_runtime::spec! {
    pub mod example {
        #[fair]
        var x: u8 = 0;
        #[fair(weak)]
        process p {
            'start: x = 1;
        }
        #[inline]
        invariant small: x < 3;
    }
}

fn main() {}
