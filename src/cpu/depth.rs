//! An asteroid's depth field: each pixel's distance to the outline, positive inside.

use super::{for_each_row, vectorised};
use crate::stencil::{Edge, Stencil, UNIT_BITS};

pub fn depths(stencil: &Stencil) -> Vec<i32> {
    let mut depths = vec![i32::MAX; stencil.size.area()];
    for_each_row(
        &mut depths,
        stencil.size.width as usize,
        |y, row| vectorised!(_ => fill(stencil, y as i32, row)),
    );
    depths
}

#[inline(always)]
fn fill(stencil: &Stencil, y: i32, nearest: &mut [i32]) {
    let mut inside = vec![0; nearest.len()];
    for &Edge { start, run, direction: unit, length, .. } in &stencil.edges {
        let to_y = stencil.corner.y + y * stencil.step - start[1];
        let crosses_row = (to_y < 0) != (to_y < run[1]);
        for (x, (nearest, inside)) in nearest.iter_mut().zip(&mut inside).enumerate() {
            let to_x = stencil.corner.x + x as i32 * stencil.step - start[0];
            let along = (to_x * unit[0] + to_y * unit[1]) >> UNIT_BITS;
            let across = (to_x * unit[1] - to_y * unit[0]) >> UNIT_BITS;
            let beyond = along.min(0) + (along - length).max(0);
            *nearest = (*nearest).min(across * across + beyond * beyond);
            *inside ^= i32::from(crosses_row && (to_x * run[1] < to_y * run[0]) == (run[1] > 0));
        }
    }
    // A double holds these roots exactly enough for their floors to be true.
    nearest
        .iter_mut()
        .zip(inside)
        .for_each(|(depth, inside)| *depth = (2 * inside - 1) * f64::from(*depth).sqrt() as i32);
}
