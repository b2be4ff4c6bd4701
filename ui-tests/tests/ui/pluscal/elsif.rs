spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        action next {
            if x == 0 { x = 1; } elsif x == 1 { x = 2; }
        }
    }
}

fn main() {}
