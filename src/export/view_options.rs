//! The options of a view, each declared once. The command line's flags and Python's keywords follow from these.

use crate::formats::setting::{Kind, Part, Settable, Setting, Stored};
use crate::render::{Camera, View};

/// The start of every declaration below: a switch that only a view or a sheet reads.
const fn setting(name: &'static str, field: fn(&mut View) -> &mut dyn Stored) -> Setting<View> {
    Setting { only_for: "a view or a sheet", ..Setting::new(name, field) }
}

/// How far the camera looks down. Its default depends on the other options, so it is also asked for by name.
pub const PITCH: Setting<View> = Setting {
    kind: Kind::Number(Camera::PITCHES),
    placeholder: "DEGREES",
    help: "Degrees below the horizon [default: 31, 54 for a dungeon, or 0 with the option `stand`]",
    ..setting("pitch", |view| &mut view.camera.pitch)
};

impl Settable for View {
    const SETTINGS: &'static [Setting<Self>] = &[
        Setting {
            help: "Looks straight down on the layer that changed last",
            ..setting("flat", |view| &mut view.flat)
        },
        Setting { help: "Draws only edges", ..setting("edges", |view| &mut view.edges) },
        Setting {
            help: "Draws a dungeon's partition over it",
            ..setting("partition", |view| &mut view.partition)
        },
        Setting { help: "Draws contours on the ground", ..setting("contours", |view| &mut view.contours) },
        Setting {
            kind: Kind::Number(View::CONTOUR_INTERVALS),
            placeholder: "HEIGHT",
            help: "The height between contours [default: a round number that gives the land at most 20]",
            only_for: "a view or a sheet with contours",
            has_effect: |view| view.contours,
            ..setting("contour_interval", |view| &mut view.contour_interval)
        },
        Setting {
            help: "Draws the ground in grey, shaded by its slope alone",
            ..setting("hillshade", |view| &mut view.hillshade)
        },
        Setting {
            kind: Kind::Number(View::EXAGGERATIONS),
            placeholder: "TIMES",
            help: "How many times as tall the ground is drawn",
            ..setting("exaggeration", |view| &mut view.exaggeration)
        },
        Setting {
            kind: Kind::Number(Camera::BEARINGS),
            placeholder: "DEGREES",
            help: "Degrees clockwise from looking north [default: 30, or 10 for a dungeon]",
            ..setting("yaw", |view| &mut view.camera.yaw)
        },
        PITCH,
        Setting {
            kind: Kind::Number(Camera::ZOOMS),
            placeholder: "ZOOM",
            help: "1 shows everything, and 2 is twice as near",
            ..setting("zoom", |view| &mut view.camera.zoom)
        },
        Setting {
            kind: Kind::Numbers {
                parts: &[const { Part { name: "offset", limits: Camera::OFFSETS } }; 3],
                hint: "give three numbers from -100 to 100, as in 0.2,0,-0.1",
            },
            placeholder: "EAST,UP,SOUTH",
            help: "Moves the point looked at, in radii of the scene",
            ..setting("offset", |view| &mut view.camera.offset)
        },
        Setting {
            kind: Kind::Numbers {
                parts: &[
                    Part { name: "stand", limits: 0.0..=1.0 },
                    Part { name: "stand", limits: 0.0..=1.0 },
                    Part { name: "the height of stand", limits: Camera::EYE_HEIGHTS },
                ],
                hint: "give a place from 0 to 1 and a height above 0, as in 0.5,0.8,2",
            },
            placeholder: "X,Y,HEIGHT",
            help: "Looks from a place on the ground, with the eye this high; yaw, pitch and zoom still aim it",
            conflicts_with: &["offset", "flat"],
            ..setting("stand", |view| &mut view.camera.stand)
        },
        Setting {
            kind: Kind::Numbers {
                parts: &[
                    Part { name: "the bearing of sun", limits: Camera::BEARINGS },
                    Part { name: "the height of sun", limits: View::SUN_HEIGHTS },
                ],
                hint: "give a bearing and a height from 1 to 89, in degrees, as in 240,20",
            },
            placeholder: "BEARING,HEIGHT",
            help: "Where the sun is, in degrees clockwise from north and above the horizon",
            ..setting("sun", |view| &mut view.sun)
        },
    ];
}
