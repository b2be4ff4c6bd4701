spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            x = 1;
            'next: x = 2;
        }
    }
}

fn main() {}
