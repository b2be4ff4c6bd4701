//! The examples of the manual, as doctests.

#[cfg(test)]
mod pages;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/language.md")]
struct Language;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/pluscal.md")]
struct FromPlusCal;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/distributed.md")]
struct Distributed;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/reuse.md")]
struct Reuse;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tutorial.md")]
struct Tutorial;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/checking.md")]
struct Checking;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/logs.md")]
struct Logs;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/step-logs.md")]
struct StepLogs;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/monitoring.md")]
struct Monitoring;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/histories.md")]
struct Histories;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/driving.md")]
struct Driving;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/large-models.md")]
struct LargeModels;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/formats.md")]
struct Formats;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/pages.md")]
struct Pages;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/explorer.md")]
struct Explorer;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/cli.md")]
struct CommandLine;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/walks.md")]
struct Walks;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/transactions.md")]
struct Transactions;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/workloads.md")]
struct Workloads;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/cargo-spec.md")]
struct OneFile;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/importing.md")]
struct Importing;
