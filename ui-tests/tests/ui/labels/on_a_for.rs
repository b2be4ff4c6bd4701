spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            'each: for i in 0..3 {
                x += i;
            }
        }
    }
}

fn main() {}
