//! The bundled specs, a module for each system.

pub mod commit;
pub mod cosmos;
pub mod counter;
pub mod ewd998;
pub mod filter;
