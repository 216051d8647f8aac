//! Sends single HTTP requests within the rate limit, and says whether and when a failed read may be retried.

use std::io::Read;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use flate2::read::GzDecoder;
use jiff::Timestamp;
use reqwest::header::{ACCEPT, ACCEPT_ENCODING, AUTHORIZATION, CONTENT_ENCODING, CONTENT_TYPE, RETRY_AFTER};
use reqwest::multipart::{Form, Part};
use reqwest::{Response, StatusCode};
use tokio::sync::{OnceCell, Semaphore};
use tokio::time::Instant;
use url::Url;

use super::own_writes::OwnWrites;
use super::reply::{ApiReply, unreadable_reply};
use super::request::Request;
use super::token::Token;
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::sync::lock;

pub(super) const MAX_IN_FLIGHT: usize = 4;
/// A full page of documents with their contacts is about 4 MB.
const MAX_REPLY_BYTES: usize = 32 << 20;
const BACKOFF: [Duration; 3] = [Duration::from_millis(250), Duration::from_millis(750), Duration::from_millis(2000)];
/// The longest `Retry-After` that a request waits out. Three such waits still fit into one call.
pub(super) const MAX_RETRY_AFTER: Duration = Duration::from_secs(10);
/// A longer `Retry-After` is cut to this, so that adding it to a time cannot overflow.
const MAX_PAUSE: Duration = Duration::from_secs(24 * 3600);

#[derive(Debug, Clone)]
pub struct Connection {
    pub base_url: Url,
    pub requests_per_second: usize,
    pub timeout: Duration,
    /// A proxy to use in place of the system's.
    pub proxy: Option<Url>,
}

pub struct Transport {
    connection: Connection,
    /// The client is built on first use, because loading the trust store would delay start-up.
    http: OnceCell<reqwest::Client>,
    in_flight: Semaphore,
    /// Long lists queue here first, so that another request waits for one of their pages and not for all of them.
    long_pages: Semaphore,
    rate_limit: Arc<Semaphore>,
    /// When sevDesk last asked for a pause, and when that pause ends.
    pause: Mutex<Option<(Instant, Instant)>>,
    pub(super) replies: AtomicU64,
    pub(super) own_writes: OwnWrites,
}

pub struct Failure {
    pub error: Error,
    /// The shortest wait before a retry, or `None` if a retry cannot help.
    retry_after: Option<Duration>,
}

impl Failure {
    pub fn permanent(error: Error) -> Self {
        Self { error, retry_after: None }
    }

    /// How long a read waits after it has been retried `retry` times, or `None` if it must give up.
    pub fn backoff(&self, retry: usize, max_pause: Duration) -> Option<Duration> {
        let requested_wait = self.retry_after.filter(|wait| *wait <= max_pause)?;
        Some(requested_wait.max(*BACKOFF.get(retry)?))
    }
}

impl Transport {
    pub fn new(connection: Connection) -> Self {
        let rate_limit = Arc::new(Semaphore::new(connection.requests_per_second));
        Self {
            connection,
            http: OnceCell::new(),
            in_flight: Semaphore::new(MAX_IN_FLIGHT),
            long_pages: Semaphore::new(MAX_IN_FLIGHT),
            rate_limit,
            pause: Mutex::default(),
            replies: AtomicU64::new(0),
            own_writes: OwnWrites::default(),
        }
    }

    /// Returns a transport that shares the connections and the rate limit, but does not wait for requests that hang.
    pub fn with_own_queue(&self) -> Self {
        Self { http: self.http.clone(), rate_limit: Arc::clone(&self.rate_limit), ..Self::new(self.connection.clone()) }
    }

    /// Waits until the rate limit allows one more request. That request counts as in flight until
    /// the result is dropped.
    pub(super) async fn wait_for_turn(&self, request: &Request) -> impl Sized + Send + use<'_> {
        let long_page_permit = if request.is_long_page { Some(self.long_pages.acquire().await) } else { None };
        let in_flight_permit = self.in_flight.acquire().await;
        let rate_permit = Arc::clone(&self.rate_limit).acquire_owned().await;
        tokio::spawn(async move {
            tokio::time::sleep(Duration::from_secs(1)).await;
            drop(rate_permit);
        });
        (in_flight_permit, long_page_permit)
    }

    /// Returns what is left of a pause that sevDesk has asked for after `since`.
    pub(super) fn pause_left(&self, since: Instant) -> Option<Duration> {
        let (asked, end) = (*lock(&self.pause))?;
        end.checked_duration_since(Instant::now()).filter(|left| asked >= since && !left.is_zero())
    }

    /// Waits out a pause that sevDesk has asked for after `since`, and fails during one longer than `max_pause`.
    pub(super) async fn keep_pause(&self, since: Instant, max_pause: Duration) -> Result<(), Failure> {
        let Some(left) = self.pause_left(since) else { return Ok(()) };
        if left > max_pause {
            let message = format!("sevDesk has asked for a pause of {} seconds. Wait that long.", left.as_secs() + 1);
            return Err(Failure::permanent(Error::new(ErrorKind::Server, message).with_outcome(Outcome::NotApplied)));
        }
        tokio::time::sleep(left).await;
        Ok(())
    }

    fn begin_pause(&self, length: Duration) {
        let (now, mut pause) = (Instant::now(), lock(&self.pause));
        let end = now + length.min(MAX_PAUSE);
        // Parallel requests may each get an answer of their own, and the longest pause among them counts.
        let parallel = pause.filter(|(asked, _)| now.duration_since(*asked) < Duration::from_secs(1));
        *pause = Some((now, parallel.map_or(end, |(_, other_end)| other_end.max(end))));
    }

    pub(super) async fn send_once(&self, token: Option<&Token>, request: &Request) -> Result<ApiReply, Failure> {
        let http = self.http.get_or_try_init(|| async { self.build_client() }).await.map_err(Failure::permanent)?;
        let url = format!("{}{}", self.connection.base_url.as_str().trim_end_matches('/'), request.target());
        let mut outgoing = http.request(request.method.clone(), url).header(ACCEPT, "application/json");
        if request.is_for_list() {
            outgoing = outgoing.header(ACCEPT_ENCODING, "gzip");
        }
        if let Some(token) = token {
            outgoing = outgoing.header(AUTHORIZATION, token.header());
        }
        if let Some(body) = &request.body {
            outgoing = outgoing.header(CONTENT_TYPE, "application/json").body(body.to_string());
        }
        if let Some((name, file)) = &request.upload {
            let part = Part::bytes(file.content.clone()).file_name(name.clone()).mime_str(file.r#type.media_type());
            outgoing = outgoing.multipart(Form::new().part("file", part.map_err(|error| self.network_failure(error))?));
        }
        let response = outgoing.send().await.map_err(|error| self.network_failure(error))?;
        let status = response.status();
        let requested_wait = retry_after(&response);
        let is_gzip = response.headers().get(CONTENT_ENCODING).is_some_and(|encoding| encoding == "gzip");
        let mut body = self.read_body(response, MAX_REPLY_BYTES).await?;
        if is_gzip && request.is_for_list() {
            body = decompress(&body)?;
        }
        self.replies.fetch_add(1, Ordering::Relaxed);
        // An echoed token is removed first, because shortening the text later could leave a piece of it.
        if let Some(token) = token
            && let Ok(text) = str::from_utf8(&body)
            && text.contains(token.expose())
        {
            body = token.redact(text).into_bytes();
        }
        if !status.is_success() {
            tracing::warn!(method = %request.method, status = status.as_u16(), "sevDesk answered with an error");
        }
        if request.for_file && ApiReply::is_raw_file(status, &body) {
            return Ok(ApiReply::of_raw_file(body));
        }

        ApiReply::interpret(status, body).map_err(|mut error| {
            error.http_status = Some(status.as_u16());
            if let Some(wait) = requested_wait.filter(|wait| *wait > MAX_RETRY_AFTER) {
                error.message += &format!(" It asked for a pause of {} seconds.", wait.as_secs());
            }
            let is_temporary = status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error();
            if is_temporary && let Some(wait) = requested_wait {
                self.begin_pause(wait);
            }
            Failure { error, retry_after: if is_temporary { Some(requested_wait.unwrap_or_default()) } else { None } }
        })
    }

    pub(super) fn base_url(&self) -> &Url {
        &self.connection.base_url
    }

    /// Downloads a file from outside the API, and therefore without the token. No error holds the
    /// link, which is a secret.
    pub(super) async fn download(&self, link: Url, max_bytes: usize, timeout: Duration) -> Result<Vec<u8>> {
        let http = self.http.get_or_try_init(|| async { self.build_client() }).await?;
        let failed = |detail| Error::new(ErrorKind::Network, "The download failed.").with_detail(detail);
        let response = http.get(link).timeout(timeout).send().await.map_err(|error| failed(describe_causes(error)))?;
        if response.status() != StatusCode::OK {
            return Err(failed(format!("HTTP {}", response.status().as_u16())));
        }
        self.read_body(response, max_bytes).await.map_err(|failure| failure.error)
    }

    fn build_client(&self) -> Result<reqwest::Client> {
        let mut builder = reqwest::Client::builder()
            .user_agent(concat!("sevdesk-mcp/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            // This is shorter than the overall timeout, so that we can tell when a request was never sent.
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
            .with_detail(describe_causes(error))
            .with_outcome(Outcome::NotApplied)
        })
    }

    async fn read_body(&self, mut response: Response, max_bytes: usize) -> Result<Vec<u8>, Failure> {
        let announced = response.content_length().unwrap_or(0);
        let mut body = Vec::new();
        while announced.max(body.len() as u64) <= max_bytes as u64 {
            match response.chunk().await.map_err(|error| self.network_failure(error))? {
                Some(chunk) => body.extend_from_slice(&chunk),
                None => return Ok(body),
            }
        }
        Err(too_large(max_bytes))
    }

    fn network_failure(&self, cause: reqwest::Error) -> Failure {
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
        // A timeout is not retried, because a second one would outlast the call.
        let retry_after = if cause.is_timeout() { None } else { Some(Duration::ZERO) };
        Failure { error: error.with_detail(describe_causes(cause)), retry_after }
    }
}

fn too_large(max_bytes: usize) -> Failure {
    let message = format!("The reply is larger than the limit of {} MiB. Narrow the request.", max_bytes >> 20);
    Failure::permanent(Error::new(ErrorKind::OutputInvalid, message).with_outcome(Outcome::Unknown))
}

fn decompress(compressed: &[u8]) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    match GzDecoder::new(compressed).take(MAX_REPLY_BYTES as u64 + 1).read_to_end(&mut body) {
        Ok(length) if length > MAX_REPLY_BYTES => Err(too_large(MAX_REPLY_BYTES)),
        Ok(_) => Ok(body),
        Err(error) => Err(Failure::permanent(unreadable_reply(&error.to_string()))),
    }
}

fn retry_after(response: &Response) -> Option<Duration> {
    let header = response.headers().get(RETRY_AFTER)?.to_str().ok()?.trim();
    header.parse().map(Duration::from_secs).ok().or_else(|| {
        let until = jiff::fmt::rfc2822::DateTimeParser::new().parse_timestamp(header).ok()?;
        Duration::try_from(until.duration_since(Timestamp::now())).ok()
    })
}

fn describe_causes(error: reqwest::Error) -> String {
    let error = error.without_url();
    let chain = std::iter::successors(Some(&error as &dyn std::error::Error), |error| error.source());
    chain.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}
