//! Logs whose lines name steps, and so need no mapping.
