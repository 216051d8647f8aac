//! The pages on which a signed-in user hands files in and takes them out.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use askama::Template;
use axum::extract::multipart::{Field, MultipartError};
use axum::extract::{DefaultBodyLimit, Multipart, Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use serde::Deserialize;
use tokio::sync::Semaphore;

use super::Hub;
use super::exchange::{Direction, NotStored, Owner, Stored};
use super::sign_in::SignedIn;
use crate::books::{ReferenceId, TypedFile, text};
use crate::files::MAX_RECEIPT_MIB;
use crate::guard::audit::FileEvent;
use crate::language::say;
use crate::pages::PageContext;
use crate::pages::respond::{render, unknown_link};
use crate::sync::lock;

const LARGEST_FILE: usize = (MAX_RECEIPT_MIB as usize) << 20;
const LARGEST_REQUEST: usize = 100 << 20;
const MOST_PROBLEMS: usize = 100;
const AT_ONCE_FOR_AN_ACCOUNT: usize = 2;
const PATIENCE: Duration = Duration::from_secs(600);

/// A file takes memory while it arrives, so further uploads of an account wait.
#[derive(Default)]
pub struct Uploading(Mutex<HashMap<ReferenceId, Arc<Semaphore>>>);

#[derive(Template)]
#[template(path = "remote/upload.html", config = "src/pages/askama.toml")]
struct View {
    frame: PageContext,
    company: String,
    link: String,
    files: Vec<Stored>,
    received: usize,
    /// Each with its file's name.
    problems: Vec<(String, String)>,
}

#[derive(Deserialize)]
struct Removal {
    id: String,
}

pub fn routes() -> Router<Arc<Hub>> {
    Router::new()
        .route("/uploads/{link}", get(show).post(receive).layer(DefaultBodyLimit::max(LARGEST_REQUEST)))
        .route("/uploads/{link}/remove", post(remove))
        .route("/downloads/{id}", get(download))
}

fn page(hub: &Hub, user: SignedIn, link: String, received: usize, problems: Vec<(String, String)>) -> Response {
    let status = if problems.is_empty() { StatusCode::OK } else { StatusCode::UNPROCESSABLE_ENTITY };
    let files = hub.exchange.of(user.account, Direction::Upload);
    render(status, &View { frame: hub.frame, company: user.company, link, files, received, problems })
}

async fn show(State(hub): State<Arc<Hub>>, user: SignedIn, Path(link): Path<String>) -> Response {
    match hub.exchange.upload_page(user.account, &link) {
        Some(_) => page(&hub, user, link, 0, Vec::new()),
        None => unknown_link(hub.frame),
    }
}

async fn receive(
    State(hub): State<Arc<Hub>>,
    user: SignedIn,
    Path(link): Path<String>,
    mut form: Multipart,
) -> Response {
    let Some(owner) = hub.exchange.upload_page(user.account, &link) else { return unknown_link(hub.frame) };
    let (mut received, mut problems) = (HashSet::new(), Vec::new());
    let turns = Arc::clone(
        lock(&hub.uploading.0).entry(user.account).or_insert_with(|| Semaphore::new(AT_ONCE_FOR_AN_ACCOUNT).into()),
    );
    let read_all = async {
        let _turn = turns.acquire().await;
        while let Some(field) = form.next_field().await?.filter(|_| problems.len() < MOST_PROBLEMS) {
            let name = text::one_line(
                field.file_name().unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default(),
                150,
            );
            match keep(&hub, &owner, &name, content(field).await?) {
                Ok(id) => received.extend([id]),
                Err(problem) => problems.push((name, problem)),
            }
        }
        Ok::<_, MultipartError>(())
    };
    if !matches!(tokio::time::timeout(PATIENCE, read_all).await, Ok(Ok(()))) {
        let most = LARGEST_REQUEST >> 20;
        let problem = say!(
            hub.frame.language,
            "Not everything arrived. Upload the rest, at most {most} MB at a time.",
            "Es ist nicht alles angekommen. Laden Sie den Rest hoch, höchstens {most} MB auf einmal."
        );
        problems.push((String::new(), problem));
    }
    page(&hub, user, link, received.len(), problems)
}

/// `None` above the limit.
async fn content(mut field: Field<'_>) -> Result<Option<Vec<u8>>, MultipartError> {
    let mut content = Vec::new();
    while let Some(chunk) = field.chunk().await? {
        if content.len() + chunk.len() > LARGEST_FILE {
            return Ok(None);
        }
        content.extend_from_slice(&chunk);
    }
    Ok(Some(content))
}

/// Returns its id, which is an earlier upload's if the content is the same.
fn keep(hub: &Hub, owner: &Owner, name: &str, content: Option<Vec<u8>>) -> Result<String, String> {
    let language = hub.frame.language;
    let content = content.ok_or_else(|| {
        say!(
            language,
            "It is too large. Scan it at a lower resolution.",
            "Die Datei ist zu groß. Scannen Sie mit geringerer Auflösung."
        )
    })?;
    let file = TypedFile::from_content(content).ok_or_else(|| {
        say!(
            language,
            "It is empty, or no PDF, JPEG, PNG or XML. Export a HEIC photo as JPEG.",
            "Die Datei ist leer oder weder PDF, JPEG, PNG noch XML. Exportieren Sie ein HEIC-Foto als JPEG."
        )
    })?;
    let extension = file.r#type.extension();
    let name = if name.is_empty() { format!("receipt.{extension}") } else { name.to_owned() };
    let stored = hub.exchange.store(owner.clone(), Direction::Upload, name, extension, file.content);
    stored.map(|stored| stored.id).map_err(|cause| match cause {
        NotStored::NoRoom => say!(
            language,
            "There is no room. Remove files that are done with.",
            "Es ist kein Platz mehr. Entfernen Sie erledigte Dateien."
        ),
        NotStored::NotLogged(_) => say!(
            language,
            "The audit log cannot be written. Tell the server's operator.",
            "Das Protokoll lässt sich nicht schreiben. Wenden Sie sich an den Betreiber des Servers."
        ),
    })
}

async fn remove(
    State(hub): State<Arc<Hub>>,
    user: SignedIn,
    Path(link): Path<String>,
    Form(Removal { id }): Form<Removal>,
) -> Response {
    if hub.exchange.upload_page(user.account, &link).is_none() {
        return unknown_link(hub.frame);
    }
    hub.exchange.remove_upload(user.account, &id);
    Redirect::to(&format!("/uploads/{link}")).into_response()
}

/// Never shown in place: a stranger's file must not run under our address.
async fn download(State(hub): State<Arc<Hub>>, user: SignedIn, Path(id): Path<String>) -> Response {
    let Some(file) = hub.exchange.find(user.account, Direction::Download, &id) else { return unknown_link(hub.frame) };
    if hub.exchange.log(FileEvent::Downloaded, &file).is_err() {
        return (StatusCode::INTERNAL_SERVER_ERROR, "The audit log cannot be written.\n").into_response();
    }
    let name: String = form_urlencoded::byte_serialize(file.name.as_bytes()).collect();
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}"))], file.content).into_response()
}
