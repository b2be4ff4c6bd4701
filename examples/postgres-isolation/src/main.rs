//! Prints the reports for two of PostgreSQL's levels. `DATABASE_URL` names the server.

use std::error::Error;

use postgres::IsolationLevel;
use spec_runtime::history::Isolation;

fn main() -> Result<(), Box<dyn Error>> {
    let url = std::env::var("DATABASE_URL").map_err(|_| "DATABASE_URL isn't set")?;
    for level in [IsolationLevel::RepeatableRead, IsolationLevel::Serializable] {
        let history = postgres_isolation::record(&url, level)?;
        println!(
            "{level:?}\n{}",
            Isolation::Serializable.checker().run(&history)?
        );
    }
    Ok(())
}
