//! The two specs of the Confidential Consortium Framework.

mod claims;
mod events;
mod inference;
mod logs;
mod published;
mod raft;
