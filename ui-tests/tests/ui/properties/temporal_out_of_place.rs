spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        invariant small: always(x < 3);
        property each: forall!(i in 0..3u8 => eventually(x == i));
        property half: leads_to(x == 0);
    }
}

fn main() {}
