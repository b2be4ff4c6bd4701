spec_runtime::spec! {
    mod example {
        enum Msg { Ping(u8) }
        var net: Set<Msg> = set![];
        var seen: Set<u8> = set![];
        action a(k: u8 in 0..2) {
            await net.contains(Msg::Ping(k));
            seen.insert(true);
        }
    }
}

fn main() {}
