//! What a read tool returns: a JSON object, which an image may follow.

use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::files::Picture;

pub type ReadAnswer = (Value, Option<Picture>);

pub struct WithPicture<T> {
    pub body: T,
    pub picture: Picture,
}

pub trait IntoAnswer {
    fn into_answer(self) -> Result<ReadAnswer>;
}

impl<T: Serialize> IntoAnswer for T {
    fn into_answer(self) -> Result<ReadAnswer> {
        let body = serde_json::to_value(self)
            .map_err(|error| Error::internal(format!("The result could not be written: {error}.")))?;
        Ok((body, None))
    }
}

impl<T: Serialize> IntoAnswer for WithPicture<T> {
    fn into_answer(self) -> Result<ReadAnswer> {
        let (mut body, _) = self.body.into_answer()?;
        if self.picture.is_incomplete {
            body["leftOut"] = "An image or a font on this page could not be drawn.".into();
        }
        Ok((body, Some(self.picture)))
    }
}
