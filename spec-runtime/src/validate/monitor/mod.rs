//! Validating events as they arrive.
