//! What covers the ground: painted materials and scattered objects.
//!
//! The tests read the exported weight maps, pictures and lists, and check them by plain arithmetic: weights
//! sum to 255, colours are mixed by the weights, and objects keep their spacing and stand on the ground.

use std::collections::HashMap;

use crate::support::{Folder, field, flattened, heights, stderr, step_options, world};

/// The name and the pixels of each material's weight map in the subfolder `inner`. They must sum to 255 everywhere.
fn weights(folder: &Folder, inner: &str) -> Vec<(String, Vec<u8>)> {
    let mut maps = Vec::new();
    for file in folder.names_in(inner) {
        if let Some(name) = file.strip_prefix("weight_").and_then(|rest| rest.strip_suffix(".png")) {
            let (_, pixels) = folder.png(&format!("{inner}/{file}"));
            maps.push((name.to_owned(), pixels));
        }
    }
    for at in 0..maps[0].1.len() {
        let total: u32 = maps.iter().map(|(_, pixels)| u32::from(pixels[at])).sum();
        assert_eq!(total, 255, "{inner}, pixel {at}");
    }
    maps
}

#[test]
fn the_colour_is_the_materials_mixed_by_their_weights_which_sum_to_255() {
    let folder = Folder::new();
    // There are more materials than one field of opacities holds, and one of them is painted twice.
    let colours = [[200, 10, 10], [10, 200, 10], [10, 10, 200], [250, 250, 0], [0, 0, 0], [255, 255, 255]];
    let mut steps =
        vec!["noise".to_owned(), format!("material name=m0 stacking=replace colour={:?}", colours[0])];
    for (step, index) in [1, 2, 3, 4, 5, 1].into_iter().enumerate() {
        let mask = format!("mask=height mask_low={} mask_high={} mask_soft=12", 25 + 8 * step, 29 + 8 * step);
        steps.push(format!("material name=m{index} colour={:?} {mask}", colours[index]));
    }
    let steps = step_options(&Vec::from_iter(steps.iter().map(String::as_str)));
    for backend in ["cpu", "gpu"] {
        folder.run(&format!(
            "run --backend {backend} --size 90x70 -o materials={backend} -o colour={backend}.png{steps}"
        ));
    }
    let maps = weights(&folder, "cpu");
    assert!(maps == weights(&folder, "gpu"));
    assert!(folder.picture("cpu.png") == folder.picture("gpu.png"));
    assert!(maps.len() == 6 && maps.iter().all(|map| map.1.iter().any(|weight| *weight > 20)));
    let (info, picture) = folder.png("cpu.png");
    assert_eq!([info.width, info.height], [90, 70]);
    for (at, byte) in picture.iter().enumerate() {
        let mixed: i32 =
            maps.iter().zip(colours).map(|(map, colour)| i32::from(map.1[at / 3]) * colour[at % 3]).sum();
        assert!((mixed - 255 * i32::from(*byte)).abs() <= 3 * 255, "{at}: {byte} beside {}", mixed / 255);
    }
}

#[test]
fn with_no_material_the_weights_are_the_climates_and_follow_the_splat_map() {
    let folder = Folder::new();
    let run = |name: &str, head: &str| {
        folder.write(
            "a.toml",
            format!("size = 129\ncell_size = 4\n{head}\n[[step]]\nop = 'noise'\nheight = 300"),
        );
        folder.run(&format!(
            "run a.toml --backend cpu -o materials={name} -o splat=splat.png -o colour={name}.png"
        ));
        HashMap::<_, _>::from_iter(weights(&folder, name))
    };
    let plain = run("plain", "");
    let splat = folder.png("splat.png").1;
    assert!((0..129 * 129).all(|at| plain["rock"][at] == splat[3 * at + 2]));
    assert!((0..129 * 129).all(|at| splat[3 * at + 2] > 0 || plain["grass"][at] == splat[3 * at]));
    let covers = |maps: &HashMap<String, Vec<u8>>, name: &str| maps[name].contains(&255);
    assert!(!covers(&plain, "snow") && !covers(&plain, "sand"));
    assert!(
        covers(&run("alps", "climate = 'alpine'"), "snow")
            && covers(&run("coast", "sea_level = 150"), "sand")
    );
    assert!(!run("desert", "climate = 'desert'").contains_key("grass"));
    assert!(folder.png("desert.png").1.chunks(3).all(|pixel| pixel[0] > pixel[1]), "the desert is green");
}

/// The weight maps of a rugged coast that has these steps painted on it. Both backends must give the same.
fn painted_coast(steps: &[&str]) -> HashMap<String, Vec<u8>> {
    let folder = Folder::new();
    let ground = ["noise height=500", "gradient field=east from=[0.4, 0] to=[0.6, 0]"];
    let steps = step_options(&[&ground, steps].concat());
    for backend in ["cpu", "gpu"] {
        folder.run(&format!(
            "run --backend {backend} --size 65 --extent 512 --sea-level 220 -o materials={backend}{steps}"
        ));
    }
    let maps = weights(&folder, "cpu");
    assert!(maps == weights(&folder, "gpu"));
    HashMap::from_iter(maps)
}

/// The weights in the western third of a map of [`painted_coast`], and those in the eastern third.
fn west_and_east(map: &[u8]) -> [Vec<u8>; 2] {
    [0..22, 43..65].map(|columns| map.chunks(65).flat_map(|row| row[columns.clone()].to_vec()).collect())
}

#[test]
fn a_material_with_no_mask_leaves_the_rock_and_the_beach() {
    let [bare, mossy] = [&[][..], &["material name=moss"]].map(painted_coast);
    for name in ["rock", "sand"] {
        assert!(bare[name].iter().any(|weight| *weight > 128), "there is no {name} to keep");
        assert!(mossy[name] == bare[name], "{name}");
    }
    assert!((0..65 * 65).all(|at| mossy["moss"][at] == bare["grass"][at] + bare["slope"][at]));
    assert!(painted_coast(&["material name=moss stacking=over"])["moss"].iter().all(|weight| *weight == 255));
}

#[test]
fn a_first_material_keeps_to_its_mask_and_leaves_the_climates_cover_elsewhere() {
    let [bare, painted] = [&[][..], &["material name=lava mask=east"]].map(painted_coast);
    assert!(west_and_east(&painted["lava"])[1].iter().all(|weight| *weight == 255));
    for (name, map) in &bare {
        assert!(west_and_east(&painted[name])[0] == west_and_east(map)[0], "{name}");
    }
}

#[test]
fn a_material_under_the_rock_still_hides_earlier_ones_that_are_over_it() {
    let moss = "material name=moss stacking=under mask=east";
    let [alone, on_lava] = [&[moss][..], &["material name=lava stacking=over", moss]].map(painted_coast);
    assert!(west_and_east(&on_lava["lava"])[0].iter().all(|weight| *weight == 255));
    for (name, map) in &alone {
        assert!(west_and_east(&on_lava[name])[1] == west_and_east(map)[1], "{name}");
    }
}

#[test]
fn the_first_material_of_a_version_1_recipe_replaces_the_climates() {
    let folder = Folder::new();
    let steps = "[[step]]\nop = 'noise'\nheight = 300\n[[step]]\nop = 'material'\nname = 'moss'";
    folder.write("a.toml", format!("version = 1\nsize = 33\nsea_level = 150\n{steps}"));
    folder.run("run a.toml --backend cpu -o materials=old");
    assert_eq!(folder.names_in("old"), ["materials.json", "weight_moss.png"]);
}

#[test]
fn the_picture_has_the_materials_colours() {
    let folder = Folder::new();
    let steps = [
        "gradient field=north",
        "material name=a colour=#c02020",
        "material name=b colour=[0.1, 0.1, 0.8] mask=north mask_low=0.5",
    ];
    folder.run(&format!(
        "run --size 64 --step 'random max=0' --flat --resolution 64x64 -o view=a.png{}",
        step_options(&steps)
    ));
    let picture = folder.png("a.png").1;
    let [north, south] = [10, 54].map(|y| &picture[3 * (64 * y + 32)..][..3]);
    assert!(north[2] / 3 > north[0] && south[0] / 3 > south[2], "{north:?} and {south:?}");
}

/// The x, y, height, yaw and scale of each object that `steps` scatter. `grid` is the options that give the
/// size.
fn objects(grid: &str, steps: &[&str]) -> Vec<Vec<f64>> {
    let folder = Folder::new();
    folder.run(&format!("run --backend cpu {grid} -o objects=a.csv{}", step_options(steps)));
    folder
        .text("a.csv")
        .lines()
        .skip(1)
        .map(|line| line.split(',').skip(1).map(|number| number.parse().unwrap()).collect())
        .collect()
}

#[test]
fn a_million_objects_keep_their_spacing_and_leave_no_gap() {
    let mut objects = objects("--size 129 --extent 2800", &["noise", "scatter spacing=2 scale=[0.5, 3]"]);
    assert!(objects.len() >= 1_000_000, "{}", objects.len());
    // There is no gap if every square with a side of 7 has an object.
    let mut is_filled = vec![false; 400 * 400];
    for object in &objects {
        let [x, y, _, yaw, scale, ..] = object[..] else { panic!("{object:?}") };
        assert!((0.5..=3.0).contains(&scale) && (0.0..std::f64::consts::TAU).contains(&yaw), "{object:?}");
        is_filled[(y / 7.0001) as usize * 400 + (x / 7.0001) as usize] = true;
    }
    assert!(!is_filled.contains(&false));
    // The ground is cut into strips twice as wide as the spacing, at two offsets. Any pair that is too close
    // shares a strip at one of them.
    for shift in [0.0, 2.0] {
        let strip = |object: &[f64]| ((object[1] + shift) / 4.0) as u32;
        objects.sort_by_cached_key(|object| (strip(object), object[0].to_bits()));
        for (index, a) in objects.iter().enumerate() {
            let mut near =
                objects[index + 1..].iter().take_while(|b| strip(b) == strip(a) && b[0] < a[0] + 2.0);
            assert!(near.all(|b| (a[0] - b[0]).hypot(a[1] - b[1]) >= 2.0), "{a:?}");
        }
    }
}

#[test]
fn the_masks_weight_is_the_density_at_any_size() {
    let steps = ["gradient field=east from=[0, 0.5] to=[1, 0.5]", "scatter spacing=4 mask=east"];
    let [thinned, whole] =
        [&steps[..], &[steps[0], "scatter spacing=4"]].map(|steps| objects("--size 65 --extent 1000", steps));
    for quarter in 0..4 {
        let count = |all: &[Vec<f64>]| {
            all.iter().filter(|object| (object[0] / 250.0) as u32 == quarter).count() as f64
        };
        assert!(
            (count(&thinned) / count(&whole) - (f64::from(quarter) + 0.5) / 4.0).abs() < 0.02,
            "quarter {quarter}"
        );
    }
    assert!(whole == objects("--size 300 --extent 1000", &[steps[0], "scatter spacing=4"]));
}

#[test]
fn objects_stand_on_the_finished_ground_and_never_in_water() {
    let folder = Folder::new();
    let head = "size = 129\ncell_size = 8\nsea_level = 35";
    let steps = ["noise", "scatter name=pine spacing=9", "smooth passes=4", "lakes", "rivers"];
    folder.write("a.toml", head);
    folder.run(&format!("run a.toml --backend gpu -o objects=a.json{}", step_options(&steps)));
    let mut world = world(head, &steps);
    let (ground, water) = (heights(&mut world), field(&mut world, "water"));
    let all = folder.read_json("a.json");
    let all = all["objects"].as_array().unwrap();
    assert!(
        all.len() > 3000
            && water.iter().any(|depth| *depth > 0.0)
            && ground.iter().any(|height| *height < 35.0)
    );
    for object in all {
        let [x, y, z] = flattened(&object["position"])[..] else { panic!("{object}") };
        let corner = (y / 8.0).min(127.0) as usize * 129 + (x / 8.0).min(127.0) as usize;
        let [east, south] = [x / 8.0 - (corner % 129) as f64, y / 8.0 - (corner / 129) as f64];
        // Bilinear interpolation of a grid at the object's position.
        let between = |values: &[f64]| {
            let [north_row, south_row] =
                [corner, corner + 129].map(|at| values[at] + east * (values[at + 1] - values[at]));
            north_row + south * (south_row - north_row)
        };
        assert_eq!(object["name"], "pine");
        assert!((z - between(&ground)).abs() < 0.002, "{object} is off the ground");
        assert!(z > 35.0 && between(&water) < 1e-4, "{object} is in water");
    }
}

#[test]
fn a_name_stays_text_and_bad_input_is_refused_with_its_cause() {
    let folder = Folder::new();
    let run = "run --backend cpu --size 33 --step noise";
    for (step, mentions) in [
        ("material name=../up", &["../up", "names a file"][..]),
        ("material colour=[300, 0, 0]", &["colour", "255"]),
        ("material colour=[1, 2]", &["colour"]),
        ("scatter name==SUM(A1)", &["=SUM(A1)", "letter"]),
        ("scatter spacing=0.001", &["spacing", "too close"]),
        ("scatter scale=[2, 1]", &["least scale"]),
        ("hydraulic hardness=granite", &["granite"]),
    ] {
        folder.refuses(&format!("{run} --step '{step}' -o a.png"), mentions);
    }
    folder.refuses(&format!("{run}{} -o a.png", step_options(&["material"; 129])), &["step 130", "128"]);
    let masked =
        stderr(&folder.run(&format!("{run} --step 'material stacking=replace mask=slope mask_low=30'")));
    assert!(masked.contains("its mask is ignored"), "{masked}");
    folder.run(&format!(r#"{run} --step 'scatter name="ölbaum, \"old\""' -o a.csv -o objects=a.json"#));
    assert!(folder.text("a.csv").lines().nth(1).unwrap().starts_with(r#""ölbaum, ""old""","#));
    assert_eq!(folder.read_json("a.json")["objects"][0]["name"], r#"ölbaum, "old""#);
}

#[test]
fn a_house_is_known_by_its_name_but_stays_a_tree_in_version_1() {
    let folder = Folder::new();
    let mesh = |version: u32, model: &str| {
        let step = format!("op = 'scatter', name = 'house', size = 2, variant = 0 {model}");
        folder.write("a.toml", format!("version = {version}\nsize = 9\nstep = [{{ {step} }}]"));
        folder.run("run a.toml --backend cpu -o a.glb");
        folder.read("a.glb")
    };
    assert!(mesh(2, "") == mesh(2, ", model = 'house'"));
    assert!(mesh(1, "") == mesh(1, ", model = 'tree'"));
    assert!(mesh(1, "") != mesh(1, ", model = 'house'"));
}
