//! `--save` and `replay`.

use serde_json::json;

use crate::{Folder, specs};

#[test]
fn a_saved_counterexample_is_replayed_with_its_constants_or_with_others() {
    let folder = Folder::new();
    let file = folder.path("two-leaders.json");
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
fn a_simulation_is_steered_and_goes_on_from_a_witness() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("witness.json").display().to_string();
    specs(&format!(
        "check commit --set n=4 --witness all_commit --save {file}"
    ));
    let walks = "simulate commit --seed 1 --walks 3 --depth 1 --coverage --json";
    let reached = |is_reached| json!({"reachables": {"all_commit": is_reached}});
    specs(walks).assert_json(3, reached(false));
    specs(&format!("{walks} --prefix {file}")).assert_json(3, reached(true));

    let walks = "simulate counter --seed 1 --no-deadlock --json";
    specs(walks).assert_json(1, json!({"verdict": "violated"}));
    for steering in ["--weight write=0", "--faults read,thread.write=3"] {
        specs(&format!("{walks} {steering}")).assert_json(3, json!({"verdict": "incomplete"}));
    }
    for mistake in [
        "--weight write",
        "--weight wirte=2",
        "--faults read=-1",
        "--prefix nothing",
    ] {
        assert_eq!(specs(&format!("{walks} {mistake}")).status, 2, "{mistake}");
    }
}
