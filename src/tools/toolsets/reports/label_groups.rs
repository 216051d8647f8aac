//! Reads what a report needs to be grouped by tag or by cost centre.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::books::reports::Remarks;
use crate::books::reports::labels::Labels;
use crate::copy::CopyReader;
use crate::error::Result;

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LabelKind {
    Tag,
    CostCentre,
}

impl LabelKind {
    /// The copy does not keep these lists, since no time stamp is known to show that a tag has changed.
    pub async fn read(self, books: &CopyReader, remarks: &mut Remarks) -> Result<Labels> {
        let (sevdesk, gaps) = (books.sevdesk(), &mut remarks.gaps);
        match self {
            Self::Tag => {
                let (all, uses) = tokio::try_join!(sevdesk.tags(), sevdesk.tag_uses(None))?;
                let (all, uses) = (all.collect_gaps(gaps), uses.collect_gaps(gaps));
                Ok(Labels::of_tags(&all, &uses, remarks))
            }
            Self::CostCentre => Ok(Labels::CostCentres(sevdesk.cost_centres().await?.collect_gaps(gaps))),
        }
    }
}
