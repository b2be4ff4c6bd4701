spec_runtime::spec! {
    pub mod example {
        var x: u8 in [true, false];
        action set {
            with to in ['a', 'b'];
            x = to;
        }
    }
}

fn main() {}
