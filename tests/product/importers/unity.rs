//! Unity's Import Raw dialog, after `ImportRawHeightmap.ReadRaw`, and Terrain Tools' `ExportSplatmapsToTerrain`.

use glam::{DVec2, Vec3Swizzles};
use serde_json::json;

use super::{Exported, Landscape, Patch};
use crate::support::{Folder, flattened};

/// Builds a terrain for each tile as Unity would, and checks that the export has settings that the dialog
/// takes.
fn import(exported: &Exported) -> Landscape {
    let facts = &exported.facts;
    assert_eq!(
        json!([facts["depth"], facts["byte_order"], facts["flip_vertically"]]),
        json!(["Bit 16", "Windows", false])
    );
    let resolution = exported.number("resolution") as usize;
    assert!((resolution - 1).is_power_of_two() && (33..=4097).contains(&resolution));
    let extent = DVec2::from(["terrain_size_x", "terrain_size_z"].map(|key| exported.number(key)));
    let [position_y, size_y] = ["position_y", "terrain_size_y"].map(|key| exported.number(key));

    let whole = json!([{ "name": "height.raw", "position": [0, 0] }]);
    let mut patches = Vec::new();
    for tile in facts.get("tiles").unwrap_or(&whole).as_array().unwrap() {
        let bytes = exported.folder.read(&format!("e/{}", tile["name"].as_str().unwrap()));
        assert_eq!(bytes.len(), 2 * resolution * resolution);
        let height = |pair: &[u8; 2]| position_y + f64::from(u16::from_le_bytes(*pair)) / 65_536.0 * size_y;
        patches.push(Patch {
            corner: DVec2::from_slice(&flattened(&tile["position"])),
            step: extent / (resolution - 1) as f64,
            rows: bytes
                .chunks(2 * resolution)
                .map(|row| row.as_chunks().0.iter().map(height).collect())
                .collect(),
        });
    }
    let north_east = patches.iter().map(|patch| patch.corner + extent).reduce(DVec2::max).unwrap();
    Landscape {
        patches,
        corners: [north_east.with_x(0.0), north_east.with_y(0.0)],
        height_last: |position| position.xzy(),
        unit: 1.0,
        // Unity divides a code by 65,536, which lowers the highest ground by one code.
        tolerance: 0.0005 + size_y / 65_536.0,
    }
}

#[test]
fn objects_and_lines_land_on_unitys_terrains() {
    for (size, arguments) in
        [([65, 65], ""), ([80, 50], "--tiles 2x2 --range 40,110"), ([80, 50], "--tiles 2x1 --engine-size 33")]
    {
        let exported = Exported::new("unity", size, arguments);
        exported.assert_lands_on(&import(&exported));
    }
}

#[test]
fn unitys_splat_maps_have_a_side_of_2_to_the_n_and_give_a_fourth_layer_no_weight() {
    let folder = Folder::new();
    let run = "run --backend cpu --size 65 --step noise -o unity=e";
    for (arguments, suffix, side) in [("", "", 64), ("--tiles 2x2", "_x1_y0", 32)] {
        folder.run(&format!("{run} {arguments}"));
        let (info, bytes) = folder.png(&format!("e/splat{suffix}.png"));
        assert_eq!((info.width, info.height, info.color_type), (side, side, png::ColorType::Rgba));
        let pixels = bytes.as_chunks::<4>().0;
        for [red, green, blue, alpha] in pixels.iter().map(|pixel| pixel.map(u32::from)) {
            // Each channel is rounded by itself, twice.
            assert!(alpha == 0 && (red + green + blue).abs_diff(255) <= 2);
        }
        let rock = folder.png(&format!("e/weight_rock{suffix}.png")).1;
        let side = side as usize;
        assert_eq!(pixels[side - 1][2], rock[side], "the north-east corners agree");
    }
}
