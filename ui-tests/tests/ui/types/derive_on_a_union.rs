#[derive(spec_runtime::Value)]
union Bits {
    word: u32,
}

fn main() {}
