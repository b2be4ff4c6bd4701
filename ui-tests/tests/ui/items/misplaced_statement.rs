spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        'start: x = 1;
    }
}

fn main() {}
