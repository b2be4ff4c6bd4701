//! `--save` and `replay`.

use serde_json::json;

use crate::specs;

#[test]
fn a_saved_counterexample_is_replayed_with_its_constants_or_with_others() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("two-leaders.json").display().to_string();
    for command in ["check", "simulate --seed 1"] {
        let found = specs(&format!(
            "{command} raft --set half_quorum=true --no-deadlock --save {file}"
        ));
        assert_eq!(found.status, 1);
        let fields = json!({"verdict": "violated", "property": "one_leader_per_term", "counterexample_states": 5});
        specs(&format!("replay raft {file} --json")).assert_json(1, fields);
    }

    let repaired = specs(&format!("replay raft {file} --set half_quorum=false"));
    assert_eq!(repaired.status, 1);
    assert!(repaired.stdout.contains("become_leader, no longer applies"));
    assert!(repaired.stdout.contains("votes.len() = 1, quorum = 2"));

    let test = specs(&format!("replay raft {file} --as-test")).stdout;
    assert!(test.starts_with("#[test]\nfn raft_violates_one_leader_per_term() {"));
    specs(&format!("replay commit {file}"))
        .assert_refused(&["of the spec `raft`, not of `commit`"]);
    specs("replay raft Cargo.toml").assert_refused(&["Cargo.toml: not a saved behaviour"]);
}

#[test]
fn saving_says_when_it_writes_nothing() {
    let holds = specs("check commit --save no/such/folder.json");
    assert_eq!(holds.status, 0);
    assert!(holds.stderr.contains("there is no counterexample"));

    let violated = specs("check counter --save no/such/folder.json");
    assert_eq!(violated.status, 2);
    assert!(
        violated.stdout.contains("VIOLATED") && violated.stderr.contains("no/such/folder.json")
    );
}
