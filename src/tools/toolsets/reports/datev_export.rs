//! `sevdesk_datev_export`: saves the archive that a tax adviser imports into DATEV, the advisers' accounting software.

use std::sync::OnceLock;

use async_trait::async_trait;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::books::RecordRef;
use crate::error::{Error, ErrorKind, Outcome, Result};
use crate::files::SavedFile;
use crate::guard::{AppliedChange, Change, Footprint, PreparedChange, Preview, Unhashed};
use crate::language::{Language, say};
use crate::sevdesk::{DatevExport, DatevFormat, Reader, Writer, is_job_id};
use crate::tools::framework::arguments::group;
use crate::tools::framework::services::Services;
use crate::tools::framework::values::PeriodArgs;

const DATEV_SETTINGS_MISSING: &str = "The DATEV settings are missing. The user must ask the tax adviser for the \
                                      adviser number (Beraternummer), the client number (Mandantennummer) and the \
                                      start of the financial year, and enter all three in sevDesk under Export, \
                                      DATEV.";

pub struct ExportToDatev(pub Services);

#[derive(Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Args {
    #[serde(flatten, deserialize_with = "group")]
    period: PeriodArgs,
    /// csv: bookings (default). xml: documents
    format: Option<DatevFormat>,
    include_images: Option<bool>,
    /// Fetch an unfinished export
    job_id: Option<String>,
}

#[derive(Hash)]
pub struct DatevPlan {
    export: DatevExport,
    earlier_job: Option<String>,
    archive: Unhashed<OnceLock<SavedArchive>>,
}

#[derive(Clone, Serialize)]
pub struct SavedArchive {
    id: String,
    #[serde(flatten)]
    saved: SavedFile,
}

#[async_trait]
impl Change for ExportToDatev {
    type Args = Args;
    type Plan = DatevPlan;
    type Record = SavedArchive;

    const REPEATS_ADD_UP: bool = true;

    async fn prepare(&self, sevdesk: &Reader, language: Language, args: &Args) -> Result<PreparedChange<DatevPlan>> {
        let (from, to) = args.period.first_and_last_day()?;
        let format = args.format.unwrap_or(DatevFormat::Csv);
        if format.always_has_images() && args.include_images == Some(false) {
            return Err(Error::validation("The format xml always holds the receipt images."));
        }
        let earlier_job = args.job_id.as_deref().map(|id| id.trim().to_owned());
        if earlier_job.as_ref().is_some_and(|id| !is_job_id(id)) {
            return Err(Error::validation("`jobId` is not the id of an export. Leave it out to start a new one."));
        }
        if !sevdesk.company().await?.has_datev_settings {
            return Err(Error::validation(DATEV_SETTINGS_MISSING));
        }
        let export =
            DatevExport { from, to, format, images: format.always_has_images() || args.include_images == Some(true) };

        let (first, last) = (language.day(from), language.day(to));
        let mut preview = Preview::new(
            say!(language, "DATEV export", "DATEV-Export"),
            say!(language, "Export {first} to {last} for DATEV.", "{first} bis {last} für DATEV exportieren."),
            say!(
                language,
                "Nothing is locked or changed in the books.",
                "In der Buchhaltung wird nichts festgeschrieben oder geändert."
            ),
        );
        let contents = match format {
            DatevFormat::Csv => language.pick("Bookings (CSV)", "Buchungsstapel (CSV)"),
            DatevFormat::Xml => language.pick("Documents (XML)", "Belege (XML)"),
        };
        preview.fact(language.pick("Contents", "Inhalt"), contents);
        preview.fact(
            language.pick("Receipt images", "Belegbilder"),
            if export.images { language.pick("yes", "ja") } else { language.pick("no", "nein") },
        );
        preview.optional_fact(language.pick("Started earlier as", "Bereits gestartet als"), earlier_job.as_ref());
        Ok(PreparedChange {
            preview,
            footprint: Footprint::default(),
            plan: DatevPlan { export, earlier_job, archive: Unhashed(OnceLock::new()) },
        })
    }

    /// An export changes nothing in the books, so every failure is reported as not applied.
    async fn execute(&self, sevdesk: &Writer, plan: &DatevPlan) -> Result<()> {
        let id = match &plan.earlier_job {
            Some(id) => id.clone(),
            None => sevdesk
                .start_datev_export(plan.export)
                .await
                .map_err(|error| error.with_outcome(Outcome::NotApplied))?,
        };
        // sevDesk does not say what an earlier job covers.
        let DatevExport { from, to, .. } = plan.export;
        let title =
            if plan.earlier_job.is_some() { format!("DATEV job {id}") } else { format!("DATEV {from} to {to}") };
        let saved = self.fetch(sevdesk, &id, &title).await.map_err(|mut error| {
            if is_job_id(&id)
                && !matches!(error.kind, ErrorKind::Validation | ErrorKind::NotFound | ErrorKind::Forbidden)
            {
                error.message += &format!(" To fetch this export later, call again with jobId {id}.");
            }
            error.with_outcome(Outcome::NotApplied)
        })?;
        plan.archive.0.get_or_init(|| SavedArchive { id, saved });
        Ok(())
    }

    async fn read_back(
        &self,
        _: &Reader,
        plan: &DatevPlan,
        _: &[RecordRef],
    ) -> Result<Option<AppliedChange<SavedArchive>>> {
        let applied = |archive: &SavedArchive| AppliedChange {
            affected: vec![RecordRef::new("ExportJob", &archive.id)],
            record: archive.clone(),
            warnings: Vec::new(),
        };
        Ok(plan.archive.0.get().map(applied))
    }
}

impl ExportToDatev {
    async fn fetch(&self, sevdesk: &Writer, job: &str, title: &str) -> Result<SavedFile> {
        let archive = sevdesk.wait_for_export(job, || self.0.guard.is_shutting_down()).await?;
        self.0.save(title, "zip", archive).await
    }
}
