//! The pages on which a signed-in user uploads and downloads files.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Body;
use axum::extract::multipart::{Field, MultipartError};
use axum::extract::{DefaultBodyLimit, FromRequest, Multipart, Path, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use axum::{Form, Router};
use serde::Deserialize;
use tokio::sync::Semaphore;
use tokio::time::Instant;

use super::ServerState;
use super::errand::Errand;
use super::file_store::{FileDirection, FileOwner, StoreError};
use super::signed_in::SignedInUser;
use super::upload_body::{MAX_REQUEST_BYTES, UPLOAD_TIMEOUT, discard, failing_when_stalled};
use super::upload_check::check_uploads;
use super::upload_view::UploadView;
use crate::books::{ReferenceId, TypedFile, text};
use crate::files::MAX_RECEIPT_MIB;
use crate::guard::audit::FileEvent;
use crate::language::{Language, say};
use crate::pages::respond::render;
use crate::sync::lock;

const MAX_FILE_BYTES: usize = (MAX_RECEIPT_MIB as usize) << 20;
const MAX_PROBLEMS: usize = 100;
const MAX_PARALLEL_UPLOADS_PER_ACCOUNT: usize = 2;
/// Files that arrive within this time share one request to sevDesk.
const MAX_AGE_OF_CONFIRMATION: Duration = Duration::from_secs(5);
/// How long the page waits for the check of its files when it is opened, and when files have just arrived.
const PATIENCE_ON_OPENING: Duration = Duration::from_secs(1);
const PATIENCE_AFTER_UPLOAD: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct Uploads(Mutex<HashMap<ReferenceId, Arc<AccountUploads>>>);

struct AccountUploads {
    /// Limits the parallel uploads, because a file takes memory while it arrives.
    permits: Semaphore,
    check: Errand,
}

impl Uploads {
    fn of(&self, account: ReferenceId) -> Arc<AccountUploads> {
        let new =
            || AccountUploads { permits: Semaphore::new(MAX_PARALLEL_UPLOADS_PER_ACCOUNT), check: Errand::default() };
        Arc::clone(lock(&self.0).entry(account).or_insert_with(|| new().into()))
    }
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

fn upload_page(server: &ServerState, user: &SignedInUser, link: &str) -> Option<FileOwner> {
    server.file_store.upload_page(user.account, link).filter(|owner| server.grant_exists(&owner.grant))
}

async fn page(
    server: &ServerState,
    user: &SignedInUser,
    (link, owner): (&str, &FileOwner),
    received: usize,
    problems: Vec<(String, String)>,
) -> Response {
    let (uploads, files) =
        (server.uploads.of(user.account), server.file_store.files_of(user.account, FileDirection::Upload));
    if let Some(tenant) = server.tenants.find(&owner.grant)
        && (received > 0 || !uploads.check.is_running())
    {
        let patience = if received > 0 { PATIENCE_AFTER_UPLOAD } else { PATIENCE_ON_OPENING };
        uploads.check.start(patience, check_uploads(tenant.toolbox.clone(), files.clone()));
    }
    uploads.check.wait().await;
    let status = if problems.is_empty() { StatusCode::OK } else { StatusCode::UNPROCESSABLE_ENTITY };
    let SignedInUser { page_context, ref company, .. } = *user;
    render(status, &UploadView { page_context, company, link, files, received, problems })
}

async fn show(State(server): State<Arc<ServerState>>, user: SignedInUser, Path(link): Path<String>) -> Response {
    match upload_page(&server, &user, &link) {
        Some(owner) => page(&server, &user, (&link, &owner), 0, Vec::new()).await,
        None => user.unknown_link(),
    }
}

async fn receive(
    State(server): State<Arc<ServerState>>,
    user: Result<SignedInUser, Response>,
    Path(link): Path<String>,
    request: Request,
) -> Result<Response, Response> {
    let admitted = async {
        let user = user?;
        user.confirm().await?;
        let owner = upload_page(&server, &user, &link).ok_or_else(|| user.unknown_link())?;
        Ok((user, owner))
    };
    let request = request.map(|body| Body::from_stream(failing_when_stalled(body)));
    let (mut user, owner) = match admitted.await {
        Ok(admitted) => admitted,
        Err(refusal) => {
            discard(request.into_body()).await;
            return Err(refusal);
        }
    };
    let mut form = Multipart::from_request(request, &()).await.map_err(IntoResponse::into_response)?;
    let (language, uploads) = (user.page_context.language, server.uploads.of(user.account));
    let (mut received, mut problems) = (HashSet::new(), Vec::new());
    let read_all = async {
        let _permit = uploads.permits.acquire().await;
        while let Some(field) = form.next_field().await?
            && problems.len() < MAX_PROBLEMS
        {
            let name = text::one_line(
                field.file_name().unwrap_or_default().rsplit(['/', '\\']).next().unwrap_or_default(),
                150,
            );
            let content = read_content(field).await?;
            if let Err(refusal) = admit_again(&server, &user, &owner).await {
                return Ok(Err(refusal));
            }
            match store_upload(&server, language, &owner, &name, content) {
                Ok(id) => {
                    user.note_that_click_had_effect();
                    received.insert(id);
                }
                Err(problem) => problems.push((name, problem)),
            }
        }
        Ok::<_, MultipartError>(Ok(()))
    };
    if let Ok(Ok(admission)) = tokio::time::timeout(UPLOAD_TIMEOUT, read_all).await {
        admission?;
    } else {
        let max_megabytes = MAX_REQUEST_BYTES >> 20;
        let problem = say!(
            language,
            "Not everything arrived. Upload the rest, at most {max_megabytes} MB at a time.",
            "Es ist nicht alles angekommen. Laden Sie den Rest hoch, höchstens {max_megabytes} MB auf einmal."
        );
        problems.push((String::new(), problem));
    }
    admit_again(&server, &user, &owner).await?;
    Ok(page(&server, &user, (&link, &owner), received.len(), problems).await)
}

/// An upload may take an hour, in which its session, its token or its grant may end.
async fn admit_again(server: &ServerState, user: &SignedInUser, owner: &FileOwner) -> Result<(), Response> {
    let now = Instant::now();
    user.confirm_since(now.checked_sub(MAX_AGE_OF_CONFIRMATION).unwrap_or(now)).await?;
    if server.grant_exists(&owner.grant) { Ok(()) } else { Err(user.unknown_link()) }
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
    language: Language,
    owner: &FileOwner,
    name: &str,
    content: Option<Vec<u8>>,
) -> Result<String, String> {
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
    if let Err(refusal) = user.confirm().await {
        return refusal;
    }
    if upload_page(&server, &user, &link).is_none() {
        return user.unknown_link();
    }
    server.file_store.remove_upload(user.account, &id);
    Redirect::to(&format!("/uploads/{link}")).into_response()
}

/// The file is always sent as an attachment, so that a stranger's file cannot run scripts under our origin.
async fn download(State(server): State<Arc<ServerState>>, user: SignedInUser, Path(id): Path<String>) -> Response {
    if let Err(refusal) = user.confirm().await {
        return refusal;
    }
    let file = server.file_store.find(user.account, FileDirection::Download, &id);
    let Some(file) = file.filter(|file| server.grant_exists(&file.owner.grant)) else { return user.unknown_link() };
    if server.file_store.log(FileEvent::Downloaded, &file).is_err() {
        let problem =
            user.page_context.pick("The audit log cannot be written.\n", "Das Protokoll lässt sich nicht schreiben.\n");
        return (StatusCode::INTERNAL_SERVER_ERROR, problem).into_response();
    }
    let name: String = form_urlencoded::byte_serialize(file.name.as_bytes()).collect();
    ([(header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}"))], file.content).into_response()
}
