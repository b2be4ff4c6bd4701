//! Noticing that a process is gone, and knowing which.
//!
//! Timely notices only a connection that closes, and not a machine that falls silent.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;

use super::join::Pair;
use crate::text::Advice;

const HEARTBEAT: Duration = Duration::from_millis(250);

/// The first process to be lost, and how.
type Loss = Arc<OnceLock<(usize, String)>>;

/// Every connection of this process. Dropping it closes them, which ends their threads.
#[derive(Default)]
pub(super) struct Links {
    streams: Vec<Arc<TcpStream>>,
    pub(super) loss: Loss,
}

/// Timely's connection to a process.
#[derive(Clone)]
pub(super) struct Link {
    stream: Arc<TcpStream>,
    process: usize,
    loss: Loss,
}

impl Links {
    /// Starts to exchange heartbeats with a process. If it misses them, its link is closed.
    pub(super) fn watch(
        &mut self,
        process: usize,
        pair: Pair,
        timeout: Duration,
    ) -> io::Result<Link> {
        let [stream, beats] = pair.map(Arc::new);
        self.streams.extend([stream.clone(), beats.clone()]);
        beats.set_nonblocking(false)?;
        beats.set_read_timeout(Some(timeout))?;
        let link = Link {
            stream,
            process,
            loss: self.loss.clone(),
        };
        let watched = link.clone();
        std::thread::Builder::new().spawn(move || {
            let mut beats = &*beats;
            let error = loop {
                match beats
                    .write_all(&[0])
                    .and_then(|()| beats.read_exact(&mut [0]))
                {
                    Ok(()) => std::thread::sleep(HEARTBEAT),
                    Err(error) => break error,
                }
            };
            // A process that closes this connection closes timely's too.
            use ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
            if !matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof) {
                watched.lose(format!(
                    "it was silent for {timeout:?} ({})",
                    Advice("`peer_timeout`")
                ));
                let _ = watched.stream.shutdown(Shutdown::Both);
            }
        })?;
        Ok(link)
    }

    /// After a loss, waits for the other processes to see it too, or they would blame this process.
    pub(super) fn let_others_notice(&self) {
        if self.loss.get().is_some() {
            std::thread::sleep(3 * HEARTBEAT);
        }
    }

    pub(super) fn cut(&self) {
        for stream in &self.streams {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }
}

impl Drop for Links {
    fn drop(&mut self) {
        self.cut();
    }
}

impl Link {
    fn lose(&self, how: String) {
        self.loss.get_or_init(|| (self.process, how));
    }

    /// Repeats a call that a signal interrupted, since timely takes any error for a closed link.
    fn transfer(&self, mut call: impl FnMut(&TcpStream) -> io::Result<usize>) -> io::Result<usize> {
        loop {
            match call(&self.stream) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Ok(count @ 1..) => return Ok(count),
                ended => {
                    self.lose("it closed the connection; its own output may say why".to_owned());
                    return ended;
                }
            }
        }
    }
}

impl Read for Link {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.transfer(|mut stream| stream.read(bytes))
    }
}

impl Write for Link {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.transfer(|mut stream| stream.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(self.clone())
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.stream.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, how: Shutdown) -> io::Result<()> {
        self.stream.shutdown(how)
    }
}
