//! Runs the PDF and image libraries in a short-lived copy of this program. That is the only way, on
//! every system, to stop them when a file makes them take too much time or memory.
//!
//! The file goes to the worker's stdin. Its stdout is one JSON line with a `Result`, then raw bytes.

mod child;
mod job;

use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use serde::de::DeserializeOwned;

pub use child::main;
pub use job::Job;

use crate::error::{Error, ErrorKind, Result};

/// The hidden subcommand that starts a worker.
pub const COMMAND: &str = "file-worker";

pub(super) async fn run<T: DeserializeOwned + Send + 'static>(job: Job, file: Vec<u8>) -> Result<(T, Vec<u8>)> {
    let _turn = job.queue().acquire().await;
    let (_worker, stdin, stdout) = Worker::start(job).map_err(|cause| {
        Error::internal("The process that reads files could not start. The user can restart the app.")
            .with_detail(cause.to_string())
    })?;
    let exchange = tokio::task::spawn_blocking(move || exchange(stdin, stdout, file));
    match tokio::time::timeout(job.time(), exchange).await {
        Ok(Ok(Ok(answer))) => answer,
        // A process that runs out of memory or stack ends without an answer.
        Ok(_) => Err(job.refusal(&format!(
            "is nested too deeply or needs more than {} MB of memory, as a compression bomb or a huge image does",
            job.memory_mb()
        ))),
        Err(_) => {
            let refusal = job.refusal(&format!("takes longer than {} seconds", job.time().as_secs()));
            Err(Error { kind: ErrorKind::Timeout, ..refusal })
        }
    }
}

fn exchange<T: DeserializeOwned>(
    mut stdin: ChildStdin,
    stdout: ChildStdout,
    file: Vec<u8>,
) -> io::Result<Result<(T, Vec<u8>)>> {
    // The worker reads all before it writes, so neither side waits on a full pipe.
    stdin.write_all(&file)?;
    drop((stdin, file));
    let (mut stdout, mut head, mut bytes) = (BufReader::new(stdout), String::new(), Vec::new());
    stdout.read_line(&mut head)?;
    stdout.read_to_end(&mut bytes)?;
    Ok(serde_json::from_str::<Result<T>>(&head)?.map(|answer| (answer, bytes)))
}

/// Dropping this ends the process, so it ends with the call that started it, also when that is cancelled.
struct Worker(Child);

impl Worker {
    fn start(job: Job) -> io::Result<(Self, ChildStdin, ChildStdout)> {
        let mut command = Command::new(own_executable()?);
        // The worker inherits neither the environment, which may hold the token, nor the protocol's streams.
        command.arg(COMMAND).args(job.arguments()).env_clear();
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            std::os::windows::process::CommandExt::creation_flags(&mut command, CREATE_NO_WINDOW);
            // Windows needs this variable to find its own libraries.
            command.envs(std::env::var_os("SystemRoot").map(|folder| ("SystemRoot", folder)));
        }
        let mut worker = Self(command.spawn()?);
        let (stdin, stdout) = worker.0.stdin.take().zip(worker.0.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((worker, stdin, stdout))
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

fn own_executable() -> io::Result<PathBuf> {
    // This link still works after an update has replaced the file.
    if cfg!(target_os = "linux") { Ok("/proc/self/exe".into()) } else { std::env::current_exe() }
}
