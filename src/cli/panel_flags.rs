//! One flag for each field of the settings panel. They take any text, because a usage error
//! would end the server where nobody can see why.

use std::ffi::OsString;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::settings::PanelValues;
use crate::settings::panel::{FIELDS, Field, FieldKind};

/// The token travels in the environment, never in an argument list.
fn flag_fields() -> impl Iterator<Item = &'static Field> {
    FIELDS.iter().filter(|field| field.kind != FieldKind::Token)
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
                FieldKind::Text => flag.value_name("TEXT").num_args(0..=1),
                _ => flag.value_name("true|false").num_args(0..=1).default_missing_value("true"),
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
        Ok(Self(flag_fields().map(|field| (field.key, values(field.key))).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|values| *self = values)
    }
}
