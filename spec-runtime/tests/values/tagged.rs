//! Collections in the enums and structs that serde buffers before it reads them.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;
use spec_runtime::Clock;
use spec_runtime::prelude::*;

use crate::assert_says;

symmetric!(Node);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value, Serialize, Deserialize)]
enum Role {
    Leader,
    Following(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value, Serialize, Deserialize)]
struct Term(i16);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event")]
enum Internal<T> {
    Has { it: T },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "tag", content = "content")]
enum Adjacent<T> {
    Has(T),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged<T> {
    Has { it: T },
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Flattened<T> {
    #[serde(flatten)]
    inner: T,
}

#[track_caller]
fn assert_read_back<T: Debug + PartialEq + Serialize + DeserializeOwned>(value: T) {
    let text = serde_json::to_string(&value).unwrap();
    assert_eq!(serde_json::from_str::<T>(&text).unwrap(), value);
    // This sorts the fields, which puts an adjacent tag after its content.
    let tree = serde_json::to_value(&value).unwrap();
    assert_eq!(serde_json::from_value::<T>(tree).unwrap(), value);
}

#[track_caller]
fn assert_survives<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned>(it: T) {
    assert_read_back(Internal::Has { it: it.clone() });
    assert_read_back(Adjacent::Has(it.clone()));
    assert_read_back(Untagged::Has { it: it.clone() });
    assert_read_back(Flattened {
        inner: Untagged::Has { it: it.clone() },
    });
    assert_read_back(it);
}

/// These keys are ones that JSON allows, so the map is written as std's is.
#[track_caller]
fn assert_keys_survive<K: Value + Serialize + DeserializeOwned>(keys: [K; 2]) {
    let entries = keys.into_iter().zip([1_u8, 2]);
    let map = Map::from_iter(entries.clone());
    let stds = serde_json::to_string(&BTreeMap::from_iter(entries)).unwrap();
    assert_eq!(serde_json::to_string(&map).unwrap(), stds);
    assert_read_back(Flattened { inner: map.clone() });
    assert_survives(map);
}

#[test]
fn keys_that_json_quotes_survive() {
    assert_keys_survive([0, u8::MAX]);
    assert_keys_survive([i64::MIN, 7]);
    assert_keys_survive([u128::MAX, 7]);
    assert_keys_survive([i128::MIN, 7]);
    assert_keys_survive([false, true]);
    assert_keys_survive([Node::new(0), Node::new(20)]);
    assert_keys_survive([Term(-1), Term(1)]);
    assert_keys_survive(['1', 'a']);
    assert_keys_survive(["1".to_owned(), "true".to_owned()]);
}

#[test]
fn a_map_with_other_keys_is_a_list_of_pairs() {
    let pairs = map![(1_u8, true) => 'a'];
    assert_eq!(json!(pairs), json!([[[1, true], "a"]]));
    assert_survives(pairs);
    assert_survives(map![Role::Leader => 1]);
    assert_survives(map![Role::Leader => 1, Role::Following(2) => 2]);
    assert_survives(map![None => 0, Some(1_u8) => 1]);
    assert_survives(map![map![1_u8 => set![2_u8]] => map![true => bag![3_u8, 3]]]);
    assert_survives(Map::<(u8, u8), u8>::new());
}

#[test]
fn an_option_is_written_and_read_as_what_it_holds() {
    let event = Internal::Has {
        it: map![Some(1_u8) => 2_u8],
    };
    let text = r#"{"event":"Has","it":{"1":2}}"#;
    assert_eq!(serde_json::to_string(&event).unwrap(), text);
    assert_eq!(serde_json::from_str::<Internal<_>>(text).unwrap(), event);
}

#[test]
fn the_other_collections_and_clocks_survive() {
    assert_survives((
        set![Node::new(1)],
        seq![map![1_u8 => 2_u8]],
        bag![true, true],
    ));
    assert_survives(Clock::new().tick(3_u8));
}

fn error_of<T: DeserializeOwned + Debug>(it: &str) -> String {
    let line = format!("{{\"event\": \"Has\", \"it\": {it}}}\n");
    Log::<Internal<T>>::from_reader("log", line.as_bytes())
        .map(drop)
        .unwrap_err()
        .to_string()
}

#[test]
fn a_key_of_the_wrong_type_is_refused() {
    assert_says(&error_of::<Map<u8, u8>>(r#"{"256": 0}"#), "expected u8");
    assert_says(&error_of::<Map<u8, u8>>(r#"{"true": 0}"#), "expected u8");
    assert_says(
        &error_of::<Map<bool, u8>>(r#"{"1": 0}"#),
        "expected a boolean",
    );
    assert!(error_of::<Map<u8, u8>>(r#"{"one": 0}"#).ends_with("expected u8"));
}

#[test]
fn an_error_at_a_limit_of_serdes_gives_the_way_round() {
    assert_says(&error_of::<u128>("1"), "use a 64-bit type");
    assert_says(&error_of::<i128>("1"), "use a 64-bit type");
    assert_says(
        &error_of::<BTreeMap<u8, u8>>(r#"{"1": 0}"#),
        "use `spec_runtime::Map`",
    );
    assert_says(
        &error_of::<BTreeMap<bool, u8>>(r#"{"true": 0}"#),
        "use `spec_runtime::Map`",
    );
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value, Serialize, Deserialize)]
#[serde(untagged)]
enum Name {
    Number(u8),
    Text(String),
}

#[test]
fn keys_of_an_untagged_enum_stay_apart() {
    let keys = [Name::Number(1), Name::Text("1".to_owned())];
    assert_survives(Map::from_iter(keys.into_iter().zip([1_u8, 2])));
    assert_keys_survive([Name::Text("1".to_owned()), Name::Text("a".to_owned())]);
}

/// Ordered by its first field alone.
#[derive(Clone, Debug, PartialEq, Eq, Value, Deserialize)]
struct Lease(u8, u8);

impl Ord for Lease {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.0.cmp(&other.0)
    }
}

impl PartialOrd for Lease {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

#[test]
fn a_key_that_its_order_would_lose_is_refused() {
    for error in [
        error_of::<Set<Lease>>("[[1, 0], [1, 1]]"),
        error_of::<Bag<Lease>>("[[1, 0], [1, 1]]"),
        error_of::<Map<Lease, u8>>("[[[1, 0], 5], [[1, 1], 5]]"),
    ] {
        assert!(
            error.contains("Lease(1, 0)") && error.contains("Lease(1, 1)"),
            "{error}"
        );
    }
}
