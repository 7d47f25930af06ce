//! Heights from a file.

use std::path::PathBuf;
use std::sync::Arc;

use crate::compute::Resample;
use crate::model::heightmap::{Bits, ByteOrder, Heightmap, RawLayout, Scale};
use crate::ops::prelude::*;

params! {
    /// Loads a heightmap. It sets the grid's size if none is given, and is otherwise resampled.
    pub struct Import {
        /// PNG, TIFF, GeoTIFF, EXR, RAW or SRTM
        file: Option<PathBuf>;
        /// the height of code 0; for a file of true heights, if given, of its lowest
        low: Stated<f64> = 0.0, in HEIGHTS;
        /// the height of the top code, or of its highest
        high: Stated<f64> = 64.0, in HEIGHTS;
        /// of a RAW file that is not square
        width: Option<u32>, in 2..=Size::MAX_HEIGHTS_SIDE;
        /// of a RAW file that is not square
        height: Option<u32>, in 2..=Size::MAX_HEIGHTS_SIDE;
        /// of a RAW file's numbers, 16 if left out; 32 is floats
        bits: Option<Bits>;
        /// of a RAW file, little if left out
        byte_order: Option<ByteOrder>;
    }
}

impl Import {
    fn load(&self, source: &Source) -> Result<Arc<Heightmap>> {
        let Self { low, high, width, height, bits, byte_order, .. } = *self;
        let scale = Scale { range: [low.value, high.value], given: [low.is_stated, high.is_stated] };
        let layout = RawLayout { width, height, bits, byte_order };
        let file = self.file.as_ref().expect("it was checked");
        source.open(file, |files, path| Heightmap::open(files, path, &layout, &scale))
    }
}

impl Op for Import {
    fn effects(&self) -> Effects<'_> {
        Effects::on_heights(Change::Replace)
    }

    fn check(&self) -> Result<()> {
        if self.file.is_none() {
            refuse!("import needs a file, as in file=hills.png");
        }
        let ordered = check_order(["low", "high"], [self.low.value, self.high.value]);
        ordered.map_err(|error| error.at("give both low and high"))
    }

    fn prepare(&self, step: &Setup, _: Size) -> Result<()> {
        self.load(step.source).map(drop)
    }

    fn size(&self, source: &Source) -> Option<Result<Size>> {
        Some(self.load(source).map(|map| map.heights.size))
    }

    fn example() -> Self {
        Self { file: Some("hills.png".into()), ..Self::default() }
    }

    async fn run(&self, cx: &mut Context<'_>) -> Result<()> {
        let map = self.load(cx.step.source)?;
        cx.state.warnings.extend_from_slice(&map.warnings);
        let heights = cx.executor.upload("import", &map.heights).await?;
        cx.executor.run(&Resample, &[&heights], cx.state.field_mut(HEIGHT)).await
    }
}
