//! What the tests stand on: a sevDesk to talk to, a client, and a browser.

#[cfg(unix)]
pub mod hosted;
mod page;
#[cfg(target_os = "linux")]
mod secret_service;
mod server;
mod sevdesk;

use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use page::Page;
#[cfg(target_os = "linux")]
pub use secret_service::SecretService;
pub use server::{Client, Reply, Server, Setup, TOKEN};
pub use sevdesk::{Fault, Seen, Sevdesk};

/// Makes two tests of each function, `name::usual` and `name::contrary`, and hands them the company's options.
#[macro_export]
macro_rules! on_both_companies {
    ($($(#[$attribute:meta])* fn $name:ident($options:ident) $body:block)+) => {$(
        $(#[$attribute])*
        fn $name($options: sevdesk_mcp::practice::Options) $body

        mod $name {
            use sevdesk_mcp::practice::Options;

            #[test]
            fn usual() {
                super::$name(Options::today());
            }

            #[test]
            fn contrary() {
                super::$name(Options { contrary: true, ..Options::today() });
            }
        }
    )+};
}

/// Only a failing test waits this long.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub static RUNTIME: LazyLock<tokio::runtime::Runtime> =
    LazyLock::new(|| tokio::runtime::Runtime::new().expect("a runtime"));

pub fn http() -> reqwest::Client {
    reqwest::Client::builder().no_proxy().tls_certs_only([]).build().expect("an HTTP client")
}

#[track_caller]
pub fn eventually<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}
