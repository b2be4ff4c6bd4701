spec_runtime::spec! {
    pub mod example {
        use std::collections::{HashMap, HashSet};
        var owners: HashMap<u8, u8> = HashMap::new();
        var seen: HashSet<u8> = HashSet::new();
        action add { owners.insert(1, 2); seen.insert(1); }
    }
}

fn main() {}
