//! The pages on which a signed-in user uploads and downloads files.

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

use super::ServerState;
use super::file_store::{FileDirection, FileOwner, StoreError, StoredFile};
use super::token_check::SignedInUser;
use crate::books::{ReferenceId, TypedFile, text};
use crate::files::MAX_RECEIPT_MIB;
use crate::guard::audit::FileEvent;
use crate::language::say;
use crate::pages::PageContext;
use crate::pages::respond::{render, unknown_link};
use crate::sync::lock;

const MAX_FILE_BYTES: usize = (MAX_RECEIPT_MIB as usize) << 20;
const MAX_REQUEST_BYTES: usize = 100 << 20;
const MAX_PROBLEMS: usize = 100;
const MAX_PARALLEL_UPLOADS_PER_ACCOUNT: usize = 2;
const UPLOAD_TIMEOUT: Duration = Duration::from_secs(600);

/// Limits the parallel uploads of each account, because a file takes memory while it arrives.
#[derive(Default)]
pub struct UploadPermits(Mutex<HashMap<ReferenceId, Arc<Semaphore>>>);

#[derive(Template)]
#[template(path = "remote/upload.html", config = "src/pages/askama.toml")]
struct UploadView {
    page_context: PageContext,
    company: String,
    link: String,
    files: Vec<StoredFile>,
    received: usize,
    /// Each problem is a file's name and what is wrong with that file.
    problems: Vec<(String, String)>,
}

#[derive(Deserialize)]
struct RemoveForm {
    id: String,
}

pub fn routes() -> Router<Arc<ServerState>> {
    Router::new()
        .route("/uploads/{link}", get(show).post(receive).layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES)))
        .route("/uploads/{link}/remove", post(remove))
        .route("/downloads/{id}", get(download))
}

fn page(
    server: &ServerState,
    user: SignedInUser,
    link: String,
    received: usize,
    problems: Vec<(String, String)>,
) -> Response {
    let status = if problems.is_empty() { StatusCode::OK } else { StatusCode::UNPROCESSABLE_ENTITY };
    let files = server.file_store.files_of(user.account, FileDirection::Upload);
    render(
        status,
        &UploadView { page_context: server.page_context, company: user.company, link, files, received, problems },
    )
}

async fn show(State(server): State<Arc<ServerState>>, user: SignedInUser, Path(link): Path<String>) -> Response {
    match server.file_store.upload_page(user.account, &link) {
        Some(_) => page(&server, user, link, 0, Vec::new()),
        None => unknown_link(server.page_context),
    }
}

async fn receive(
    State(server): State<Arc<ServerState>>,
    user: SignedInUser,
    Path(link): Path<String>,
    mut form: Multipart,
) -> Response {
    let Some(owner) = server.file_store.upload_page(user.account, &link) else {
        return unknown_link(server.page_context);
    };
    let (mut received, mut problems) = (HashSet::new(), Vec::new());
    let permits = Arc::clone(
        lock(&server.upload_permits.0)
            .entry(user.account)
            .or_insert_with(|| Semaphore::new(MAX_PARALLEL_UPLOADS_PER_ACCOUNT).into()),
    );
    let read_all = async {
        let _permit = permits.acquire().await;
        while let Some(field) = form.next_field().await?
            && problems.len() < MAX_PROBLEMS
        {
            let name = text::one_line(
                field.file_name().unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default(),
                150,
            );
            match store_upload(&server, &owner, &name, read_content(field).await?) {
                Ok(id) => {
                    received.insert(id);
                }
                Err(problem) => problems.push((name, problem)),
            }
        }
        Ok::<_, MultipartError>(())
    };
    if !matches!(tokio::time::timeout(UPLOAD_TIMEOUT, read_all).await, Ok(Ok(()))) {
        let max_megabytes = MAX_REQUEST_BYTES >> 20;
        let problem = say!(
            server.page_context.language,
            "Not everything arrived. Upload the rest, at most {max_megabytes} MB at a time.",
            "Es ist nicht alles angekommen. Laden Sie den Rest hoch, höchstens {max_megabytes} MB auf einmal."
        );
        problems.push((String::new(), problem));
    }
    page(&server, user, link, received.len(), problems)
}

/// Reads the file's content. Returns `None` if it is larger than the limit.
async fn read_content(mut field: Field<'_>) -> Result<Option<Vec<u8>>, MultipartError> {
    let mut content = Vec::new();
    while let Some(chunk) = field.chunk().await? {
        if content.len() + chunk.len() > MAX_FILE_BYTES {
            return Ok(None);
        }
        content.extend_from_slice(&chunk);
    }
    Ok(Some(content))
}

/// Stores an upload and returns its id. If an earlier upload has the same content, that one's id is returned.
fn store_upload(
    server: &ServerState,
    owner: &FileOwner,
    name: &str,
    content: Option<Vec<u8>>,
) -> Result<String, String> {
    let language = server.page_context.language;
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
    let stored = server.file_store.store(owner.clone(), FileDirection::Upload, name, extension, file.content);
    stored.map(|stored| stored.id).map_err(|cause| match cause {
        StoreError::NoRoom => say!(
            language,
            "There is no room. Remove files that are done with.",
            "Es ist kein Platz mehr. Entfernen Sie erledigte Dateien."
        ),
        StoreError::NotLogged(_) => say!(
            language,
            "The audit log cannot be written. Tell the server's operator.",
            "Das Protokoll lässt sich nicht schreiben. Wenden Sie sich an den Betreiber des Servers."
        ),
    })
}

async fn remove(
    State(server): State<Arc<ServerState>>,
    user: SignedInUser,
    Path(link): Path<String>,
    Form(RemoveForm { id }): Form<RemoveForm>,
) -> Response {
    if server.file_store.upload_page(user.account, &link).is_none() {
        return unknown_link(server.page_context);
    }
    server.file_store.remove_upload(user.account, &id);
    Redirect::to(&format!("/uploads/{link}")).into_response()
}

/// The file is always sent as an attachment, so that a stranger's file cannot run scripts under our origin.
async fn download(State(server): State<Arc<ServerState>>, user: SignedInUser, Path(id): Path<String>) -> Response {
    let Some(file) = server.file_store.find(user.account, FileDirection::Download, &id) else {
        return unknown_link(server.page_context);
    };
    if server.file_store.log(FileEvent::Downloaded, &file).is_err() {
        let problem = server
            .page_context
            .pick("The audit log cannot be written.\n", "Das Protokoll lässt sich nicht schreiben.\n");
        return (StatusCode::INTERNAL_SERVER_ERROR, problem).into_response();
    }
    let name: String = form_urlencoded::byte_serialize(file.name.as_bytes()).collect();
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}"))], file.content).into_response()
}
