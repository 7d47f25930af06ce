//! Fields on the host, for finding what is under the pointer.

use std::sync::Arc;

use super::State;
use crate::base::{Grid, Monitor, Result};
use crate::compute::{Field, Resample};
use crate::ops::HEIGHT;
use crate::render::Overlay;
use crate::world::World;

/// A larger field is resampled to this.
const LONGEST_SIDE: u32 = 2049;

/// A field's version, and its values.
type Copy = Option<(u64, Arc<Grid>)>;

/// The heights, and the field in false colour.
#[derive(Default)]
pub struct Copies([Copy; 2]);

async fn refreshed(copy: Copy, field: Option<&Field>, world: &World) -> Result<Copy> {
    let Some(field) = field else { return Ok(None) };
    if copy.as_ref().is_some_and(|(version, _)| *version == field.version()) {
        return Ok(copy);
    }
    let mut small = field.clone();
    if field.size.sides().max_element() > LONGEST_SIDE {
        let mut executor = world.executor.fork(&Monitor::default());
        small = executor.make(&Resample, &[field], field.size.scaled(LONGEST_SIDE)).await?;
    }
    Ok(Some((field.version(), Arc::new(small.read().await?.into_owned()))))
}

impl State {
    /// The heights and the field in false colour, where there are any.
    pub fn copies(&self) -> [Option<Arc<Grid>>; 2] {
        self.copies.0.each_ref().map(|copy| copy.as_ref().map(|(_, grid)| grid.clone()))
    }

    /// They stay as they are during a stroke, which would otherwise chase the ground that it raises.
    pub async fn refresh_copies(&mut self) -> Result<()> {
        if self.shows_terrain() && !self.is_in_stroke() {
            let Copies([heights, shown]) = std::mem::take(&mut self.copies);
            let world = self.world();
            let field = self.overlay().and_then(|(_, overlay)| Overlay::measured(overlay));
            let heights = refreshed(heights, world.state.fields().get(HEIGHT), world).await?;
            self.copies = Copies([heights, refreshed(shown, field, world).await?]);
        }
        Ok(())
    }
}
