spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            'test: if x == 0 then x = 1; else x = 2; end if;
            'count: while x < 3 do x += 1; end while;
        }
    }
}

fn main() {}
