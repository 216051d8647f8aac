//! Sends single requests at a polite pace, and gives reads a few more tries.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::{ACCEPT, AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER};
use reqwest::multipart::{Form, Part};
use reqwest::{Response, StatusCode};
use tokio::sync::{OnceCell, Semaphore};
use url::Url;

use super::reply::Reply;
use super::request::Request;
use super::token::Token;
use crate::error::{Error, ErrorKind, Outcome, Result};

const MAX_IN_FLIGHT: usize = 4;
/// A full page of documents with their contacts is about 4 MB.
const MAX_REPLY_BYTES: usize = 32 << 20;
const BACKOFF: [Duration; 3] = [Duration::from_millis(250), Duration::from_millis(750), Duration::from_millis(2000)];
/// Three such waits still fit into one call.
const LONGEST_WAIT: Duration = Duration::from_secs(10);

#[derive(Debug, Clone)]
pub struct Connection {
    pub base_url: Url,
    pub requests_per_second: usize,
    pub timeout: Duration,
    /// In place of the system's.
    pub proxy: Option<Url>,
}

pub struct Transport {
    connection: Connection,
    /// Built on first use, because loading the trust store would delay start-up.
    http: OnceCell<reqwest::Client>,
    in_flight: Semaphore,
    this_second: Arc<Semaphore>,
    pub(super) replies: AtomicU64,
    /// Moves before and after each write.
    pub(super) revision: AtomicU64,
}

pub struct Failure {
    pub error: Error,
    /// Present if another try could help: the least that we were asked to wait.
    retry_after: Option<Duration>,
}

impl Failure {
    pub fn is_final(error: Error) -> Self {
        Self { error, retry_after: None }
    }

    /// How long a read waits before try number `retry + 2`.
    pub fn backoff(&self, retry: usize) -> Option<Duration> {
        let asked = self.retry_after.filter(|wait| *wait <= LONGEST_WAIT)?;
        Some(asked.max(*BACKOFF.get(retry)?))
    }
}

impl Transport {
    pub fn new(connection: Connection) -> Self {
        let this_second = Arc::new(Semaphore::new(connection.requests_per_second));
        Self {
            connection,
            http: OnceCell::new(),
            in_flight: Semaphore::new(MAX_IN_FLIGHT),
            this_second,
            replies: AtomicU64::new(0),
            revision: AtomicU64::new(0),
        }
    }

    /// Waits until one more request may start. The place is held until the guard drops.
    pub(super) async fn turn(&self) -> impl Sized + Send + '_ {
        let place = self.in_flight.acquire().await;
        let slot = Arc::clone(&self.this_second).acquire_owned().await;
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_secs(1)).await;
            drop(slot);
        });
        place
    }

    pub(super) async fn send_once(&self, token: Option<&Token>, request: &Request) -> Result<Reply, Failure> {
        let http = self.http.get_or_try_init(|| async { self.build_client() }).await.map_err(Failure::is_final)?;
        let url = format!("{}{}", self.connection.base_url.as_str().trim_end_matches('/'), request.target());
        let mut outgoing = http.request(request.method.clone(), url).header(ACCEPT, "application/json");
        if let Some(token) = token {
            outgoing = outgoing.header(AUTHORIZATION, token.header());
        }
        if let Some(body) = &request.body {
            outgoing = outgoing.header(CONTENT_TYPE, "application/json").body(body.to_string());
        }
        if let Some((name, file)) = &request.upload {
            let part = Part::bytes(file.content.clone()).file_name(name.clone()).mime_str(file.r#type.media_type());
            outgoing = outgoing.multipart(Form::new().part("file", part.map_err(|error| self.broken(error))?));
        }
        let response = outgoing.send().await.map_err(|error| self.broken(error))?;
        let status = response.status();
        let asked_wait = retry_after(&response);
        let mut body = self.read_body(response, MAX_REPLY_BYTES).await?;
        self.replies.fetch_add(1, Ordering::Relaxed);
        // Before anything is shortened, which could leave a piece of it.
        if let Some((token, echo)) =
            token.zip(str::from_utf8(&body).ok()).filter(|(token, text)| text.contains(token.expose()))
        {
            body = token.redact(echo).into_bytes();
        }
        if !status.is_success() {
            tracing::warn!(method = %request.method, status = status.as_u16(), "sevDesk answered with an error");
        }
        if request.for_file && Reply::is_bare_file(status, &body) {
            return Ok(Reply::of_bare_file(body));
        }

        Reply::interpret(status, &body).map_err(|mut error| {
            if let Some(wait) = asked_wait.filter(|wait| *wait > LONGEST_WAIT) {
                error.message += &format!(" It asked for a pause of {} seconds.", wait.as_secs());
            }
            let passing = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
            Failure { error, retry_after: passing.then(|| asked_wait.unwrap_or_default()) }
        })
    }

    pub(super) fn base_url(&self) -> &Url {
        &self.connection.base_url
    }

    /// From outside the API, and so without the token. No error holds the link, which is a secret.
    pub(super) async fn download(&self, link: Url, most_bytes: usize, patience: Duration) -> Result<Vec<u8>> {
        let http = self.http.get_or_try_init(|| async { self.build_client() }).await?;
        let failed = |detail| Error::new(ErrorKind::Network, "The download failed.").with_detail(detail);
        let response = http.get(link).timeout(patience).send().await.map_err(|error| failed(causes(error)))?;
        if response.status() != StatusCode::OK {
            return Err(failed(format!("HTTP {}", response.status().as_u16())));
        }
        self.read_body(response, most_bytes).await.map_err(|failure| failure.error)
    }

    fn build_client(&self) -> Result<reqwest::Client> {
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("sevdesk-mcp/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            // Shorter than the whole, so that a connection that never opened is known as such.
            .connect_timeout((self.connection.timeout / 2).min(Duration::from_secs(8)))
            .timeout(self.connection.timeout);
        if self.connection.base_url.scheme() == "http" {
            // Plain HTTP is loopback only: it needs no trust store, and a proxy would see the token.
            builder = builder.no_proxy().tls_certs_only([]);
        } else if let Some(proxy) = self.connection.proxy.clone() {
            builder = builder.proxy(reqwest::Proxy::custom(move |_| Some(proxy.clone())));
        }
        builder.build().map_err(|error| {
            Error::new(
                ErrorKind::Network,
                "HTTPS could not be set up. Check that the system's CA certificates are installed.",
            )
            .with_detail(causes(error))
            .with_outcome(Outcome::NotApplied)
        })
    }

    async fn read_body(&self, mut response: Response, most_bytes: usize) -> Result<Vec<u8>, Failure> {
        let announced = response.content_length().unwrap_or(0);
        let mut body = Vec::new();
        while announced.max(body.len() as u64) <= most_bytes as u64 {
            match response.chunk().await.map_err(|error| self.broken(error))? {
                Some(chunk) => body.extend_from_slice(&chunk),
                None => return Ok(body),
            }
        }
        let message = format!("The reply is larger than the limit of {} MiB. Narrow the request.", most_bytes >> 20);
        Err(Failure::is_final(Error::new(ErrorKind::OutputInvalid, message).with_outcome(Outcome::Unknown)))
    }

    fn broken(&self, cause: reqwest::Error) -> Failure {
        let host = self.connection.base_url.host_str().unwrap_or("sevDesk");
        let error = if cause.is_connect() {
            Error::new(
                ErrorKind::Network,
                format!("No connection to {host}. Check the internet connection, and any proxy or firewall."),
            )
            .with_outcome(Outcome::NotApplied)
        } else if cause.is_timeout() {
            let seconds = self.connection.timeout.as_secs_f32();
            Error::new(ErrorKind::Timeout, format!("sevDesk did not answer within {seconds} seconds. Try again later."))
                .with_outcome(Outcome::Unknown)
        } else {
            Error::new(
                ErrorKind::Network,
                format!("The connection to {host} broke before the reply was complete. Check the network."),
            )
            .with_outcome(Outcome::Unknown)
        };
        // A second timeout would outlast the call.
        let retry_after = (!cause.is_timeout()).then_some(Duration::ZERO);
        Failure { error: error.with_detail(causes(cause)), retry_after }
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    let header = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    header.parse().map(Duration::from_secs).ok().or_else(|| {
        let until = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header).ok()?;
        Duration::try_from(until.duration_since(Timestamp::now())).ok()
    })
}

fn causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
