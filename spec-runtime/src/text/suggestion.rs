//! What to say about a name that isn't known.

use super::Commas;

/// "did you mean" with the known name that is nearest, or else a list of them all.
pub(crate) fn suggestion(name: &str, known: &[String]) -> String {
    // Case and punctuation are left out, since each language has its own habits with them.
    let letters = |text: &str| {
        text.to_lowercase()
            .replace(|c: char| !c.is_alphanumeric(), "")
    };
    let typed = letters(name);
    let allowed = typed.chars().count().div_ceil(3);
    let edits = |candidate: &String| {
        let unqualified = candidate.rsplit('.').next().unwrap_or(candidate);
        let [full, short] = [candidate, unqualified].map(letters);
        strsim::osa_distance(&typed, &full).min(strsim::osa_distance(&typed, &short))
    };
    match known.iter().min_by_key(|candidate| edits(candidate)) {
        None => "there are none".to_owned(),
        Some(nearest) if known.len() == 1 || edits(nearest) <= allowed => {
            format!("did you mean `{nearest}`?")
        }
        Some(_) => format!("expected one of {}", Commas(known)),
    }
}
