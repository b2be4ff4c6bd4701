spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            'read: x = 1;
            'write: goto 'raed;
        }
        process q {
            'first: goto 'elsewhere;
        }
    }
}

fn main() {}
