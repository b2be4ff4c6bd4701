spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            'start: x = if x == 0 { 'inner: 1 } else { 2 };
        }
    }
}

fn main() {}
