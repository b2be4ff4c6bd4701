//! The first line of a log, which gives the spec's constants.

use spec_runtime::{Log, LogError};

/// The header, and the log without it. It may be repeated, as it is when each node has a file.
pub(crate) fn split<E, H: PartialEq>(
    log: Log<E>,
    example: &str,
    header_of: impl Fn(&E) -> Option<H>,
) -> Result<(H, Log<E>), LogError> {
    let header = find(&log, example, &header_of)?;
    let events = log.filter_map(|event| header_of(&event).is_none().then_some(event));
    Ok((header, events))
}

/// The header, once any others are seen to agree with it.
pub(crate) fn find<E, H: PartialEq>(
    log: &Log<E>,
    example: &str,
    header_of: impl Fn(&E) -> Option<H>,
) -> Result<H, LogError> {
    let Some(header) = log.first().and_then(&header_of) else {
        let message = format!("the log must begin with a header such as {example}");
        return Err(log.error_at(0, message));
    };
    let differs = |event| header_of(event).is_some_and(|other| other != header);
    match log.iter().position(differs) {
        Some(index) => Err(log.error_at(index, "this header differs from the first")),
        None => Ok(header),
    }
}
