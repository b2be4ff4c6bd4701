spec_runtime::spec! {
    pub mod example {
        enum Msg { Ping Pong }
        var last: Msg = Msg::Ping;
        action reply { last = Msg::Pong; }
    }
}

fn main() {}
