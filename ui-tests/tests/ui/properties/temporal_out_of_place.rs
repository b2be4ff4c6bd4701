spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        invariant small: always(x < 3);
        property each: (0..3).all(|i| eventually(x == i));
        property half: leads_to(x == 0);
    }
}

fn main() {}
