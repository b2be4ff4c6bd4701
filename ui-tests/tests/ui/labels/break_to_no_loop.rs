spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            'outer: while x < 3 {
                x += 1;
                break 'outr;
            }
            'last: continue;
        }
    }
}

fn main() {}
