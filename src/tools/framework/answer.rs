//! What a read tool returns: a JSON object, which an image may follow.

use serde::Serialize;
use serde_json::Value;

use crate::error::{Error, Result};
use crate::files::Picture;

pub type Parts = (Value, Option<Picture>);

pub struct WithPicture<T>(pub T, pub Picture);

pub trait IntoParts {
    fn into_parts(self) -> Result<Parts>;
}

impl<T: Serialize> IntoParts for T {
    fn into_parts(self) -> Result<Parts> {
        let body = serde_json::to_value(self)
            .map_err(|error| Error::internal(format!("The result could not be written: {error}.")))?;
        Ok((body, None))
    }
}

impl<T: Serialize> IntoParts for WithPicture<T> {
    fn into_parts(self) -> Result<Parts> {
        let (mut body, _) = self.0.into_parts()?;
        if self.1.is_incomplete {
            body["leftOut"] = "An image or a font on this page could not be drawn.".into();
        }
        Ok((body, Some(self.1)))
    }
}
