//! The first line of a log, which gives the spec's constants.

use spec_runtime::{Log, LogError, LogStream};

const DIFFERS: &str = "this header differs from the first";

fn missing(example: &str) -> String {
    format!("the log must begin with a header such as {example}")
}

/// As [`split`], for a stream.
pub(crate) fn take<E: 'static, H: Copy + PartialEq + 'static>(
    mut events: LogStream<E>,
    example: &str,
    header_of: fn(&E) -> Option<H>,
) -> Result<(H, LogStream<E>), LogError> {
    let header = events.peek(|first| first.and_then(header_of).ok_or_else(|| missing(example)))?;
    let rest = events.try_filter_map(move |event| match header_of(&event) {
        Some(other) if other != header => Err(DIFFERS.to_owned()),
        other => Ok(other.is_none().then_some(event)),
    });
    Ok((header, rest))
}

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
        return Err(log.error_at(0, missing(example)));
    };
    let differs = |event| header_of(event).is_some_and(|other| other != header);
    match log.iter().position(differs) {
        Some(index) => Err(log.error_at(index, DIFFERS)),
        None => Ok(header),
    }
}
