//! A spec that is being typed still expands to what an editor needs to complete and resolve names.

use std::collections::BTreeSet;

use super::{expand, has_errors};
use crate::tokens::{line, words};

/// A spec whose line `HOLE` is the one being typed.
const AROUND_STATEMENT: &str = "
    struct Job { size: u8 }
    var queue: Seq<Job> = seq![];
    process worker {
        'take: let before = 1;
        HOLE
        'work: await queue.len() > after;
    }
    invariant short: queue.len() < last;";

/// Asserts that the items and the sound code survive `draft`, and so do these words of it.
fn assert_keeps(spec: &str, draft: &str, kept: &[&str]) {
    let hole = 2 + spec.lines().position(|line| line.contains("HOLE")).unwrap();
    let expansion = expand(&spec.replace("HOLE", draft));
    assert!(has_errors(&expansion), "`{draft}` is accepted");
    let file: syn::File = syn::parse2(expansion.clone()).unwrap();
    assert!(matches!(file.items.last(), Some(syn::Item::Mod(_))));
    let words = words(expansion);
    let all: BTreeSet<_> = words.iter().map(ToString::to_string).collect();
    for word in [
        "Spec",
        "State",
        "Job",
        "WorkerVars",
        "WorkerWork",
        "before",
        "after",
        "last",
    ] {
        assert!(all.contains(word), "`{draft}` loses `{word}`");
    }
    for word in kept {
        let is_kept = words
            .iter()
            .any(|found| found == word && line(found.span()) as usize == hole);
        assert!(is_kept, "`{draft}` loses its own `{word}`");
    }
}

#[test]
fn an_unfinished_statement() {
    for (draft, kept) in [
        ("queue.", &["queue"][..]),
        ("queue.;", &["queue"]),
        ("queue.pu", &["queue", "pu"]),
        ("queue.push(before.);", &["push", "before"]),
        ("await queue[0].;", &["queue"]),
        ("await queue.len() > ;", &["queue"]),
        ("let size = before + ;", &["before"]),
        ("if queue.is_empty() { queue. }", &["is_empty"]),
        ("with job in queue.;", &["job", "queue"]),
        ("with job in ;", &[]),
        ("either { queue.clear(); }", &["clear"]),
        ("goto ;", &[]),
        ("goto 'wo;", &[]),
    ] {
        assert_keeps(AROUND_STATEMENT, draft, kept);
    }
}

#[test]
fn an_unfinished_item() {
    let spec = AROUND_STATEMENT
        .replace("HOLE", "")
        .replace("process", "HOLE\nprocess");
    for (draft, kept) in [
        ("var", &[][..]),
        ("var count", &["count"]),
        ("var count: u8", &["count"]),
        ("var count: u8 = ", &["count"]),
        ("var count: Seq<;", &[]),
        ("invariant", &[]),
        ("invariant empty: queue.", &["queue"]),
        ("invariant empty: queue.is_em", &["queue", "is_em"]),
        ("invariant small: forall!(job in queue => job.);", &["job"]),
        ("fn size() -> usize { queue. }", &["size", "queue"]),
        ("fn size", &[]),
        ("action add(size: u8) { queue.pu }", &["pu"]),
        ("procedure unused() { 'only: queue. }", &["queue"]),
    ] {
        assert_keeps(&spec, draft, kept);
    }
}
