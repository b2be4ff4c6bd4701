//! Connecting every process to every other, within a time limit.
//!
//! Timely's own way waits for ever, prints to standard output, and panics at a stranger.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use super::{Membership, broken};
use crate::check::report::Verdict;
use crate::check::search::monitor::Monitor;

/// It changes with anything that processes send each other.
const PROTOCOL: u64 = u64::from_le_bytes(*b"speccl01");
const RETRY: Duration = Duration::from_millis(20);
const DIAL_TIMEOUT: Duration = Duration::from_secs(2);

/// The two connections to a process: one for timely, and one for heartbeats.
pub(super) type Pair = [TcpStream; 2];

/// What each end of a connection says first.
#[derive(Clone, Copy)]
struct Greeting {
    processes: u64,
    process: u64,
    /// Which of a [`Pair`] this is.
    line: u64,
}

impl Greeting {
    fn send(self, mut stream: &TcpStream) -> io::Result<()> {
        let words = [PROTOCOL, self.processes, self.process, self.line];
        stream.set_nodelay(true)?;
        stream.write_all(words.map(u64::to_le_bytes).as_flattened())?;
        stream.set_nonblocking(true)
    }

    /// None if it hasn't all come yet, and an error if it never will.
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

/// The connections to each process but this one. A process calls those before it in the list.
pub(super) fn join(
    members: &Membership,
    monitor: &Monitor<'_>,
) -> Result<Vec<Option<Pair>>, Verdict> {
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
    fn greeting(&self, line: u64) -> Greeting {
        Greeting {
            processes: self.members.hosts.len() as u64,
            process: self.members.process as u64,
            line,
        }
    }

    /// Waits a little longer for these processes, if there is still time.
    fn wait(&self, absent: &[usize], cause: &str) -> Result<(), Verdict> {
        let timeout = self.members.timeout;
        if self.start.elapsed() >= timeout {
            let names = Vec::from_iter(absent.iter().map(|process| self.members.name(*process)));
            let names = names.join(" and ");
            return Err(broken(format!(
                "{names} didn't join within {timeout:?} (`peer_timeout`){cause}"
            )));
        }
        std::thread::sleep(RETRY);
        self.monitor.stopped().map_or(Ok(()), Err)
    }

    fn agree_on_size(&self, other: Greeting) -> Result<(), Verdict> {
        let (ours, theirs) = (self.members.hosts.len() as u64, other.processes);
        if ours == theirs {
            return Ok(());
        }
        let process = other.process;
        Err(broken(format!(
            "process {process} has a list of {theirs} hosts, and this one a list of {ours}"
        )))
    }

    fn call(&self, process: usize, line: u64) -> Result<TcpStream, Verdict> {
        let dial = || {
            let mut stream = Err(io::Error::other("the name has no address"));
            for address in self.members.hosts[process].to_socket_addrs()? {
                stream = stream.or_else(|_| TcpStream::connect_timeout(&address, DIAL_TIMEOUT));
            }
            stream.and_then(|stream| self.greeting(line).send(&stream).map(|()| stream))
        };
        let mut dialled = None;
        loop {
            let heard = dialled.take().map_or_else(dial, Ok);
            let heard = heard.and_then(|stream| Ok((Greeting::receive(&stream)?, stream)));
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

    /// Takes the calls of the processes after this one, and hangs up on anything else.
    fn answer(&self, listener: &TcpListener) -> Result<Vec<Pair>, Verdict> {
        let later = self.members.process + 1..self.members.hosts.len();
        let mut lines = Vec::from_iter(later.clone().map(|_| [None, None]));
        let (mut callers, mut cause) = (Vec::new(), String::new());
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
                match Greeting::receive(&stream) {
                    Ok(Some(caller)) if self.greeting(caller.line).send(&stream).is_ok() => {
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
