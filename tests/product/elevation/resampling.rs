//! Bicubic resampling of an import, against a formula and across the backends.

use super::{folder_with_grid, grid};
use crate::support::{Folder, heights, importing};

#[test]
fn bicubic_resampling_passes_through_the_points_and_follows_a_curve_between_them() {
    let bowl = |x: f64, y: f64| 8.0 * (x - 4.0) * (x - 4.0) + 3.0 * x * y - 4.0 * y * y;
    let (folder, _) = folder_with_grid([9, 7], |x, y| bowl(x as f64, y as f64));
    let [straight, curved] = ["", "resample=bicubic"].map(|filter| {
        let got = heights(&mut importing("size = [33, 25]", &folder.path("a.asc"), filter));
        let error = |x: usize, y: usize| (got[33 * y + x] - bowl(x as f64 / 4.0, y as f64 / 4.0)).abs();
        assert!(grid([9, 7], |x, y| error(4 * x, 4 * y)).iter().all(|error| *error == 0.0));
        // The outermost cells are left out, since the filter lacks neighbours there.
        grid([25, 17], |x, y| error(x + 4, y + 4)).into_iter().fold(0.0, f64::max)
    });
    assert!(straight == 2.0 && curved < 0.001, "{straight} and {curved}");
}

#[test]
fn bicubic_resampling_of_the_roughest_ground_is_the_same_on_both_backends() {
    let folder = Folder::new();
    folder.run("run --backend cpu --size 67x45 --step 'random min=-32768 max=32767' -o a.tif");
    for size in ["2", "30x100", "1031x700"] {
        let [cpu, gpu] = ["cpu", "gpu"].map(|backend| {
            let step = "--step 'import file=a.tif resample=bicubic'";
            folder.json(&format!("run --backend {backend} --size {size} {step}"))["height"].clone()
        });
        assert_eq!(cpu, gpu, "{size}");
    }
}
