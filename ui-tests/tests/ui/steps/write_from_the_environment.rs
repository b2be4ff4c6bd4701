spec_runtime::spec! {
    pub mod example {
        process p(me: u8 in 0..2) {
            var x: u8 = 0;
            'start: x = 1;
        }
        action reset { p[0].pc = PPc::Start; p.remove(&1); }
    }
}

fn main() {}
