spec_runtime::spec! {
    pub mod example {
        var x: u8 = 0;
        process p {
            begin
            'start: x = 1;
            end process;
        }
    }
}

fn main() {}
