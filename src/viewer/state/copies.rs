//! Copies of fields in the host's memory, for finding what is under the pointer without asking the GPU.

use std::sync::Arc;

use crate::base::{Grid, Monitor, Result};
use crate::compute::{Field, Resample};
use crate::ops::HEIGHT;
use crate::world::World;

/// The most points on a copy's longer side. A larger field is resampled, which bounds the time to read it back.
const MAX_SIDE: u32 = 2049;

/// The values of a field at one of its versions.
struct FieldCopy {
    version: u64,
    values: Arc<Grid>,
}

/// Copies of the heights and of the field that is shown in false colour.
#[derive(Default)]
pub struct FieldCopies {
    heights: Option<FieldCopy>,
    false_colour: Option<FieldCopy>,
}

impl FieldCopies {
    /// The copy of the heights, which may have fewer points than the world.
    pub fn heights(&self) -> Option<Arc<Grid>> {
        self.heights.as_ref().map(|copy| copy.values.clone())
    }

    /// The copy of the field that is shown in false colour, which may have fewer points than the world.
    pub fn false_colour(&self) -> Option<Arc<Grid>> {
        self.false_colour.as_ref().map(|copy| copy.values.clone())
    }

    /// Copies of a world's heights and of `false_colour`. Only a field that has changed is read again.
    pub(super) async fn refreshed(self, world: &World, false_colour: Option<&Field>) -> Result<Self> {
        Ok(Self {
            heights: refresh(self.heights, world.state.fields().get(HEIGHT), world).await?,
            false_colour: refresh(self.false_colour, false_colour, world).await?,
        })
    }
}

/// A copy of `field`, which is `old` if that is still of the field's version.
async fn refresh(old: Option<FieldCopy>, field: Option<&Field>, world: &World) -> Result<Option<FieldCopy>> {
    let Some(field) = field else { return Ok(None) };
    if old.as_ref().is_some_and(|old| old.version == field.version()) {
        return Ok(old);
    }
    let mut small = field.clone();
    if field.size.sides().max_element() > MAX_SIDE {
        let mut executor = world.executor.fork(&Monitor::default());
        small = executor.make(&Resample, &[field], field.size.scaled(MAX_SIDE)).await?;
    }
    let values = Arc::new(small.read().await?.into_owned());
    Ok(Some(FieldCopy { version: field.version(), values }))
}
