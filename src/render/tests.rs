//! Properties of pictures that hold on any adapter.

use super::*;
use crate::world::tests::gpu_with_limits;
use crate::{Backend, Cells, Recipe, World};

fn world(backend: &Backend, head: &str, steps: &[&str]) -> World {
    let mut recipe: Recipe = head.parse().unwrap();
    for step in steps {
        recipe.push(step.parse().unwrap()).unwrap();
    }
    World::run(&recipe, backend).unwrap()
}

fn start() -> (Backend, Renderer) {
    let gpu = Gpu::new().unwrap();
    (Backend::Gpu(gpu.clone()), Renderer::new(&gpu).unwrap())
}

const FLAT: View = View {
    camera: Camera::HOME,
    flat: true,
    edges: false,
    partition: false,
    contours: false,
    contour_interval: None,
    hillshade: false,
    floor: 1,
    exaggeration: 1.0,
    sun: View::DEFAULT_SUN,
    centre: [0.0; 2],
    fade: false,
};

/// The fraction of pixels that differ visibly between two pictures.
fn differing(a: &Picture, b: &Picture) -> f64 {
    let differs = |(a, b): &(&[u8; 3], &[u8; 3])| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 12);
    a.pixels.iter().zip(&b.pixels).filter(differs).count() as f64 / a.pixels.len() as f64
}

#[test]
fn the_flat_view_shows_each_cell_as_a_crisp_square() {
    let (backend, mut renderer) = start();
    let mut world = world(&backend, "size = [70, 45]", &["cells", "life"]);
    let picture = renderer.picture(&mut world, &FLAT, [210, 135]).unwrap();
    let cells = world.cells().unwrap();
    let mut colours = [None, None];
    for (at, pixel) in (0..).zip(&picture.pixels) {
        let alive = cells.get(at % 210 / 3, at / 210 / 3);
        assert_eq!(colours[usize::from(alive)].get_or_insert(*pixel), pixel, "pixel {at}");
    }
    assert!(colours[0].unwrap()[1] < 60 && colours[1].unwrap()[1] > 200, "{colours:?}");
}

#[test]
fn from_afar_the_flat_view_shades_by_density() {
    let (backend, mut renderer) = start();
    for side in [190, 2048] {
        let mut world = world(&backend, &format!("size = {side}"), &[]);
        let mut cells = Cells::dead(world.size()).unwrap();
        for (x, y) in (0..side).flat_map(|y| (0..side).map(move |x| (x, y))) {
            cells.set(x, y, (x + 2 * y) % 4 < 4 * x / side + 1);
        }
        world.set_cells(&cells).unwrap();
        let picture = renderer.picture(&mut world, &FLAT, [64, 64]).unwrap();
        let greens = [8, 24, 40, 56].map(|x| picture.pixels[32 * 64 + x][1]);
        assert!(greens.is_sorted_by(|a, b| a + 15 < *b), "{side}: {greens:?}");
    }
}

#[test]
fn a_grid_drawn_in_bands_or_from_the_cpu_looks_the_same() {
    let (backend, mut whole) = start();
    let small = gpu_with_limits(|limits| limits.max_storage_buffer_binding_size = 96 << 10);
    let (banded_backend, mut banded) = (Backend::Gpu(small.clone()), Renderer::new(&small).unwrap());
    let hills = ("size = [301, 270]", ["fault count=90", "smooth"]);
    for (size, steps) in [hills, ("size = 1500", ["cells", "islands steps=9"])] {
        for view in [View::default(), FLAT] {
            let expected = whole.picture(&mut world(&backend, size, &steps), &view, [400, 300]).unwrap();
            let from_cpu = whole.picture(&mut world(&Backend::Cpu, size, &steps), &view, [400, 300]).unwrap();
            assert!(from_cpu == expected, "{size}, {view:?}");
            let in_bands =
                banded.picture(&mut world(&banded_backend, size, &steps), &view, [400, 300]).unwrap();
            let fraction = differing(&in_bands, &expected);
            assert!(fraction < 0.02, "{size}, {view:?}: {fraction}");
        }
    }
}

/// Looking down at ground that fills the picture, any crack between levels shows the blue sky.
#[test]
fn levels_of_detail_meet_with_no_cracks() {
    let gpu = Gpu::new().unwrap();
    let coarse = Quality { quad_pixels: 16.0, ..Quality::FAST };
    let mut renderer = Renderer::for_target(&gpu, TextureFormat::Rgba8Unorm, coarse).unwrap();
    let mut world = world(&Backend::Gpu(gpu), "size = 2049", &["random max=12", "smooth passes=3"]);
    for (yaw, quads) in [0.0, 41.0, 200.0].into_iter().flat_map(|yaw| [(yaw, 16), (yaw, 32)]) {
        renderer.quality.patch_quads = quads;
        let camera = Camera { yaw, pitch: 15.0, zoom: 40.0, ..Camera::HOME };
        let picture = renderer.picture(&mut world, &View { camera, ..View::default() }, [640, 400]).unwrap();
        let is_sky = |[red, green, blue]: &[u8; 3]| {
            i32::from(*blue) > i32::from(*red) + 20 && blue > green && *blue > 90
        };
        assert!(picture.pixels[..640].iter().any(is_sky), "the horizon should be in sight");
        assert_eq!(picture.pixels[640 * 120..].iter().filter(|pixel| is_sky(pixel)).count(), 0, "yaw {yaw}");
    }
}

#[test]
fn edges_are_the_sobel_gradient_dark_on_white() {
    let (backend, mut renderer) = start();
    let mut world = world(&backend, "size = 64", &["fault", "dungeon"]);
    let plain = renderer.picture(&mut world, &View::default(), [160, 90]).unwrap();
    let edges = renderer.picture(&mut world, &View { edges: true, ..View::default() }, [160, 90]).unwrap();
    let grey = |x: usize, y: usize| {
        glam::Vec3::from(plain.pixels[160 * y + x].map(f32::from)).dot(glam::vec3(0.299, 0.587, 0.114))
    };
    for (x, y) in (1..89).flat_map(|y| (1..159).map(move |x| (x, y))) {
        let column = |x| grey(x, y - 1) + 2.0 * grey(x, y) + grey(x, y + 1);
        let row = |y| grey(x - 1, y) + 2.0 * grey(x, y) + grey(x + 1, y);
        let expected = (255.0 - (column(x + 1) - column(x - 1)).hypot(row(y + 1) - row(y - 1))).max(0.0);
        assert!((f32::from(edges.pixels[160 * y + x][0]) - expected).abs() <= 1.5, "({x}, {y})");
    }
    assert!(edges.pixels.iter().any(|pixel| pixel[0] < 60));
}

#[test]
fn a_dungeon_stands_alone_with_its_things_and_is_visible_from_every_side() {
    let (backend, mut renderer) = start();
    let furnished = "dungeon things=[{name='ghost',count=300}]";
    let mut worlds =
        [&["dungeon"][..], &["fault", "dungeon"], &[furnished]].map(|steps| world(&backend, "", steps));
    for (yaw, pitch) in [(0.0, 30.0), (90.0, 30.0), (180.0, 5.0), (270.0, 0.0), (20.0, 89.0)] {
        let view = View { camera: Camera { yaw, pitch, ..Camera::HOME }, ..View::default() };
        let [alone, after_ground, haunted] =
            worlds.each_mut().map(|world| renderer.picture(world, &view, [320, 180]).unwrap());
        let seen = alone.pixels.iter().filter(|pixel| **pixel != alone.pixels[0]).count();
        assert!(seen > 320 * 180 / 200 && alone.pixels == after_ground.pixels, "yaw {yaw}, pitch {pitch}");
        assert!(differing(&alone, &haunted) > 0.002, "yaw {yaw}, pitch {pitch}");
    }
}

#[test]
fn gentle_ground_is_grass_and_steep_ground_is_rock() {
    let (backend, mut renderer) = start();
    let [level, steep] = ["random max=0", "random max=400"].map(|step| {
        let picture = renderer.picture(&mut world(&backend, "size = 64", &[step]), &FLAT, [64, 64]).unwrap();
        let total =
            |channel: usize| picture.pixels.iter().map(|pixel| f64::from(pixel[channel])).sum::<f64>();
        total(1) / total(2)
    });
    assert!(level > 1.8 && steep < 1.2, "green over blue: {level} and {steep}");
}

#[test]
fn zooming_in_stays_above_the_ground() {
    let (backend, mut renderer) = start();
    let mut world = world(&backend, "", &["noise height=4"]);
    for zoom in [2.0, 5.0, 30.0, 4096.0] {
        let view = View { camera: Camera { zoom, ..Camera::HOME }, ..View::default() };
        let [_, green, blue] = renderer.picture(&mut world, &view, [64, 36]).unwrap().pixels[18 * 64 + 32];
        assert!(green > blue, "zoom {zoom}");
    }
}

#[test]
fn a_picture_is_anti_aliased() {
    let (backend, mut renderer) = start();
    let mut world = world(&backend, "size = 16", &["random max=0", "material colour=[0, 0, 0]"]);
    let picture = renderer.picture(&mut world, &View::default(), [160, 90]).unwrap();
    // Down each column, the step from the haze to the black ground's far edge.
    let edges = (50..110).filter_map(|x| {
        let blues = Vec::from_iter((0..90).map(|y| i32::from(picture.pixels[160 * y + x][2])));
        let first = blues.windows(2).position(|pair| pair[0] - pair[1] > 12)?;
        Some(blues[first + 1] - blues[first + 3] > 12)
    });
    assert!(edges.filter(|is_blended| *is_blended).count() > 20);
}

#[test]
fn lakes_are_blue_and_trees_stand_against_the_sky_for_one_on_the_ground() {
    let (backend, mut renderer) = start();
    let ground = ["combine value=4", "area value=0 radius=8", "material colour=[200, 120, 40] stacking=over"];
    let mut picture = |step, view: &View| {
        renderer
            .picture(&mut world(&backend, "size = 65", &[&ground[..], &[step]].concat()), view, [65, 65])
            .unwrap()
    };
    let [dry, wet] = ["smooth", "lakes"].map(|step| picture(step, &FLAT).pixels[65 * 32 + 32]);
    assert!(dry[0] > dry[2] && wet[2] > wet[0], "{dry:?} and {wet:?}");
    let camera = Camera { stand: Some([0.1, 0.9, 0.5]), pitch: 0.0, ..Camera::HOME };
    let [bare, wooded] = ["smooth", "scatter name=pine spacing=5 size=4"].map(|step| {
        let above_horizon = &picture(step, &View { camera, ..View::default() }).pixels[..65 * 31];
        above_horizon.iter().filter(|[_, green, blue]| green > blue && *green < 150).count()
    });
    assert!(bare == 0 && wooded > 100, "{bare} and {wooded}");
}

#[test]
fn the_plane_looks_the_same_anywhere_and_a_lone_cell_shows_from_any_distance() {
    let (backend, mut renderer) = start();
    let mut picture = |x: i32, zoom: f32| {
        let step = format!("pattern edges=none x={x} y={x} rle=bo$2bo$3o!");
        let view = View { centre: [f64::from(x) - 8.0; 2], camera: Camera { zoom, ..Camera::HOME }, ..FLAT };
        renderer.picture(&mut world(&backend, "size = 16", &[&step]), &view, [64, 64]).unwrap()
    };
    let lit = |picture: &Picture| picture.pixels.iter().filter(|pixel| pixel[1] > 50).count();
    let near = picture(8, 1.0);
    assert_eq!(lit(&near), 5 * 16);
    assert!(near == picture(-1_999_999_999, 1.0));
    for zoom in [0.1, 0.02, 0.005, 1e-3, 1e-7] {
        assert!((1..=12).contains(&lit(&picture(-1_234_567, zoom))), "{zoom}");
    }
}

#[test]
fn a_hexagonal_rules_cell_is_a_hexagon() {
    let (backend, mut renderer) = start();
    let mut world = world(&backend, "size = 3", &["pattern rle=o!", "life steps=0 rule=B2/S34H"]);
    let picture = renderer.picture(&mut world, &FLAT, [360, 240]).unwrap();
    let widths =
        picture.pixels.chunks(360).map(|row| row.iter().filter(|pixel| pixel[1] > 150).count() as f64);
    let widths = Vec::from_iter(widths.filter(|width| *width > 0.0));
    let widest = widths.iter().copied().fold(0.0, f64::max);
    let filled = widths.iter().sum::<f64>() / (widest * widths.len() as f64);
    assert!(
        (filled - 0.75).abs() < 0.02 && (widths.len() as f64 / widest - 1.155).abs() < 0.04,
        "{filled}, {widest}"
    );
}

#[test]
fn a_block_fades_with_age_and_a_blinkers_ends_do_not() {
    let (backend, mut renderer) = start();
    for edges in ["dead", "none"] {
        let mut world =
            world(&backend, "size = 16", &[&format!("pattern rle=2o3b3o$2o! x=2 y=2 edges={edges}")]);
        let mut greens = Vec::new();
        for _ in 0..21 {
            let picture = renderer.picture(&mut world, &View { fade: true, ..FLAT }, [16, 16]).unwrap();
            greens.push([2, 7].map(|x| picture.pixels[2 * 16 + x][1]));
            world.apply(&"life".parse().unwrap()).unwrap();
        }
        assert!(greens[20][0] + 50 < greens[0][0] && greens[20][1] == greens[0][1], "{greens:?}");
        renderer.picture(&mut world, &View::default(), [16, 16]).unwrap();
    }
}

#[test]
fn a_thread_that_defers_compiles_nothing_and_in_the_end_draws_the_same_picture() {
    use crate::compute::gpu::SHADERS;
    use crate::compute::gpu::device::deferring::Deferring;

    for steps in [&["noise height=40", "lakes", "scatter"][..], &["dungeon"], &["cells", "life rule=/2/3"]] {
        let [(backend, mut renderer), (other_backend, mut other_renderer)] = [start(), start()];
        let [mut world, mut same_world] =
            [&backend, &other_backend].map(|backend| world(backend, "size = 40", steps));
        let view = View { flat: steps[0] == "cells", ..View::of(&world) };
        let expected = other_renderer.picture(&mut same_world, &view, [64, 48]).unwrap();

        SHADERS.take();
        let target =
            resources::new_texture(&renderer.resources.gpu, "frame", [64, 48], renderer.format, 1, 1);
        let mut frames_given_up = 0;
        loop {
            let deferring = Deferring::start();
            let scene = pollster::block_on(async {
                renderer.scenes.measure(&world, &Guides::default()).await?;
                renderer.scenes.build(&world, &view, [64, 48], &Guides::default()).await
            });
            let commands = scene.and_then(|scene| renderer.draw(&scene, &target, [0, 0]));
            let Some(deferred) = deferring.finish() else {
                renderer.resources.gpu.submit(commands.unwrap()).unwrap();
                break;
            };
            renderer.forget_prepared();
            std::thread::spawn(|| deferred.compile()).join().unwrap();
            frames_given_up += 1;
        }
        assert!(frames_given_up > 0 && SHADERS.take().is_empty(), "{steps:?}");
        assert!(renderer.picture(&mut world, &view, [64, 48]).unwrap() == expected, "{steps:?}");
    }
}

#[test]
fn contours_lie_at_whole_intervals_and_leave_level_ground_clear() {
    let (backend, mut renderer) = start();
    let mut lines_down_the_middle = |steps: &[&str], contour_interval| {
        let mut world = world(&backend, "size = 50", steps);
        let plain = View { hillshade: true, ..FLAT };
        let [plain, lined] = [plain, View { contours: true, contour_interval, ..plain }]
            .map(|view| renderer.picture(&mut world, &view, [200, 200]).unwrap());
        let is_line = |row: usize| plain.pixels[200 * row + 100][2] > lined.pixels[200 * row + 100][2] + 20;
        (1..200).filter(|row| is_line(*row) && !is_line(row - 1)).count()
    };
    let ramp = ["gradient low=3 high=97"];
    assert_eq!(
        [Some(10.0), Some(25.0), None].map(|interval| lines_down_the_middle(&ramp, interval)),
        [9, 3, 19]
    );
    assert_eq!(lines_down_the_middle(&["combine value=50"], Some(10.0)), 0);
}

#[test]
fn a_hillshade_is_grey_and_lighter_towards_the_sun() {
    let (backend, mut renderer) = start();
    // The ground rises to the north, so it faces south.
    let mut world = world(&backend, "size = 33", &["gradient high=16"]);
    let [from_south, from_north] = [180.0, 0.0].map(|bearing| {
        let view = View { hillshade: true, sun: [bearing, 40.0], ..FLAT };
        renderer.picture(&mut world, &view, [33, 33]).unwrap().pixels[33 * 16 + 16]
    });
    assert!([from_south, from_north].iter().all(|pixel| *pixel == [pixel[0]; 3]));
    assert!(from_south[0] > from_north[0] + 60, "{from_south:?} {from_north:?}");
}

#[test]
fn a_line_of_cells_steps_from_neighbour_to_neighbour() {
    let from = glam::I64Vec2::new(1_500_000_000, -7);
    for is_hexagonal in [false, true] {
        let framing = CellFraming::new(&FLAT, crate::Size::square(48), [700, 500], is_hexagonal);
        for across in (-9..=9).flat_map(|x| (-9..=9).map(move |y| glam::I64Vec2::new(x, y))) {
            let line = Vec::from_iter(framing.cells_between(from, from + across));
            assert_eq!([line[0], line[line.len() - 1]], [from, from + across]);
            for step in line.windows(2).map(|pair| pair[1] - pair[0]) {
                assert!(step.abs().max_element() == 1 && !(is_hexagonal && step.x == -step.y), "{across}");
            }
        }
    }
}
