//! A log as ShiViz reads it.

use std::collections::BTreeSet;
use std::fmt::{self, Debug, Display, Formatter};

use crate::Log;
use crate::log::Timeline;
use crate::text::{Commas, Excerpt};

/// ShiViz takes an uploaded file's first line as the pattern of an event, and its second as what
/// divides one execution from the next.
const HEADER: &str = "(?<event>.*)\\n(?<host>\\S*) (?<clock>{.*})\n\n";

impl<E: Debug> Log<E> {
    /// The log as a file for ShiViz, with a host for each node of a [causal](Self::causal) log, or
    /// else for each file.
    ///
    /// The clocks are made afresh from the log's order, so that each host's own entry starts at 1
    /// and rises by 1.
    pub fn to_shiviz(&self) -> String {
        self.view().timeline().to_string()
    }
}

impl Display for Timeline {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(HEADER)?;
        let hosts = words(&self.hosts);
        for moment in &self.events {
            let entry = |&(host, count): &(usize, usize)| format!("\"{}\":{count}", hosts[host]);
            let clock = Vec::from_iter(moment.clock.iter().map(entry));
            // Without the `at`, an event that begins with a brace could pass for a host's clock.
            writeln!(f, "at {}: {}", moment.place, Excerpt(&moment.event))?;
            writeln!(f, "{} {{{}}}", hosts[moment.host], Commas(&clock))?;
        }
        Ok(())
    }
}

/// Turns each name into a distinct word that reads the same bare and inside a JSON string.
fn words(names: &[String]) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let word = |name: &String| {
        let is_safe = |c: char| c.is_alphanumeric() || "-.,:/@()[]".contains(c);
        let mut word = name.trim_matches('"').replace(|c| !is_safe(c), "_");
        while word.is_empty() || !taken.insert(word.clone()) {
            word.push('\'');
        }
        word
    };
    names.iter().map(word).collect()
}
