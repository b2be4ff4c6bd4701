spec_runtime::spec! {
    pub mod example {
        const n: u8 = 2;
        let ids: Set<u8> = (0..n).collect();
        process p(me: u8 in ids) {
            'start: n += 1;
            ids.insert(3);
            me = 0;
        }
    }
}

fn main() {}
