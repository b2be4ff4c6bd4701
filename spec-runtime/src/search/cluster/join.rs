//! Connecting every process to every other, within a time limit.
//!
//! Timely's own set-up waits for ever, prints to standard output, and panics at an unknown caller.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use super::{Membership, broken};
use crate::control::Stop;
use crate::search::monitor::Monitor;
use crate::text::Advice;

/// This tag must change whenever the format of any message between processes changes.
const PROTOCOL: u64 = u64::from_le_bytes(*b"speccl01");
const RETRY: Duration = Duration::from_millis(20);
const DIAL_TIMEOUT: Duration = Duration::from_secs(2);

/// The two connections to a process: one for timely, and one for heartbeats.
pub(super) type Pair = [TcpStream; 2];

/// What each end of a connection says first.
#[derive(Clone, Copy)]
struct Handshake {
    processes: u64,
    process: u64,
    /// The index of this connection within its [`Pair`].
    line: u64,
}

impl Handshake {
    fn send(self, mut stream: &TcpStream) -> io::Result<()> {
        let words = [PROTOCOL, self.processes, self.process, self.line];
        stream.set_nodelay(true)?;
        stream.write_all(words.map(u64::to_le_bytes).as_flattened())?;
        stream.set_nonblocking(true)
    }

    /// Returns `None` if the handshake is still incomplete, and an error if it can't be completed.
    fn receive(mut stream: &TcpStream) -> io::Result<Option<Self>> {
        let mut words = [[0; 8]; 4];
        let bytes = words.as_flattened_mut();
        match stream.peek(bytes) {
            Ok(0) => return Err(io::Error::other("it closed the connection")),
            Ok(count) if count == bytes.len() => stream.read_exact(bytes)?,
            Err(error) if error.kind() != ErrorKind::WouldBlock => return Err(error),
            _ => return Ok(None),
        }
        match words.map(u64::from_le_bytes) {
            [PROTOCOL, processes, process, line] => Ok(Some(Self {
                processes,
                process,
                line,
            })),
            _ => Err(io::Error::other("something else answers there")),
        }
    }
}

struct Joiner<'a> {
    members: &'a Membership,
    monitor: &'a Monitor<'a>,
    start: Instant,
}

/// Connects to every other process. Each process calls the processes before it in the list.
pub(super) fn join(members: &Membership, monitor: &Monitor<'_>) -> Result<Vec<Option<Pair>>, Stop> {
    let address = &members.hosts[members.process];
    let listener = TcpListener::bind(address)
        .and_then(|listener| listener.set_nonblocking(true).map(|()| listener))
        .map_err(|cause| broken(format!("can't listen on {address}: {cause}")))?;
    let joiner = Joiner {
        members,
        monitor,
        start: Instant::now(),
    };
    let mut pairs = Vec::new();
    for process in 0..members.process {
        pairs.push(Some([joiner.call(process, 0)?, joiner.call(process, 1)?]));
    }
    pairs.push(None);
    pairs.extend(joiner.answer(&listener)?.into_iter().map(Some));
    Ok(pairs)
}

impl Joiner<'_> {
    fn handshake(&self, line: u64) -> Handshake {
        Handshake {
            processes: self.members.hosts.len() as u64,
            process: self.members.process as u64,
            line,
        }
    }

    /// Waits a little longer for these processes, if there is still time.
    fn wait(&self, absent: &[usize], cause: &str) -> Result<(), Stop> {
        let timeout = self.members.timeout;
        if self.start.elapsed() >= timeout {
            let names = Vec::from_iter(absent.iter().map(|process| self.members.name(*process)));
            let names = names.join(" and ");
            return Err(broken(format!(
                "{names} didn't join within {timeout:?} ({}){cause}",
                Advice("`peer_timeout`")
            )));
        }
        std::thread::sleep(RETRY);
        self.monitor.stopped().map_or(Ok(()), Err)
    }

    fn agree_on_size(&self, other: Handshake) -> Result<(), Stop> {
        let (ours, theirs) = (self.members.hosts.len() as u64, other.processes);
        if ours == theirs {
            return Ok(());
        }
        let process = other.process;
        Err(broken(format!(
            "process {process} has a list of {theirs} hosts, and this one a list of {ours}"
        )))
    }

    fn call(&self, process: usize, line: u64) -> Result<TcpStream, Stop> {
        let dial = || {
            let mut stream = Err(io::Error::other("the name has no address"));
            for address in self.members.hosts[process].to_socket_addrs()? {
                stream = stream.or_else(|_| TcpStream::connect_timeout(&address, DIAL_TIMEOUT));
            }
            stream.and_then(|stream| self.handshake(line).send(&stream).map(|()| stream))
        };
        let mut dialled = None;
        loop {
            let heard = dialled.take().map_or_else(dial, Ok);
            let heard = heard.and_then(|stream| Ok((Handshake::receive(&stream)?, stream)));
            let cause = match heard {
                Ok((Some(reply), stream)) => {
                    self.agree_on_size(reply)?;
                    if reply.process == process as u64 {
                        return Ok(stream);
                    }
                    format!("process {} answers there", reply.process)
                }
                Ok((None, stream)) => {
                    dialled = Some(stream);
                    "it doesn't answer".to_owned()
                }
                Err(cause) => cause.to_string(),
            };
            self.wait(&[process], &format!(": {cause}"))?;
        }
    }

    /// Accepts the connections of the later processes, and closes any other connection.
    fn answer(&self, listener: &TcpListener) -> Result<Vec<Pair>, Stop> {
        let later = self.members.process + 1..self.members.hosts.len();
        let mut lines = Vec::from_iter(later.clone().map(|_| [None, None]));
        let mut callers = Vec::new();
        let mut cause = String::new();
        loop {
            loop {
                match listener.accept() {
                    Ok((stream, _)) if stream.set_nonblocking(true).is_ok() => callers.push(stream),
                    Err(error) if error.kind() != ErrorKind::WouldBlock => {
                        break cause = format!(": {error}");
                    }
                    _ => break,
                }
            }
            for stream in std::mem::take(&mut callers) {
                match Handshake::receive(&stream) {
                    Ok(Some(caller)) if self.handshake(caller.line).send(&stream).is_ok() => {
                        self.agree_on_size(caller)?;
                        let pair =
                            lines.get_mut((caller.process as usize).wrapping_sub(later.start));
                        if let Some(line) = pair.and_then(|pair| pair.get_mut(caller.line as usize))
                        {
                            *line = Some(stream);
                        }
                    }
                    Ok(None) => callers.push(stream),
                    _ => {}
                }
            }
            let is_absent =
                |process: &usize| lines[process - later.start].iter().any(Option::is_none);
            let absent = Vec::from_iter(later.clone().filter(is_absent));
            if absent.is_empty() {
                let whole = |[data, beats]: [Option<TcpStream>; 2]| Some([data?, beats?]);
                return Ok(lines.into_iter().filter_map(whole).collect());
            }
            self.wait(&absent, &cause)?;
        }
    }
}
