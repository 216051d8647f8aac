//! Gives the `extension` command one flag for each field of the settings panel.
//!
//! The flags take any text, because a usage error would end the server where nobody can see why.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::settings::PanelValues;
use crate::settings::definitions::panel_fields;
use crate::settings::panel::{Field, FieldKind};

/// The token travels in the environment, never in an argument list.
fn flag_fields() -> impl Iterator<Item = Field> {
    panel_fields().filter(|field| !matches!(field.kind, FieldKind::Token))
}

impl Args for PanelValues {
    fn augment_args(command: Command) -> Command {
        command.args(flag_fields().map(|field| {
            let flag = Arg::new(field.key)
                .long(field.flag())
                .help(field.title.en)
                .action(ArgAction::Append)
                .value_parser(value_parser!(OsString));
            match field.kind {
                FieldKind::Folders => flag.value_name("FOLDER").num_args(0..),
                FieldKind::Folder => flag.value_name("FOLDER").num_args(0..=1),
                FieldKind::Text { .. } => flag.value_name("TEXT").num_args(0..=1),
                FieldKind::Switch { .. } | FieldKind::Token => {
                    flag.value_name("true|false").num_args(0..=1).default_missing_value("true")
                }
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for PanelValues {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let values = |key| {
            matches
                .get_many::<OsString>(key)
                .into_iter()
                .flatten()
                .map(|value| value.to_string_lossy().into_owned())
                .collect()
        };
        Ok(Self::new(flag_fields().map(|field| (field, values(field.key)))))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|values| *self = values)
    }
}
