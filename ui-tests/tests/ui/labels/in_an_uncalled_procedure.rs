spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        procedure unused() {
            'one: goto 'tow;
            'two: x = true;
        }
    }
}

fn main() {}
