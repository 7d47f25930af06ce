//! Runs `wgsl/compute/life.wgsl`.

use super::{Batch, Gpu, Job, Kernel, PingPong, Plane, Round, Shader, Shape, shader};
use crate::kernels::Automaton;
use crate::recipe::Edges;
use crate::{Result, Size};

pub(super) const SHADER: Shader = shader!("compute/life", "common/band");
const WORDS_PER_STRIP: u32 = 3;

pub(super) fn life(
    batch: &mut Batch,
    cells: &mut PingPong,
    automaton: Automaton,
    generations: u32,
) -> Result<()> {
    let gpu = batch.gpu;
    let wraps = automaton.edges == Edges::Wrap;
    batch.ping_pong(cells, [generations, gpu.tuning.life.fused], |fused, source, result| {
        let constants = [
            ("GENERATIONS", fused),
            ("RULE", automaton.rule.table()),
            ("EDGES", automaton.edges as u32),
            ("RAGGED", (wraps && !source.size.width.is_multiple_of(32)).into()),
        ];
        let kernel = gpu.kernel(SHADER, "life", Shape { fused, ..gpu.tuning.life }, &constants)?;
        if wraps && !source.fits_one_binding(gpu) {
            return across_seam(gpu, &kernel, fused, source, result);
        }
        let bands = kernel.bands(gpu, &job(fused, source, result), 0..source.size.height)?;
        Ok(Box::new(move |batch| batch.run(&bands)))
    })
}

fn job<'a>(halo: u32, source: &'a Plane, result: &'a Plane) -> Job<'a> {
    let columns = source.pitch.div_ceil(WORDS_PER_STRIP);
    Job { size: source.size, columns, halo, source: Some(source), result: Some(result), ..Job::default() }
}

/// No window shows both ends of a large torus, so the rows around its seam are copied out and run apart.
fn across_seam(
    gpu: &Gpu,
    kernel: &Kernel,
    halo: u32,
    source: &Plane,
    result: &Plane,
) -> Result<Round<'static>> {
    let height = source.size.height;
    let inner = kernel.bands(gpu, &job(halo, source, result), halo..height - halo)?;
    let seam_plane = || Plane::new(gpu, Size { height: 4 * halo, ..source.size }, source.pitch);
    let (before, after) = (seam_plane()?, seam_plane()?);
    let seam = kernel.bands(gpu, &job(halo, &before, &after), halo..3 * halo)?;
    let (source, result) = (source.clone(), result.clone());
    Ok(Box::new(move |batch| {
        copy_rows(batch, (&source, height - 2 * halo), (&before, 0), 2 * halo);
        copy_rows(batch, (&source, 0), (&before, 2 * halo), 2 * halo);
        batch.run(&seam)?;
        copy_rows(batch, (&after, halo), (&result, height - halo), halo);
        copy_rows(batch, (&after, 2 * halo), (&result, 0), halo);
        batch.run(&inner)
    }))
}

fn copy_rows(batch: &mut Batch, (from, from_row): (&Plane, u32), (to, to_row): (&Plane, u32), rows: u32) {
    batch.encoder.copy_buffer_to_buffer(
        &from.buffer,
        from.bytes(from_row),
        &to.buffer,
        to.bytes(to_row),
        to.bytes(rows),
    );
}
