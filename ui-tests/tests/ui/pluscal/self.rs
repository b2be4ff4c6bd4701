spec_runtime::spec! {
    pub mod example {
        var owner: u8 = 0;
        process p(me: u8 in 0..2) {
            'start: owner = self;
        }
        process q(self: u8 in 0..2) {
            'start: owner = self;
        }
    }
}

fn main() {}
