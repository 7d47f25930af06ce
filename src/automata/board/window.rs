//! Copying a board's live cells into a dense field, for masks, heights and pictures.

use super::Board;
use crate::base::{Packing, Result, Size};
use crate::compute::{Executor, Field, Kernel, Shader, Strips, cpu, shader, uniform};

uniform! {
    /// The kernel that gathers a grid's live cells from a pool. `side` and `planes` are the tiles' layout.
    /// `slots` has the slot of each of the grid's tiles, row by row, with `across` in a row.
    struct TileWindow { side: u32, planes: u32, across: u32 } + { slots: Vec<u32> }
}

impl Kernel for TileWindow {
    const SHADER: Shader = shader!("automata/window");
    const FORMAT: Packing = Packing::Bits;
    const STRIPS: Strips = Strips::of(1);

    fn list(&self) -> &[u32] {
        &self.slots
    }

    fn cpu(&self, job: cpu::Job) -> Result<()> {
        let [side, planes, across] = [self.side, self.planes, self.across].map(|number| number as usize);
        let plane_words = side * side / 32;
        let pool = job.inputs[0].words;
        let inside = job.result.size.last_word_mask() as i32;
        job.rows(|y, row: &mut [i32]| {
            let y = y as usize;
            for (words, slot) in row.chunks_mut(side / 32).zip(&self.slots[y / side * across..]) {
                for (column, word) in words.iter_mut().enumerate() {
                    let start = *slot as usize * planes * plane_words + column * side + y % side;
                    *word = (0..planes).fold(0, |live, plane| live | pool[start + plane * plane_words]);
                }
            }
            row[row.len() - 1] &= inside;
        })
    }
}

impl Board {
    /// A field of bits that says which cells of a grid of this size are live.
    pub async fn window(&self, executor: &mut Executor, size: Size) -> Result<Field> {
        let side = self.layout.side as u32;
        let tiles = (size.sides() + side - 1) / side;
        let mut slots = vec![0; tiles.element_product() as usize];
        for (at, slot, _) in self.tiles().filter(|(at, ..)| at.as_uvec2().cmplt(tiles).all()) {
            slots[at.y as usize * tiles.x as usize + at.x as usize] = slot;
        }
        let kernel = TileWindow { side, planes: self.layout.planes as u32, across: tiles.x, slots };
        executor.make(&kernel, &[self.pool()], size).await
    }
}
