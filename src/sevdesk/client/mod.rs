//! Who may send what: a `Reader` cannot write, and only the guard can make a `Writer`.

mod writer;

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::OnceCell;
use tokio::time::Instant;

use super::endpoints::required_tier;
use super::own_writes::WriteCount;
use super::reply::ApiReply;
use super::request::Request;
use super::token::{Token, TokenSupply};
use super::transport::{Failure, MAX_RETRY_AFTER, Transport};
use crate::books::sales::e_invoice_duty::FirmSize;
use crate::books::{Company, RecordRef};
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::sync::lock;
use crate::tier::Tier;
pub use writer::Writer;

const MAX_PAUSE_WHEN_PATIENT: Duration = Duration::from_secs(120);

/// Hands out readers for whichever token is current.
pub struct Client {
    transport: Arc<Transport>,
    supply: Box<dyn TokenSupply>,
    login: Mutex<Option<Arc<Login>>>,
    /// Whether the supply had a token when it was last asked.
    has_token: AtomicBool,
    /// What `TokenSupply::storage_mark` said when the token was last fetched.
    storage_mark: Mutex<Option<Vec<u8>>>,
}

/// Everything that we remember about one token. A changed token gets a new `Login`.
struct Login {
    id: u64,
    token: Token,
    how_to_fix: String,
    is_rejected: AtomicBool,
    /// When the latest request that sevDesk carried out with this token was sent.
    accepted: Mutex<Option<Instant>>,
    /// Is held while the token is being confirmed, so that one request serves all who wait for that.
    confirming: tokio::sync::Mutex<()>,
    /// Is set once sevDesk has answered a request with this token. Until then requests are sent one at a time, so
    /// that a wrong token fails once and not in every parallel request.
    first_contact: OnceCell<()>,
    company: OnceCell<Company>,
    firm_size: RememberedFirmSize,
}

/// The firm's size, and when it was read.
type RememberedFirmSize = tokio::sync::Mutex<Option<(Instant, FirmSize)>>;

impl Login {
    fn new(token: Token, how_to_fix: String) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self {
            id,
            token,
            how_to_fix,
            is_rejected: AtomicBool::new(false),
            accepted: Mutex::default(),
            confirming: tokio::sync::Mutex::default(),
            first_contact: OnceCell::new(),
            company: OnceCell::new(),
            firm_size: RememberedFirmSize::default(),
        })
    }

    fn rejection_error(&self) -> Error {
        let message = format!(
            "sevDesk rejected the API token (HTTP 401). Nothing more is sent with it, because sevDesk blocks tokens \
             that keep failing. {}",
            self.how_to_fix
        );
        Error::auth(message).with_outcome(Outcome::NotApplied)
    }
}

impl Client {
    /// Clients on the same transport share its rate limit, and notice each other's writes.
    pub fn new(transport: Arc<Transport>, supply: Box<dyn TokenSupply>) -> Self {
        Self {
            transport,
            supply,
            login: Mutex::default(),
            has_token: AtomicBool::new(false),
            storage_mark: Mutex::default(),
        }
    }

    pub async fn reader(&self) -> Result<Reader> {
        if self.was_rejected() {
            self.supply.forget();
        }
        let token = self.supply.token().await;
        self.has_token.store(token.is_ok(), Ordering::SeqCst);
        let token = token?;
        let mark = self.supply.storage_mark();
        if std::mem::replace(&mut *lock(&self.storage_mark), mark.clone()) != mark {
            self.trust_again();
        }
        let mut current = lock(&self.login);
        let login = match current.take() {
            Some(login) if login.token == token => login,
            _ => Login::new(token, self.supply.how_to_fix()),
        };
        *current = Some(Arc::clone(&login));
        Ok(Reader::new(&self.transport, login))
    }

    /// Whether sevDesk has rejected the token that was used last.
    pub fn was_rejected(&self) -> bool {
        lock(&self.login).as_ref().is_some_and(|login| login.is_rejected.load(Ordering::SeqCst))
    }

    /// The fingerprint of the token that was used last, unless sevDesk has rejected it or it has been removed since.
    pub fn usable_token_fingerprint(&self) -> Option<String> {
        let is_usable = self.has_token.load(Ordering::SeqCst) && !self.was_rejected();
        lock(&self.login).as_ref().filter(|_| is_usable).map(|login| login.token.fingerprint())
    }

    /// Returns a reader for a token other than the usual one. The client remembers nothing about that token.
    pub fn reader_for(&self, token: Token, how_to_fix: String) -> Reader {
        Reader::with_token(&self.transport, token, how_to_fix)
    }

    /// Checks that sevDesk itself answers. No token is sent, so a refusal by sevDesk counts as success.
    pub async fn check_reachable(&self) -> Result<()> {
        let request = Request::get("/Tools/bookkeepingSystemVersion");
        let _permit = self.transport.wait_for_turn(&request).await;
        match self.transport.send_once(None, &request).await {
            Err(Failure { error, .. }) if error.kind != ErrorKind::Auth => Err(error),
            _ => Ok(()),
        }
    }

    /// How many requests sevDesk has answered, as a sign of progress.
    pub fn replies(&self) -> u64 {
        self.transport.replies.load(Ordering::Relaxed)
    }

    /// Forgets that the token was rejected. Call this when the user has just stored the token anew.
    pub fn trust_again(&self) {
        lock(&self.login).take_if(|login| login.is_rejected.load(Ordering::SeqCst));
    }

    /// Removes the token from a text, in case a server has echoed it.
    pub fn redact(&self, text: &str) -> String {
        lock(&self.login).as_ref().map_or_else(|| text.to_owned(), |login| login.token.redact(text))
    }
}

/// The replies that caching readers have received, by the path and query of their requests. Its clones share them.
#[derive(Clone, Default)]
pub struct ReplyCache(Arc<Mutex<HashMap<String, SharedReply>>>);

/// Whoever asks for it first sends the request, and the others wait for that.
type SharedReply = Arc<OnceCell<Arc<ApiReply>>>;

impl ReplyCache {
    pub fn clear(&self) {
        lock(&self.0).clear();
    }
}

/// Reads from sevDesk with one token. It has no method that writes.
#[derive(Clone)]
pub struct Reader {
    transport: Arc<Transport>,
    login: Arc<Login>,
    cache: Option<ReplyCache>,
    reference_cache: Option<ReplyCache>,
    /// The longest `Retry-After` that a request waits out.
    max_pause: Duration,
    /// How many more requests may be sent. All readers that derive from a limited one share this count.
    requests_left: Option<Arc<AtomicUsize>>,
    /// A reader keeps the pauses that sevDesk asks for after this time. A new call finds out for itself whether an
    /// earlier one still holds.
    created: Instant,
}

impl Reader {
    pub fn with_token(transport: &Arc<Transport>, token: Token, how_to_fix: String) -> Self {
        Self::new(transport, Login::new(token, how_to_fix))
    }

    fn new(transport: &Arc<Transport>, login: Arc<Login>) -> Self {
        Self {
            transport: Arc::clone(transport),
            login,
            cache: None,
            reference_cache: None,
            max_pause: MAX_RETRY_AFTER,
            requests_left: None,
            created: Instant::now(),
        }
    }

    /// Returns what is left of a pause that sevDesk has asked for with `Retry-After`.
    pub fn pause_left(&self) -> Option<Duration> {
        self.transport.pause_left(self.created)
    }

    /// Returns a number that changes when the token changes.
    pub fn login_id(&self) -> u64 {
        self.login.id
    }

    pub fn redact(&self, text: &str) -> String {
        self.login.token.redact(text)
    }

    pub fn write_count(&self) -> WriteCount {
        self.transport.own_writes.count()
    }

    /// The records that we have written to since then, or `None` if there were too many to remember.
    pub fn written_since(&self, earlier: WriteCount) -> Option<Vec<RecordRef>> {
        self.transport.own_writes.since(earlier)
    }

    pub(super) fn transport(&self) -> &Transport {
        &self.transport
    }

    pub fn was_rejected(&self) -> bool {
        self.login.is_rejected.load(Ordering::SeqCst)
    }

    /// Fails unless sevDesk has accepted the token at some time after `since`. It is asked only if no other request
    /// has shown that.
    pub async fn confirm_token(&self, since: Instant) -> Result<()> {
        let is_confirmed = || !self.was_rejected() && *lock(&self.login.accepted) > Some(since);
        if is_confirmed() {
            return Ok(());
        }
        let _turn = self.login.confirming.lock().await;
        // A new reader has no cache, and finds out for itself whether an earlier pause still holds.
        if is_confirmed() {
            Ok(())
        } else {
            Self::new(&self.transport, Arc::clone(&self.login)).company().await.map(drop)
        }
    }

    /// Returns a hash by which the token can be recognised without being stored.
    pub fn token_fingerprint(&self) -> String {
        self.login.token.fingerprint()
    }

    /// Returns the company that the token belongs to. It is read once per token, so use `company`
    /// for anything that can change.
    pub async fn cached_company(&self) -> Result<&Company> {
        self.login.company.get_or_try_init(|| self.company()).await
    }

    /// Returns the company if `cached_company` has already read it. This never sends a request.
    pub fn company_if_cached(&self) -> Option<&Company> {
        self.login.company.get()
    }

    pub(super) fn remembered_firm_size(&self) -> &RememberedFirmSize {
        &self.login.firm_size
    }

    /// Returns a reader that sends each distinct request once and then reuses the reply. The cache never expires, so
    /// keep such a reader only for one pass, such as the checks of a batch.
    pub fn with_cache(&self) -> Self {
        self.with_cache_of(&ReplyCache::default())
    }

    /// Like `with_cache`, with a cache that other readers of the same token may use too.
    pub fn with_cache_of(&self, cache: &ReplyCache) -> Self {
        Self { cache: Some(cache.clone()), ..self.clone() }
    }

    /// Returns a reader that takes reference data from this cache, and everything else as before.
    pub fn with_reference_cache(&self, cache: &ReplyCache) -> Self {
        Self { reference_cache: Some(cache.clone()), ..self.clone() }
    }

    /// Returns a reader for what the steps of a batch consult and do not change, such as the company or the units.
    pub fn for_reference_data(&self) -> Self {
        Self { cache: self.reference_cache.clone().or_else(|| self.cache.clone()), ..self.clone() }
    }

    /// Returns a reader that always asks sevDesk, for use after the replies in the cache may have become stale.
    pub fn without_cache(&self) -> Self {
        Self { cache: None, reference_cache: None, ..self.clone() }
    }

    /// Returns a reader that waits out longer pauses, for work that goes on after its call has answered.
    pub fn patient(&self) -> Self {
        Self { max_pause: MAX_PAUSE_WHEN_PATIENT, ..self.clone() }
    }

    /// Returns a reader that sends at most this many requests, retries included. Any further one fails as `Aborted`.
    pub fn with_request_limit(&self, requests: usize) -> Self {
        Self { requests_left: Some(Arc::new(AtomicUsize::new(requests))), ..self.clone() }
    }

    pub fn requests_left(&self) -> usize {
        self.requests_left.as_ref().map_or(usize::MAX, |left| left.load(Ordering::SeqCst))
    }

    fn count_request(&self) -> Result<(), Failure> {
        let Some(left) = &self.requests_left else { return Ok(()) };
        match left.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| left.checked_sub(1)) {
            Ok(_) => Ok(()),
            Err(_) => Err(Failure::permanent(Error::new(ErrorKind::Aborted, "This call has used up its requests."))),
        }
    }

    pub(super) async fn get(&self, request: &Request) -> Result<Arc<ApiReply>> {
        let Some(cache) = &self.cache else { return self.get_with_backoff(Tier::Read, request).await };
        let reply = Arc::clone(lock(&cache.0).entry(request.target()).or_default());
        reply.get_or_try_init(|| self.get_with_backoff(Tier::Read, request)).await.cloned()
    }

    async fn get_with_backoff(&self, max_tier: Tier, request: &Request) -> Result<Arc<ApiReply>> {
        let mut retries = 0;
        loop {
            let failure = match self.send_once(max_tier, request).await {
                Ok(reply) => return Ok(Arc::new(reply)),
                Err(failure) => failure,
            };
            let Some(wait) = failure.backoff(retries, self.max_pause) else {
                return Err(Error { outcome: None, ..failure.error });
            };
            tokio::time::sleep(wait).await;
            retries += 1;
        }
    }

    async fn send_once(&self, max_tier: Tier, request: &Request) -> Result<ApiReply, Failure> {
        if !required_tier(request).is_some_and(|needed| max_tier.covers(needed)) {
            let message = format!(
                "{} {} with these parameters is not a known {max_tier} request, so it was not sent.",
                request.method, request.path
            );
            return Err(Failure::permanent(Error::forbidden(message).with_outcome(Outcome::NotApplied)));
        }
        // A pause is waited out in front of every queue. Inside one, it would hold up the calls that began after it.
        loop {
            self.transport.keep_pause(self.created, self.max_pause).await?;
            // Without the box, every future that may read would hold this large one, and joining them fills the stack.
            if let Some(result) = Box::pin(self.send_unless_paused(request)).await {
                return result;
            }
        }
    }

    /// Sends nothing and returns `None` if sevDesk has asked for a pause by the time that the request has its turn.
    async fn send_unless_paused(&self, request: &Request) -> Option<Result<ApiReply, Failure>> {
        let attempt = || async {
            let _permit = self.transport.wait_for_turn(request).await;
            if self.pause_left().is_some() { None } else { Some(self.send_now(request).await) }
        };
        let mut first_attempt = None;
        let try_token = async {
            // An outage says nothing about the token, so the next request is also sent alone.
            match first_attempt.insert(attempt().await) {
                Some(Err(failure)) if failure.error.is_outage() => Err(()),
                Some(_) => Ok(()),
                None => Err(()),
            }
        };
        let _ = self.login.first_contact.get_or_try_init(|| try_token).await;
        match first_attempt {
            Some(result) => result,
            None => attempt().await,
        }
    }

    async fn send_now(&self, request: &Request) -> Result<ApiReply, Failure> {
        if self.login.is_rejected.load(Ordering::SeqCst) {
            return Err(Failure::permanent(self.login.rejection_error()));
        }
        self.count_request()?;
        let sent = Instant::now();
        let reply = self.transport.send_once(Some(&self.login.token), request).await;
        reply.inspect(|_| self.record_acceptance(sent)).map_err(|failure| self.record_failure(failure))
    }

    fn record_acceptance(&self, sent: Instant) {
        let mut accepted = lock(&self.login.accepted);
        *accepted = accepted.max(Some(sent));
    }

    /// Logs a failure. If sevDesk rejected the token, nothing more is sent with it.
    fn record_failure(&self, failure: Failure) -> Failure {
        tracing::warn!(kind = ?failure.error.kind, "a request to sevDesk failed");
        if failure.error.kind == ErrorKind::Auth {
            self.login.is_rejected.store(true, Ordering::SeqCst);
            return Failure::permanent(self.login.rejection_error());
        }
        failure
    }
}

#[cfg(test)]
mod tests {
    use axum::Router;
    use axum::routing::get;
    use futures_util::future::join_all;
    use reqwest::header::RETRY_AFTER;
    use reqwest::{Method, StatusCode};

    use super::*;
    use crate::practice::{Company, Options};
    use crate::sevdesk::{Connection, FixedToken};

    fn client_of(base_url: &str) -> Client {
        let supply = FixedToken { token: Token::parse(&"a".repeat(32)).expect("a token"), how_to_fix: String::new() };
        let base_url = base_url.parse().expect("a URL");
        let connection =
            Connection { base_url, requests_per_second: 100, timeout: Duration::from_secs(5), proxy: None };
        Client::new(Transport::new(connection).into(), Box::new(supply))
    }

    #[tokio::test]
    async fn requests_that_wait_out_a_pause_hold_up_no_other_call() {
        let pausing = async || (StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, "60")]);
        let sevdesk = Router::new().route("/Unity", get(async || r#"{"objects":[]}"#)).fallback(pausing);
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.expect("a port");
        let base_url = format!("http://{}", listener.local_addr().expect("an address"));
        tokio::spawn(axum::serve(listener, sevdesk).into_future());

        // A token's first request goes alone, and the later ones share the places in flight.
        for is_token_confirmed in [false, true] {
            let client = client_of(&base_url);
            let patient = client.reader().await.expect("a reader").patient();
            if is_token_confirmed {
                patient.get(&Request::get("/Unity")).await.expect("an answer");
            }
            let page = Request::get("/Invoice").long_page();
            let waiting = join_all((0..12).map(|_| patient.get(&page)));
            let other_call = async {
                while patient.pause_left().is_none() {
                    tokio::time::sleep(Duration::from_millis(10)).await;
                }
                client.reader().await?.get(&Request::get("/Unity").long_page()).await
            };
            tokio::select! {
                answer = other_call => assert!(answer.is_ok(), "{:?}", answer.err()),
                () = tokio::time::sleep(Duration::from_secs(30)) => panic!("the other call was held up"),
                _ = waiting => panic!("the pause was not kept"),
            }
        }
    }

    #[tokio::test]
    async fn a_client_sends_nothing_above_its_tier() {
        let company = Company::new(&Options::today());
        let client = client_of(&company.listen(0).await.expect("a port"));
        let reader = client.reader().await.expect("a reader");

        let delete = Request::new(Method::DELETE, "/Invoice/1");
        assert_eq!(reader.get(&delete).await.expect_err("refused").kind, ErrorKind::Forbidden);
        for (tier, kind) in [
            (Tier::Write, ErrorKind::Forbidden),
            (Tier::External, ErrorKind::Forbidden),
            (Tier::Commit, ErrorKind::NotFound),
        ] {
            let writer = Writer { reader: reader.clone(), tier, may_draft: true, affected: Mutex::default() };
            assert_eq!(writer.send(&delete).await.expect_err("refused").kind, kind, "{tier}");
        }
        let draft = Request::new(Method::POST, "/Invoice/Factory/createInvoiceReminder");
        for (may_draft, kind) in [(false, ErrorKind::Forbidden), (true, ErrorKind::Validation)] {
            let writer = Writer { reader: reader.clone(), tier: Tier::External, may_draft, affected: Mutex::default() };
            assert_eq!(writer.send(&draft).await.expect_err("refused").kind, kind);
        }
    }
}
