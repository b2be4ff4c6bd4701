spec_runtime::spec! {
    pub mod example {
        var x: Option<u8> = None;
        macro leave() { goto done; }
        procedure helper() {
            'inside: return 1;
        }
        action reset { call helper(); }
        process p {
            'start: x = Some(x? + 1);
            'next: call helper();
            'last: return;
        }
    }
}

fn main() {}
