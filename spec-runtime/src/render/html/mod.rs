//! Reports as self-contained pages.
//!
//! All of a page is laid out here, as structs that fill the templates in `templates/`. Its
//! scripts only draw arrows and pick the visible [`Frame`](walkthrough::Frame), so text
//! from a spec or a log reaches the browser only through the templates' escaping. Each part bounds
//! its own size, and says what it leaves out.
//!
//! | Files | Job |
//! |---|---|
//! | `check`, `log`, `history`, `anomalies`, `drive` | From each kind of report to a [`Page`](page::Page) |
//! | `explorer` | The pages that the explorer serves, from the same parts |
//! | `behaviour`, `events`, `intervals` | The pictures. The first two are each a `timeline` |
//! | `page`, `walkthrough`, `finding`, `tree`, `source`, `coverage`, `lanes` | What they share |

mod anomalies;
mod behaviour;
mod check;
mod coverage;
mod drive;
mod events;
#[cfg(feature = "explorer")]
pub(crate) mod explorer;
mod finding;
mod history;
mod intervals;
mod lanes;
mod log;
mod page;
mod source;
mod text;
mod timeline;
mod tree;
mod walkthrough;
