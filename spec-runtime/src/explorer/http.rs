//! As much of HTTP as the explorer needs, and the rule on who may ask.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::Cancel;

/// An address holds a whole path, so a request may be long.
const MAX_REQUEST_BYTES: u64 = 4 << 20;
const MAX_HEADERS: usize = 100;
const MAX_CONNECTIONS: usize = 64;
/// How long a client may be silent.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long a request may take. Only code from outside the spec can run on past its own limits.
const DEADLINE: Duration = Duration::from_secs(60);

const HEADERS: &str = "Connection: close\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: same-origin\r\nCross-Origin-Resource-Policy: same-origin\r\n\
    Content-Security-Policy: default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; \
    img-src data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'\r\n";

pub(super) struct Request {
    pub(super) is_post: bool,
    pub(super) path: String,
    /// The fields of the query, and then those of the body.
    pub(super) fields: Vec<(String, String)>,
}

pub(super) enum Response {
    Page(String),
    Redirect(String),
    /// Text to be saved under this name.
    Download(String, String),
    Refusal(&'static str, String),
    /// The last page, after which the server stops.
    Farewell(String),
}

/// An explorer that is being served. Dropping it stops the server.
#[derive(Debug)]
pub struct Serving {
    address: String,
    stopper: Stopper,
    listener: Option<JoinHandle<()>>,
}

#[derive(Clone, Debug)]
struct Stopper {
    stopped: Cancel,
    socket: SocketAddr,
}

impl Stopper {
    fn stop(&self) {
        self.stopped.cancel();
        // The listener looks at the flag only when a connection wakes it.
        let _ = TcpStream::connect(self.socket);
    }
}

impl Serving {
    /// Where to point a browser, such as `http://127.0.0.1:40123/`.
    pub fn address(&self) -> &str {
        &self.address
    }

    /// Returns once "Quit" has been pressed.
    pub fn wait(mut self) {
        let _ = self.listener.take().map(JoinHandle::join);
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        if let Some(listener) = self.listener.take().filter(|it| !it.is_finished()) {
            self.stopper.stop();
            let _ = listener.join();
        }
    }
}

type Answer = dyn Fn(&Request) -> Response + Send + Sync;

pub(super) fn serve(
    port: u16,
    answer: impl Fn(&Request) -> Response + Send + Sync + 'static,
) -> io::Result<Serving> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    let stopper = Stopper {
        stopped: Cancel::new(),
        socket: listener.local_addr()?,
    };
    let (answer, open): (Arc<Answer>, _) = (Arc::new(answer), Arc::new(AtomicUsize::new(0)));
    let own = stopper.clone();
    let accept = move || {
        for stream in listener
            .incoming()
            .take_while(|_| !own.stopped.is_cancelled())
            .flatten()
        {
            if open.load(SeqCst) >= MAX_CONNECTIONS {
                continue;
            }
            open.fetch_add(1, SeqCst);
            let (answer, open, stopper) = (Arc::clone(&answer), Arc::clone(&open), own.clone());
            thread::spawn(move || {
                // A client that has gone can't be told so.
                let _ = converse(&stream, answer, &stopper);
                open.fetch_sub(1, SeqCst);
            });
        }
    };
    Ok(Serving {
        address: format!("http://{}/", stopper.socket),
        stopper,
        listener: Some(thread::Builder::new().spawn(accept)?),
    })
}

fn converse(mut stream: &TcpStream, answer: Arc<Answer>, stopper: &Stopper) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    let response = match read(stream)? {
        Ok(request) => {
            super::survey::apart(DEADLINE, move || answer(&request)).unwrap_or_else(|| {
                let cause = "Code from outside the spec didn't end. Go back, and take another way.";
                Response::Refusal("500 Internal Server Error", cause.to_owned())
            })
        }
        Err(refusal) => refusal,
    };
    let (status, kind, extra, body) = match &response {
        Response::Page(page) | Response::Farewell(page) => {
            ("200 OK", "html", String::new(), page.as_str())
        }
        Response::Redirect(to) => ("303 See Other", "plain", format!("Location: {to}\r\n"), ""),
        Response::Download(name, text) => {
            let name = name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '.', "_");
            let header = format!("Content-Disposition: attachment; filename=\"{name}\"\r\n");
            ("200 OK", "plain", header, text.as_str())
        }
        Response::Refusal(status, cause) => (*status, "plain", String::new(), cause.as_str()),
    };
    let length = body.len();
    let head = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/{kind}; charset=utf-8\r\nContent-Length: {length}\r\n{HEADERS}{extra}\r\n"
    );
    let written = stream.write_all((head + body).as_bytes());
    if matches!(response, Response::Farewell(_)) {
        stopper.stop();
    }
    written
}

fn read(stream: &TcpStream) -> io::Result<Result<Request, Response>> {
    let refuse = |status, cause: &str| Ok(Err(Response::Refusal(status, cause.to_owned())));
    let mut reader = BufReader::new(stream.take(MAX_REQUEST_BYTES));
    let mut bytes = Vec::new();
    while reader.read_until(b'\n', &mut bytes)? > "\r\n".len() {}
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut head = httparse::Request::new(&mut headers);
    if !head.parse(&bytes).is_ok_and(|it| it.is_complete()) {
        return refuse(
            "400 Bad Request",
            "The request is malformed, or longer than 4 MiB.",
        );
    }
    let header = |name: &str| {
        let found = head
            .headers
            .iter()
            .find(|it| it.name.eq_ignore_ascii_case(name));
        found.map(|it| String::from_utf8_lossy(it.value).into_owned())
    };
    let length = header("Content-Length")
        .and_then(|it| it.parse().ok())
        .unwrap_or(0);
    let mut body = Vec::new();
    reader.take(length).read_to_end(&mut body)?;
    if !is_own(header("Host"), header("Origin"), header("Sec-Fetch-Site")) {
        let cause = "The explorer answers only its own pages. Type its address into the browser.";
        return refuse("403 Forbidden", cause);
    }
    let (Some(method @ ("GET" | "POST")), Some(target)) = (head.method, head.path) else {
        return refuse("405 Method Not Allowed", "Only GET and POST are served.");
    };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let fields = [query.as_bytes(), &body]
        .into_iter()
        .flat_map(form_urlencoded::parse);
    Ok(Ok(Request {
        is_post: method == "POST",
        path: path.to_owned(),
        fields: fields
            .map(|(name, value)| (name.into_owned(), value.into_owned()))
            .collect(),
    }))
}

/// Another site can have a browser send requests here, and can point its own name at this address.
/// The port isn't compared, so that it may be forwarded.
fn is_own(host: Option<String>, origin: Option<String>, site: Option<String>) -> bool {
    let Some(host) = host else {
        return false;
    };
    let name = match host.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => &host,
    };
    (name == "127.0.0.1" || name.eq_ignore_ascii_case("localhost"))
        && origin.is_none_or(|origin| origin == format!("http://{host}"))
        && site.is_none_or(|site| site == "none" || site == "same-origin")
}
