#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Config(u8);

spec_runtime::spec! {
    pub mod example {
        const config: Config = Config(0);
    }
}

fn main() {}
