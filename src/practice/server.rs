//! Serves a practice company over HTTP.

use std::net::Ipv4Addr;
use std::sync::{Arc, LazyLock};

use axum::extract::{DefaultBodyLimit, FromRef};

use super::api::handler::{MAX_BODY_BYTES, handle};
use super::api::request::BASE_PATH;
use super::company::Company;
use super::options::Options;

impl Company {
    /// Serves the API under `/api/v1`, and export archives beside it.
    pub fn router(&self) -> axum::Router {
        routes(self.clone())
    }

    /// Serves today's company, and makes its history only when the first request comes.
    pub(crate) fn router_on_demand() -> axum::Router {
        routes(OnDemand(Arc::new(LazyLock::new(|| Self::with_open_month(&Options::today())))))
    }

    /// Serves on 127.0.0.1 until the runtime ends and returns the base URL. Port 0 picks a free one.
    pub async fn listen(&self, port: u16) -> std::io::Result<String> {
        let listener = tokio::net::TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
        let address = listener.local_addr()?;
        let router = self.router();
        tokio::spawn(async move {
            if let Err(error) = axum::serve(listener, router).await {
                tracing::error!(%error, "the practice company stopped answering");
            }
        });
        Ok(format!("http://{address}{BASE_PATH}"))
    }
}

#[derive(Clone)]
struct OnDemand(Arc<LazyLock<Company>>);

impl FromRef<OnDemand> for Company {
    fn from_ref(state: &OnDemand) -> Self {
        Self::clone(&state.0)
    }
}

fn routes<State: Clone + Send + Sync + 'static>(state: State) -> axum::Router
where
    Company: FromRef<State>,
{
    axum::Router::new().fallback(handle).layer(DefaultBodyLimit::max(MAX_BODY_BYTES)).with_state(state)
}
