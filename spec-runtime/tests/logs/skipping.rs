//! Other output among the events.

use spec_runtime::{Log, LogCause, LogError, LogReader};

use crate::{Event, read, validate};

const GRANT: &str = r#"{"event":"granted","client":0}"#;

fn around(reader: &LogReader, line: &[u8]) -> Result<Log<Event>, LogError> {
    let bytes = [GRANT.as_bytes(), line, b""].join(&b'\n');
    reader.read_from("lock", bytes.as_slice())
}

#[test]
fn text_is_skipped_and_counted_only_when_asked() {
    let text = format!(
        "running 1 test\n\n{GRANT}\r\n[INFO] Config {{ name: \"a\" }}\n42\n{GRANT}\ntest result: ok"
    );
    let error = read(&text).unwrap_err();
    assert_eq!(error.line(), Some(1));
    assert!(error.to_string().ends_with("skips other output"), "{error}");

    let reader = LogReader::new().skip_text(true);
    let log = reader.read_from("lock", text.as_bytes()).unwrap();
    let report = validate(&log);
    report.assert_rejected_at(6);
    assert_eq!(report.skipped_lines(), 4);
    assert!(report.to_string().contains("4 lines of other output"));

    let twice = Log::merge([log.clone(), log]).filter_map(Some);
    assert_eq!(twice.sorted_by_key(|_| 0).skipped_lines(), 8);
    assert_eq!(around(&reader, b"caf\xe9").unwrap().skipped_lines(), 1);
}

#[test]
fn no_piece_of_an_event_is_skipped_as_text() {
    let reader = LogReader::new().skip_text(true);
    let cuts = (1..GRANT.len()).flat_map(|at| [&GRANT[..at], &GRANT[at..]]);
    let glued = (2..=GRANT.len()).map(|at| format!("test lock ... {}", &GRANT[..at]));
    let others = [
        format!("{GRANT}ok"),
        GRANT.replace("granted", "grunted"),
        GRANT.replace('0', "-1"),
        GRANT.replace('"', "'"),
        GRANT.chars().flat_map(|c| ['\0', c]).collect(),
    ];
    for line in cuts.map(str::to_owned).chain(glued).chain(others) {
        let error = around(&reader, line.as_bytes()).expect_err(&line);
        assert_eq!(error.line(), Some(2), "{line}");
    }
}

#[test]
fn a_marker_skips_other_json_but_no_event() {
    let reader = LogReader::new().skip_containing("http");
    for line in [
        r#"{"target":"http","status":200}"#,
        r#"http: Request { path: "/" } gave {"status":200}"#,
    ] {
        assert_eq!(around(&reader, line.as_bytes()).unwrap().skipped_lines(), 1);
    }
    let marked = br#"{"event":"released","client":0,"via":"http"}"#;
    assert_eq!(around(&reader, marked).unwrap().len(), 2);
    for line in [
        "plain text",
        r#"{"target":"dns"}"#,
        r#"{"via":"http","event":"gran"#,
        r#"http: {"status":200}{"event":"gran"#,
        &format!("http: started{GRANT}"),
        &format!(r#"{{"target":"http"}}{GRANT}"#),
    ] {
        let error = around(&reader, line.as_bytes()).expect_err(line);
        assert_eq!(error.line(), Some(2), "{line}");
    }
}

#[test]
fn events_that_look_like_other_output_are_refused() {
    let reader = LogReader::new().skip_text(true);
    let error = reader.read_from::<[u8; 2]>("pairs", &b"[1,2]\n[1,\n"[..]);
    assert!(matches!(
        error.unwrap_err().cause(),
        LogCause::LikeOtherOutput
    ));
}
