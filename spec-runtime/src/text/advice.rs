//! Naming an option as its user knows it: as a method in a test, or as a flag on the command line.

use std::fmt::{self, Display, Formatter};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Messages are made on any thread, and far from the command line, so this is for the process.
static NAMES_FLAGS: AtomicBool = AtomicBool::new(false);

/// The methods that have a flag of the same name.
const FLAGS: &str = "bounded_liveness delay deny_warnings exact full_audit max_depth max_memory \
    max_state_growth max_states max_time merge nodes only operation peer_timeout prefix remember_steps resume \
    skip_text weight witness work_dir";

/// From now on, every [`Advice`] names flags.
pub(crate) fn name_flags() {
    NAMES_FLAGS.store(true, Relaxed);
}

/// Our own words, which may name options in backticks. It must hold none of the user's text.
pub(crate) struct Advice<'a>(pub(crate) &'a str);

impl Display for Advice<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if !NAMES_FLAGS.load(Relaxed) {
            return f.write_str(self.0);
        }
        let as_flag = |text: String, method: &str| {
            let flag = format!("`--{}`", method.replace('_', "-"));
            text.replace(&format!("`{method}`"), &flag)
        };
        let text = self.0.replace("`continue_after_violation`", "`--continue`");
        let text = text.replace("`arms`", "`--coverage`");
        f.write_str(&FLAGS.split(' ').fold(text, as_flag))
    }
}
