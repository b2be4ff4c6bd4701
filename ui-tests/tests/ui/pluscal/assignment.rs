spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        var y: u8 := 0;
        process p {
            'start: x := y + 1;
            'swap: x := y || y := x;
        }
    }
}

fn main() {}
