//! What a read tool returns: a JSON object, which images may follow.

use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::files::Picture;

pub type ReadAnswer = (Value, Vec<Picture>);

pub struct WithPictures<T> {
    pub body: T,
    pub pictures: Vec<Picture>,
}

pub trait IntoAnswer {
    fn into_answer(self) -> Result<ReadAnswer>;
}

impl<T: Serialize> IntoAnswer for T {
    fn into_answer(self) -> Result<ReadAnswer> {
        let body = serde_json::to_value(self)
            .map_err(|error| Error::internal(format!("The result could not be written: {error}.")))?;
        Ok((body, Vec::new()))
    }
}

impl<T: Serialize> IntoAnswer for WithPictures<T> {
    fn into_answer(self) -> Result<ReadAnswer> {
        let (mut body, _) = self.body.into_answer()?;
        if self.pictures.iter().any(|picture| picture.is_incomplete) {
            body["leftOut"] = "An image or a font on this page could not be drawn.".into();
        }
        Ok((body, self.pictures))
    }
}
