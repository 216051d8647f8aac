//! Runs the DATEV export, which is the data for a tax adviser. It is a job in sevDesk, whose archive is then fetched
//! from sevDesk's storage.

use std::time::Duration;

use reqwest::Method;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::Instant;
use url::Url;

use crate::books::{Day, text};
use crate::error::{Error, ErrorKind, Result};
use crate::personal::PersonalText;
use crate::sevdesk::client::Writer;
use crate::sevdesk::reply::unreadable_reply;
use crate::sevdesk::request::Request;
use crate::sevdesk::wire::Scalar;

const STORAGE_HOST: &str = "sevexport-filestorage-workload-prod.s3.eu-central-1.amazonaws.com";
const MAX_ARCHIVE_BYTES: usize = 256 << 20;
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(120);
/// Other writes wait while an export runs, and they give up after 150 seconds.
const MAX_WAIT_FOR_JOB: Duration = Duration::from_secs(120);
const FIRST_PAUSE: Duration = Duration::from_millis(100);
const MAX_PAUSE: Duration = Duration::from_secs(3);

#[derive(Debug, Clone, Copy, PartialEq, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DatevFormat {
    Csv,
    Xml,
}

impl DatevFormat {
    pub fn always_has_images(self) -> bool {
        self == Self::Xml
    }
}

/// Whether this text could be the id of an export job.
pub fn is_job_id(id: &str) -> bool {
    (1..=64).contains(&id.len()) && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

#[derive(Debug, Clone, Copy, Hash)]
pub struct DatevExport {
    pub from: Day,
    pub to: Day,
    pub format: DatevFormat,
    pub images: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct JobRow {
    progress_hash: Scalar,
    current: Scalar,
    total: Scalar,
    failure: Scalar,
    errors: Value,
    link: Scalar,
}

impl Writer {
    /// Returns the job's id.
    pub async fn start_datev_export(&self, export: DatevExport) -> Result<String> {
        let request = match export.format {
            DatevFormat::Csv => Request::new(Method::POST, "/Export/createDatevCsvZipExportJob")
                .param("scope", "EXTCD")
                .optional_param("includeDocumentImages", export.images.then_some(true)),
            DatevFormat::Xml => Request::new(Method::POST, "/Export/createDatevXmlZipExportJob").param("scope", "EX"),
        };
        let request = request
            .param("startDate", export.from.unix_seconds_at_hour(0))
            .param("endDate", export.to.plus_days(1).unix_seconds_at_hour(0) - 1);
        self.send(&request).await?.objects::<Scalar>()?.text().ok_or_else(|| unreadable_reply("the job has no id"))
    }

    /// Asks at growing intervals until the job is done, and returns its archive.
    pub async fn wait_for_export(&self, job: &str, should_stop: impl Fn() -> bool) -> Result<Vec<u8>> {
        let (hash, give_up) = (self.progress_hash(job).await?, Instant::now() + MAX_WAIT_FOR_JOB);
        let mut pause = FIRST_PAUSE;
        loop {
            if self.is_export_done(&hash).await?
                && let Some(archive) = self.export_archive(job).await?
            {
                return Ok(archive);
            }
            if Instant::now() > give_up || should_stop() {
                return Err(Error::new(ErrorKind::Timeout, "sevDesk is still working on the export."));
            }
            tokio::time::sleep(pause).await;
            pause = MAX_PAUSE.min(pause * 2);
        }
    }

    /// Returns the key under which sevDesk reports the job's progress.
    async fn progress_hash(&self, job: &str) -> Result<String> {
        let row = self.job_row(Request::get("/Progress/generateDownloadHash").param("jobId", job)).await?;
        row.progress_hash.text().ok_or_else(|| unreadable_reply("the job has no hash"))
    }

    async fn is_export_done(&self, hash: &str) -> Result<bool> {
        let row = self.job_row(Request::get("/Progress/getProgress").param("hash", hash)).await?;
        let has_errors = row.errors.as_array().is_some_and(|errors| !errors.is_empty());
        if row.failure.flag() || has_errors {
            let error = Error::validation("sevDesk could not make the export. Its reason is in `detail`.");
            let reasons = text::one_line(&row.errors.to_string(), 600);
            return Err(error.with_detail(PersonalText::quoting_any_record(reasons)));
        }
        let number = |value: &Scalar| value.decimal().ok().flatten();
        Ok(number(&row.current)
            .zip(number(&row.total))
            .is_some_and(|(current, total)| !total.is_zero() && current >= total))
    }

    /// Downloads the archive. Returns `None` while sevDesk has no link to it yet.
    async fn export_archive(&self, job: &str) -> Result<Option<Vec<u8>>> {
        let row = self.job_row(Request::get("/ExportJob/jobDownloadInfo").param("jobId", job)).await?;
        let Some(link) = row.link.as_str() else { return Ok(None) };
        let transport = self.reader().transport();
        let link = Url::parse(link).ok().filter(|link| is_storage(link, transport.base_url())).ok_or_else(|| {
            Error::forbidden(
                "The download link does not lead to sevDesk's storage, so it was not followed. The user can export in \
                 sevDesk itself.",
            )
        })?;
        let archive = transport.download(link, MAX_ARCHIVE_BYTES, DOWNLOAD_TIMEOUT).await?;
        if !archive.starts_with(b"PK") {
            return Err(Error::new(ErrorKind::OutputInvalid, "The download is not a ZIP archive, and was not saved."));
        }
        Ok(Some(archive))
    }

    async fn job_row(&self, request: Request) -> Result<JobRow> {
        let reply = self.get(&request).await?;
        let row = reply.rows()?.first().and_then(|row| serde_json::from_str(row.get()).ok());
        row.ok_or_else(|| unreadable_reply("the export job is not described"))
    }
}

/// Whether the link leads to sevDesk's storage. A sevDesk on loopback is a simulation, which serves archives itself.
fn is_storage(link: &Url, base_url: &Url) -> bool {
    let is_expected = match base_url.scheme() {
        "http" => link.origin() == base_url.origin(),
        _ => link.scheme() == "https" && link.host_str() == Some(STORAGE_HOST) && link.port().is_none(),
    };
    is_expected && link.username().is_empty() && link.password().is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_storage_host_is_trusted() {
        let url = |text: &str| Url::parse(&text.replace("HOST", STORAGE_HOST)).expect("a URL");
        let real = url("https://sevdesk.example/api/v1");
        assert!(is_storage(&url("https://HOST/a.zip?signature=1"), &real));
        let others = [
            "http://HOST/a",
            "https://HOST:8443/a",
            "https://HOST.example/a",
            "https://HOST@example.com/a",
            "https://x.HOST/a",
            "https://u@HOST/a",
            "https://sevdesk.example/a",
        ];
        for other in others {
            assert!(!is_storage(&url(other), &real), "{other}");
        }
        assert!(!is_storage(&url("https://HOST/a.zip"), &url("http://127.0.0.1:1/api/v1")));
    }
}
