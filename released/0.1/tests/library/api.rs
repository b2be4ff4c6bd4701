//! The API that features add, as `released/list-api` wrote it.

use spec_runtime as rt;

fn CheckReport_to_html<'this, M>(a: &'this rt::CheckReport<M>) -> String where M: rt::Model { <rt::CheckReport<M>>::to_html(a) }
fn Checker_cluster<'a, M>(a: rt::Checker<'a, M>, b: impl IntoIterator<Item: AsRef<str>>, c: usize) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::cluster(a, b, c) }
fn Checker_peer_timeout<'a, M>(a: rt::Checker<'a, M>, b: std::time::Duration) -> rt::Checker<'a, M> where M: rt::Model { <rt::Checker<'a, M>>::peer_timeout(a, b) }
fn Cli_is_Default(a: rt::cli::Cli) -> impl Default { a }
fn Cli_is_Sync(a: rt::cli::Cli) -> impl Sync { a }
fn Cli_is_Unpin(a: rt::cli::Cli) -> impl Unpin { a }
fn Cli_new() -> rt::cli::Cli { <rt::cli::Cli>::new() }
fn Cli_run(a: rt::cli::Cli) -> std::process::ExitCode { <rt::cli::Cli>::run(a) }
fn Cli_spec<M>(a: rt::cli::Cli, b: &'static str) -> rt::cli::Cli where M: rt::Model { <rt::cli::Cli>::spec::<M>(a, b) }
fn Cli_validator<E>(a: rt::cli::Cli, b: &'static str, c: impl Fn(rt::Log<E>) -> Result<rt::LogReport, rt::LogError> + Sync + 'static) -> rt::cli::Cli where E: serde::de::DeserializeOwned { <rt::cli::Cli>::validator::<E>(a, b, c) }
fn DriveReport_to_html<'this, M>(a: &'this rt::DriveReport<M>) -> String where M: rt::Model { <rt::DriveReport<M>>::to_html(a) }
fn HistoryReport_to_html<'this>(a: &'this rt::history::HistoryReport) -> String { <rt::history::HistoryReport>::to_html(a) }
fn LogReport_to_html<'this>(a: &'this rt::LogReport) -> String { <rt::LogReport>::to_html(a) }
use spec_runtime::cli::Cli as _;
