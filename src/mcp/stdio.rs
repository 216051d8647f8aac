//! Carries messages over stdin and stdout. The protocol library's own transport drops a line that it cannot parse, and
//! leaves the client waiting for ever.

use std::io::{self, BufRead, BufReader, Read};

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;

use super::message::{self, Refusal};

type Incoming = Result<ClientJsonRpcMessage, Refusal>;

pub struct Stdio {
    incoming: mpsc::Receiver<Incoming>,
    output: AsyncRwTransport<RoleServer, tokio::io::Empty, tokio::io::Stdout>,
    /// It is sent by a task of its own, because `receive` may be dropped at any moment.
    refusal_being_sent: Option<JoinHandle<io::Result<()>>>,
    on_end_of_input: Box<dyn Fn() + Send>,
}

impl Stdio {
    pub fn open(on_end_of_input: impl Fn() + Send + 'static) -> Self {
        let (sender, incoming) = mpsc::channel(1);
        std::thread::spawn(move || read_lines(io::stdin().lock(), &sender));
        Self {
            incoming,
            output: AsyncRwTransport::new(tokio::io::empty(), tokio::io::stdout()),
            refusal_being_sent: None,
            on_end_of_input: Box::new(on_end_of_input),
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(&mut self, message: ServerJsonRpcMessage) -> impl Future<Output = io::Result<()>> + Send + 'static {
        self.output.send(message)
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            if let Some(sending) = &mut self.refusal_being_sent {
                let _ = sending.await;
                self.refusal_being_sent = None;
            }
            match self.incoming.recv().await {
                Some(Ok(message)) => return Some(message),
                Some(Err(refusal)) => self.refusal_being_sent = Some(tokio::spawn(self.output.send(*refusal))),
                None => {
                    (self.on_end_of_input)();
                    return None;
                }
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        self.output.close().await
    }
}

fn read_lines(mut input: impl BufRead, sender: &mpsc::Sender<Incoming>) -> io::Result<()> {
    while !input.fill_buf()?.is_empty() {
        let mut line = Line { input: &mut input, has_ended: false };
        let mut start = Vec::new();
        line.by_ref().take(message::MAX_BYTES as u64 + 1).read_to_end(&mut start)?;
        let is_too_long = start.len() > message::MAX_BYTES;
        let start = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&start);
        let incoming = if is_too_long {
            let refusal = message::too_large(BufReader::new(start.chain(&mut line)));
            io::copy(&mut line, &mut io::sink())?;
            Some(Err(refusal))
        } else if start.trim_ascii().is_empty() {
            None
        } else {
            message::parse(start).transpose()
        };
        if incoming.is_some_and(|incoming| sender.blocking_send(incoming).is_err()) {
            break;
        }
    }
    Ok(())
}

/// Reads up to the next line break and takes that too, so that a line of any length needs no memory.
struct Line<'a, R> {
    input: &'a mut R,
    has_ended: bool,
}

impl<R: BufRead> Read for Line<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.has_ended {
            return Ok(0);
        }
        let available = self.input.fill_buf()?;
        let end = available.iter().position(|byte| *byte == b'\n');
        let length = (&available[..end.unwrap_or(available.len())]).read(buffer)?;
        self.has_ended = end == Some(length);
        self.input.consume(length + usize::from(self.has_ended));
        Ok(length)
    }
}
