//! The compiler behind `spec!`.
