//! Specs that use every feature, under strict lints and among hostile names.

#![deny(warnings, missing_docs, clippy::pedantic)]
#![deny(missing_debug_implementations, rust_2018_idioms, unused_qualifications)]
#![forbid(unsafe_code)]

pub mod everything;
pub mod shadowed;

#[test]
fn the_specs_hold() {
    use spec_runtime::Model;

    everything::shop::Spec::default().check().assert_ok();
    shadowed::hostile::Spec::default().check().assert_ok();
    shadowed::empty::Spec::default()
        .check()
        .assert_violates("deadlock");
}
