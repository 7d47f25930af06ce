//! Voids, which are points with no data: the ways in which files mark them, and how they are filled.

use super::{folder_with_grid, grid, run_on_cpu, translate};
use crate::support::{Folder, assert_near, imported};

#[test]
fn a_void_is_a_void_however_it_is_marked() {
    let is_void = |x, y| (16..48).contains(&x) && (10..40).contains(&y);
    let (folder, _) = folder_with_grid([70, 50], |x, y| if is_void(x, y) { -9999.0 } else { 500.0 });
    let tiled = "-co TILED=YES -co BLOCKXSIZE=16 -co BLOCKYSIZE=16";
    for (index, options) in [
        &format!("-co SPARSE_OK=YES {tiled}"),
        &format!("-co SPARSE_OK=YES -co COMPRESS=LZW -ot Int16 {tiled}"),
        "-mask mask -a_nodata none --config GDAL_TIFF_INTERNAL_MASK YES",
        "-mask mask -a_nodata none --config GDAL_TIFF_INTERNAL_MASK NO",
        "-mask mask -a_nodata none -of COG",
        "-b 1 -b mask -a_nodata none -ot Int16 -co ALPHA=YES",
        "-co PROFILE=GeoTIFF",
    ]
    .into_iter()
    .enumerate()
    {
        translate(&folder, &format!("{options} a.asc {index}.tif"));
        assert_near(&imported(&folder.path(&format!("{index}.tif")), ""), &[500.0; 70 * 50], 0.0, options);
        assert!(
            run_on_cpu(&folder, &format!("{index}.tif")).messages.contains("neighbours: 960"),
            "{options}"
        );
    }
}

#[test]
fn a_smooth_fill_spans_a_hole_with_no_cliff() {
    let slope = |x: usize, y: usize| (7 * x + 3 * y) as f64;
    let is_void = |x, y| (20..230).contains(&x) && (31..140).contains(&y);
    let (folder, _) = folder_with_grid([257, 170], |x, y| if is_void(x, y) { -9999.0 } else { slope(x, y) });
    let [inward, smooth] = ["voids=inward", ""].map(|fill| imported(&folder.path("a.asc"), fill));
    assert_near(&smooth, &grid([257, 170], slope), 0.01, "smooth");
    assert!(inward.iter().zip(&smooth).any(|(inward, smooth)| (inward - smooth).abs() > 100.0));
}

#[test]
fn a_usual_mark_for_no_data_is_a_void_unless_the_ground_is_that_deep() {
    let folder = Folder::new();
    for (ground, mark, middle) in
        [(50.0, -9999.0, 50.0), (50.0, -3.40282e38, 50.0), (-9990.0, -9999.0, -9999.0)]
    {
        let mut points: [f32; 9] = [ground; 9];
        points[4] = mark;
        folder.write("a.r32", points.map(f32::to_le_bytes).as_flattened());
        assert_eq!(imported(&folder.path("a.r32"), "")[4], middle);
    }
}
