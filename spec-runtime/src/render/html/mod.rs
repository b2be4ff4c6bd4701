//! Reports as self-contained pages.
//!
//! All of a page is laid out here, as structs that fill the templates in `templates/`. Its one
//! script only picks which [`Frame`](walkthrough::Frame) is visible, and is given no data, so text
//! from a spec or a log reaches the browser only through the templates' escaping. Each part bounds
//! its own size, and says what it leaves out.
//!
//! | Files | Job |
//! |---|---|
//! | `check`, `log`, `history`, `drive` | From each kind of report to a [`Page`](page::Page) |
//! | `behaviour`, `space_time`, `intervals` | The three pictures |
//! | `page`, `walkthrough`, `finding`, `tree`, `source`, `coverage`, `lanes` | What they share |

mod behaviour;
mod check;
mod coverage;
mod drive;
mod finding;
mod history;
mod intervals;
mod lanes;
mod log;
mod page;
mod source;
mod space_time;
mod text;
mod tree;
mod walkthrough;
