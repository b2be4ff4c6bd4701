spec_runtime::spec! {
    var x: u8 = 0;
}

fn main() {}
