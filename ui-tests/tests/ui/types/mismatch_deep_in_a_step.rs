spec_runtime::spec! {
    pub mod example {
        enum Msg { Ping(u8), Pong }
        var net: Set<Msg> = set![];
        process node(me: u8 in 0..2) {
            var seen: u8 = 0;
            'serve: loop {
                either {
                    with msg in net;
                    if let Msg::Ping(from) = msg {
                        'reply: seen = net.len();
                    }
                } or {
                    net.insert(Msg::Ping(seen > me));
                }
            }
        }
    }
}

fn main() {}
