//! One newly started server at the default rate limit, and what its calls cost.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Instant;

use serde_json::{Value, json};

use crate::process;
use crate::slow_sevdesk::{SlowSevdesk, Traffic};
use crate::support::{Server, Setup, Sevdesk};

pub struct Session {
    server: Server,
    pub traffic: Arc<Traffic>,
}

pub struct Cost {
    pub requests: usize,
    pub seconds: f64,
    megabytes: f64,
    cpu_seconds: f64,
    /// The most that the server has taken since it started.
    memory: f64,
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { requests, megabytes, seconds, cpu_seconds, memory } = self;
        write!(f, "{requests} | {megabytes:.1} | {seconds:.1} | {cpu_seconds:.1} | {memory:.0}")
    }
}

impl Session {
    /// `files` lends the folder for receipts.
    pub fn start(sevdesk: &SlowSevdesk, files: &Sevdesk) -> Self {
        let (url, traffic) = sevdesk.proxy();
        let setup = Setup::unattended(files).with_files_of(files).set("BASE_URL", url);
        Self { server: setup.set("RATE_LIMIT", "").set("RECHECK_MS", "").start(), traffic }
    }

    pub fn cost(&mut self, work: impl FnOnce(&mut Self)) -> Cost {
        let (traffic, process) = (Arc::clone(&self.traffic), self.server.process_id());
        let counts = || (traffic.requests.load(Ordering::SeqCst), traffic.bytes.load(Ordering::SeqCst));
        let (before, cpu_before, started) = (counts(), process::cpu_seconds(process), Instant::now());
        work(self);
        let (seconds, after) = (started.elapsed().as_secs_f64(), counts());
        Cost {
            requests: after.0 - before.0,
            seconds,
            megabytes: (after.1 - before.1) as f64 / 1e6,
            cpu_seconds: process::cpu_seconds(process) - cpu_before,
            memory: process::peak_megabytes(process),
        }
    }

    /// Repeats the call while it says that it is still reading, and asserts that the answer is complete.
    pub fn read(&mut self, tool: &str, arguments: &Value) -> Value {
        loop {
            let result = self.server.call(tool, arguments).ok();
            let is_reading =
                ["reading them goes on", "still being read"].map(|it| result["notes"].to_string().contains(it));
            if result["status"] != "running" && !is_reading.contains(&true) {
                assert_eq!(result["complete"], true, "{tool}: {}", result["notes"]);
                return result;
            }
        }
    }

    /// Sends the calls together, and asserts that each gets an answer.
    pub fn read_together(&mut self, tool: &str, all_arguments: &[Value]) {
        let calls: Vec<u64> = all_arguments.iter().map(|arguments| self.server.begin(tool, arguments)).collect();
        for call in calls {
            self.server.finish(call).ok();
        }
    }

    pub fn write(&mut self, tool: &str, arguments: &Value) -> Value {
        let mut result = self.server.call(tool, arguments).ok();
        while result["status"] == "running" {
            result = self.server.call("resume", &json!({"reference": result["reference"]})).ok();
        }
        assert_eq!(result["status"], "done", "{tool}: {result}");
        result
    }
}
