spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        fn is_at(value: u8) -> bool { x == value }
        macro put(value: u8) -> bool { x = value; 0 }
        procedure send(to: u8) {
            'put: x = to;
        }
        process p {
            'start: await is_at(true);
            put('a');
            call send("me");
        }
    }
}

fn main() {}
