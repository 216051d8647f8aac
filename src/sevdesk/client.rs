//! Who may send what: a `Reader` cannot write, and only the guard can make a `Writer`.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use tokio::sync::OnceCell;

use super::endpoints::required_tier;
use super::reply::Reply;
use super::request::Request;
use super::token::{Token, TokenSupply};
use super::transport::{Failure, Transport};
use crate::books::{Company, RecordRef};
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::guard::capability::WriteCapability;
use crate::sync::lock;
use crate::tier::Tier;

pub struct Client {
    transport: Arc<Transport>,
    supply: Box<dyn TokenSupply>,
    login: Mutex<Option<Arc<Login>>>,
}

/// All that we remember about one token. A changed token starts from nothing.
struct Login {
    id: u64,
    token: Token,
    remedy: String,
    rejected: AtomicBool,
    /// The first request goes alone, so that a wrong token fails once and not four times.
    tried: OnceCell<()>,
    owner: OnceCell<Company>,
}

impl Login {
    fn new(token: Token, remedy: String) -> Arc<Self> {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
        Arc::new(Self {
            id,
            token,
            remedy,
            rejected: AtomicBool::new(false),
            tried: OnceCell::new(),
            owner: OnceCell::new(),
        })
    }

    fn rejection(&self) -> Error {
        let message = format!(
            "sevDesk rejected the API token (HTTP 401). Nothing more is sent with it, because sevDesk blocks tokens \
             that keep failing. {}",
            self.remedy
        );
        Error::auth(message).with_outcome(Outcome::NotApplied)
    }
}

impl Client {
    /// Clients on one transport share its pace, and notice each other's writes.
    pub fn new(transport: Arc<Transport>, supply: Box<dyn TokenSupply>) -> Self {
        Self { transport, supply, login: Mutex::new(None) }
    }

    pub async fn reader(&self) -> Result<Reader> {
        if lock(&self.login).as_ref().is_some_and(|login| login.rejected.load(Ordering::SeqCst)) {
            self.supply.forget();
        }
        let token = self.supply.token().await?;
        let mut current = lock(&self.login);
        let login = current
            .take()
            .filter(|login| login.token == token)
            .unwrap_or_else(|| Login::new(token, self.supply.remedy()));
        *current = Some(Arc::clone(&login));
        Ok(Reader { transport: Arc::clone(&self.transport), login, round: None, requests_left: None })
    }

    /// A reader for a token that is not the everyday one. Nothing of it outlives the reader.
    pub fn reader_for(&self, token: Token, remedy: String) -> Reader {
        Reader::with_token(&self.transport, token, remedy)
    }

    /// Whether sevDesk itself answers. No token is sent, so its refusal is the good outcome.
    pub async fn check_reachable(&self) -> Result<()> {
        let _place = self.transport.turn().await;
        match self.transport.send_once(None, &Request::get("/Tools/bookkeepingSystemVersion")).await {
            Err(Failure { error, .. }) if error.kind != ErrorKind::Auth => Err(error),
            _ => Ok(()),
        }
    }

    /// How many requests sevDesk has answered, as a sign of progress.
    pub fn replies(&self) -> u64 {
        self.transport.replies.load(Ordering::Relaxed)
    }

    /// The user has just had a token checked, so an earlier rejection of it no longer stands.
    pub fn trust_again(&self) {
        lock(&self.login).take_if(|login| login.rejected.load(Ordering::SeqCst));
    }

    /// Blanks out the token, should it ever be echoed to us.
    pub fn redact(&self, text: &str) -> String {
        lock(&self.login).as_ref().map_or_else(|| text.to_owned(), |login| login.token.redact(text))
    }
}

type Round = Mutex<HashMap<String, Arc<OnceCell<Arc<Reply>>>>>;

#[derive(Clone)]
pub struct Reader {
    transport: Arc<Transport>,
    login: Arc<Login>,
    round: Option<Arc<Round>>,
    /// Shared by all readers that are made from a limited one.
    requests_left: Option<Arc<AtomicUsize>>,
}

impl Reader {
    pub fn with_token(transport: &Arc<Transport>, token: Token, remedy: String) -> Self {
        Self { transport: Arc::clone(transport), login: Login::new(token, remedy), round: None, requests_left: None }
    }

    /// Differs once the token has changed.
    pub fn login_id(&self) -> u64 {
        self.login.id
    }

    pub fn redact(&self, text: &str) -> String {
        self.login.token.redact(text)
    }

    /// Differs once the token has changed or we have sent a write.
    pub fn revision(&self) -> (u64, u64) {
        (self.login.id, self.transport.revision.load(Ordering::SeqCst))
    }

    pub(super) fn transport(&self) -> &Transport {
        &self.transport
    }

    pub fn was_rejected(&self) -> bool {
        self.login.rejected.load(Ordering::SeqCst)
    }

    /// Recognises a token without keeping it.
    pub fn token_fingerprint(&self) -> String {
        self.login.token.fingerprint()
    }

    /// Whose books these are. Read once per token; use `company` for anything that can change.
    pub async fn cached_company(&self) -> Result<&Company> {
        self.login.owner.get_or_try_init(|| self.company()).await
    }

    /// `owner`, if that needs no request.
    pub fn company_if_cached(&self) -> Option<&Company> {
        self.login.owner.get()
    }

    /// A reader that asks each question once, for one round of checks over many steps.
    pub fn with_cache(&self) -> Self {
        Self { round: Some(Arc::default()), ..self.clone() }
    }

    /// For a reader that outlives its round.
    pub fn without_cache(&self) -> Self {
        Self { round: None, ..self.clone() }
    }

    /// A reader that sends no more than this many requests, retries included. Any further one fails as `Aborted`.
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
            Err(_) => Err(Failure::is_final(Error::new(ErrorKind::Aborted, "This call has used up its requests."))),
        }
    }

    pub(super) async fn get(&self, request: &Request) -> Result<Arc<Reply>> {
        let Some(round) = &self.round else { return self.get_with_backoff(Tier::Read, request).await };
        let answer = Arc::clone(lock(round).entry(request.target()).or_default());
        answer.get_or_try_init(|| self.get_with_backoff(Tier::Read, request)).await.cloned()
    }

    async fn get_with_backoff(&self, limit: Tier, request: &Request) -> Result<Arc<Reply>> {
        let mut retries = 0;
        loop {
            let failure = match self.send_once(limit, request).await {
                Ok(reply) => return Ok(Arc::new(reply)),
                Err(failure) => failure,
            };
            let Some(wait) = failure.backoff(retries) else {
                return Err(Error { outcome: None, ..failure.error });
            };
            tokio::time::sleep(wait).await;
            retries += 1;
        }
    }

    async fn send_once(&self, limit: Tier, request: &Request) -> Result<Reply, Failure> {
        if !required_tier(request).is_some_and(|needed| limit.covers(needed)) {
            let message = format!(
                "{} {} with these parameters is not a known {limit} request, so it was not sent.",
                request.method, request.path
            );
            return Err(Failure::is_final(Error::forbidden(message).with_outcome(Outcome::NotApplied)));
        }
        let mut first = None;
        let attempt = || async {
            let _place = self.transport.turn().await;
            if self.login.rejected.load(Ordering::SeqCst) {
                return Err(Failure::is_final(self.login.rejection()));
            }
            self.count_request()?;
            self.transport.send_once(Some(&self.login.token), request).await.map_err(|failure| self.noted(failure))
        };
        let try_token = async {
            let failure = first.insert(attempt().await).as_ref().err();
            // An outage says nothing about the token, so the next request goes alone too.
            let is_outage = |failure: &Failure| {
                matches!(failure.error.kind, ErrorKind::Network | ErrorKind::Timeout | ErrorKind::Server)
            };
            if failure.is_some_and(is_outage) { Err(()) } else { Ok(()) }
        };
        let _ = self.login.tried.get_or_try_init(|| try_token).await;
        match first {
            Some(result) => result,
            None => attempt().await,
        }
    }

    fn noted(&self, failure: Failure) -> Failure {
        tracing::warn!(kind = ?failure.error.kind, "a request to sevDesk failed");
        if failure.error.kind == ErrorKind::Auth {
            self.login.rejected.store(true, Ordering::SeqCst);
            return Failure::is_final(self.login.rejection());
        }

        failure
    }
}

/// Sends the requests of one step, and none above that step's tier.
pub struct Writer {
    reader: Reader,
    tier: Tier,
    affected: Mutex<Vec<RecordRef>>,
}

impl Writer {
    pub fn new(_: WriteCapability, reader: &Reader, tier: Tier) -> Self {
        Self { reader: reader.without_cache(), tier, affected: Mutex::default() }
    }

    /// The records that sevDesk has confirmed changing so far.
    pub fn affected(&self) -> Vec<RecordRef> {
        lock(&self.affected).clone()
    }

    pub(super) fn reader(&self) -> &Reader {
        &self.reader
    }

    /// For questions that only a writer may ask. They change nothing, and so are tried again.
    pub(super) async fn get(&self, request: &Request) -> Result<Arc<Reply>> {
        self.reader.get_with_backoff(self.tier, request).await
    }

    /// Exactly once, whatever comes back.
    pub(super) async fn send(&self, request: &Request) -> Result<Reply> {
        let revise = || self.reader.transport.revision.fetch_add(1, Ordering::SeqCst);
        revise();
        let reply = self.reader.send_once(self.tier, request).await;
        revise();
        reply.map_err(|failure| failure.error)
    }

    pub fn mark_affected(&self, record: RecordRef) {
        let mut affected = lock(&self.affected);
        if !affected.contains(&record) {
            affected.push(record);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use reqwest::Method;

    use super::*;
    use crate::practice::{Company, Options};
    use crate::sevdesk::{Connection, FixedToken};

    #[tokio::test]
    async fn a_client_sends_nothing_above_its_tier() {
        let company = Company::new(&Options::today());
        let base_url = company.listen(0).await.expect("a port").parse().expect("a URL");
        let supply = FixedToken { token: Token::parse(&"a".repeat(32)).expect("a token"), remedy: String::new() };
        let connection =
            Connection { base_url, requests_per_second: 100, timeout: Duration::from_secs(5), proxy: None };
        let client = Client::new(Transport::new(connection).into(), Box::new(supply));
        let reader = client.reader().await.expect("a reader");

        let delete = Request::new(Method::DELETE, "/Invoice/1");
        assert_eq!(reader.get(&delete).await.expect_err("refused").kind, ErrorKind::Forbidden);
        for (tier, kind) in [
            (Tier::Write, ErrorKind::Forbidden),
            (Tier::External, ErrorKind::Forbidden),
            (Tier::Commit, ErrorKind::NotFound),
        ] {
            let writer = Writer { reader: reader.clone(), tier, affected: Mutex::default() };
            assert_eq!(writer.send(&delete).await.expect_err("refused").kind, kind, "{tier}");
        }
    }
}
