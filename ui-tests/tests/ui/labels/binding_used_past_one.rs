spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            'read: let seen = x;
            with step in 1..3u8;
            'write: x = seen + step;
            'show: assert!(x > 0, "{seen}");
        }
    }
}

fn main() {}
