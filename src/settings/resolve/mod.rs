//! Works out the [`Settings`]: first from the variables, and then from the panel if there is one.
//!
//! A bad value never stops the reading. It is noted as a problem, so that the user learns of all mistakes at once.

mod environment;
mod extension;
mod http;
mod variables;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use extension::PanelValues;
use variables::{StartMode, Variables};

use super::definitions::PRACTICE;
use super::resolved::Settings;

/// What the command line adds to the environment.
#[derive(Debug, Default)]
pub struct LaunchOptions {
    pub practice: bool,
    pub restriction_files: Vec<PathBuf>,
    /// This is present when Claude Desktop started this server from the bundle.
    pub panel: Option<PanelValues>,
    pub support: Option<String>,
    pub over_http: bool,
}

impl Settings {
    pub fn from_environment(launch: LaunchOptions) -> Self {
        let environment = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()));
        Self::resolve(launch, environment.collect())
    }

    pub(super) fn resolve(launch: LaunchOptions, environment: BTreeMap<String, String>) -> Self {
        let mode = StartMode {
            in_extension: launch.panel.is_some(),
            practice: launch.practice || launch.panel.as_ref().is_some_and(|panel| panel.is_on(&PRACTICE)),
            over_http: launch.over_http,
        };
        let mut variables = Variables::collect(environment, mode);
        let mut settings = environment::read(&mut variables, mode);
        if mode.over_http {
            http::apply(&mut variables, &mut settings);
        }
        settings.problems = variables.problems;
        settings.restriction_files = launch.restriction_files;
        settings.support = launch.support;
        if let Some(panel) = &launch.panel {
            panel.apply(&mut settings);
        }
        if mode.practice {
            settings.switches.merge(&PRACTICE, true);
            // What is done for practice must not appear among the records of the real account.
            settings.audit_log = settings.audit_log.map(|real| real.with_extension("practice.jsonl"));
            settings.keep_deleted_dir = None;
        }
        settings
    }
}
