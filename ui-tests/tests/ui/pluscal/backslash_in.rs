spec_runtime::spec! {
    pub mod example {
        var x: u8 \in 0..3;
    }
}

fn main() {}
