//! Reports as HTML pages: what they hold, and how they behave in a browser.

mod behaviours;
mod browser;
mod explorer;
mod histories;
mod hostile;
mod logs;
mod stepping;
mod verdicts;

/// Each piece of `html` that is between `open` and the next `close`.
fn between<'a>(html: &'a str, open: &str, close: &str) -> Vec<&'a str> {
    let pieces = html.split(open).skip(1);
    pieces.map(|it| it.split_once(close).unwrap().0).collect()
}

/// What a reader sees of some markup, on one line.
fn text(html: &str) -> String {
    let pieces = html.split('<').map(|it| it.rsplit('>').next().unwrap());
    let mut text = Vec::from_iter(pieces.flat_map(str::split_whitespace)).join(" ");
    for c in ['<', '>', '"', '\'', '&'] {
        text = text.replace(&format!("&#{};", c as u8), &c.to_string());
    }
    text
}

/// The text of each element that begins with `open`, which may stop within its tag.
fn texts(html: &str, open: &str, close: &str) -> Vec<String> {
    between(html, open, close).into_iter().map(text).collect()
}

/// The markup of each frame.
fn frames(page: &str) -> Vec<&str> {
    between(page, "<article", "</article>")
}

/// The markup of the frame that the page opens on.
#[track_caller]
fn opening(page: &str) -> &str {
    let [frame] = between(page, " data-opens>", "</article>")[..] else {
        panic!("not exactly one frame is visible");
    };
    frame
}

/// The markup apart from the report as text, which would say nearly anything that is looked for.
fn body(page: &str) -> &str {
    between(page, "<body", "<details class=\"appendix\"")[0]
}

#[track_caller]
fn assert_shows(html: &str, expected: &str) {
    let shown = text(html);
    assert!(shown.contains(expected), "no {expected:?} in: {shown}");
}

/// A browser opens a page of this size at once.
#[track_caller]
fn assert_is_small(page: &str) {
    assert!(page.len() < 3_000_000, "it has {} bytes", page.len());
}
