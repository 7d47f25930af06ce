//! Lists of what is placed on the ground: sites and the lines of rivers and roads as JSON, and objects as JSON or CSV.
//!
//! Positions are in our own axes, or in an engine's.

use std::borrow::Cow;
use std::f32::consts::TAU;
use std::io::{self, Write};
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use serde::Serialize;

use super::json::{self, Streamed};
use crate::base::Choice;
use crate::terrain::line::{Line, LineKind};
use crate::terrain::objects::Stand;
use crate::terrain::site::Site;

/// The coordinate system that a list is written in.
#[derive(Clone, Copy)]
pub struct Axes {
    /// Turns a position in our lengths east, south and up into one in these axes.
    pub transform: DAffine3,
    /// A whole turn clockwise, as seen from above, in these axes' unit of angle.
    pub turn: f32,
}

impl Axes {
    /// East, south and up in the unit of the heights, with angles in radians.
    pub const OURS: Self = Self { transform: DAffine3::IDENTITY, turn: TAU };

    fn position(&self, position: DVec3) -> [f32; 3] {
        self.transform.transform_point3(position).as_vec3().into()
    }

    /// A horizontal length in these axes' unit.
    fn length(&self, length: f64) -> f32 {
        (length * self.transform.x_axis.length()) as f32
    }
}

/// One river or road in the JSON.
#[derive(Serialize)]
struct LineEntry {
    kind: &'static str,
    /// What a river flows into.
    #[serde(skip_serializing_if = "Option::is_none")]
    into: Option<&'static str>,
    /// The position and then the width of each station along the line.
    points: Vec<[f32; 4]>,
    /// The first and last point of each of a road's bridges.
    #[serde(skip_serializing_if = "Option::is_none")]
    bridges: Option<Vec<[usize; 2]>>,
}

pub fn lines_json(lines: &[Arc<Line>], axes: &Axes, out: impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct File<'a> {
        lines: Streamed<'a, LineEntry>,
    }
    let entry = |line: &Arc<Line>| {
        let into = if let LineKind::River(mouth) = line.kind { Some(mouth.name()) } else { None };
        let points = line.stations.iter().map(|station| {
            let [x, y, z] = axes.position(station.position);
            [x, y, z, axes.length(station.width)]
        });
        let is_road = line.kind == LineKind::Road;
        LineEntry {
            kind: if is_road { "road" } else { "river" },
            into,
            points: points.collect(),
            bridges: is_road.then(|| line.bridges.clone()),
        }
    };
    json::write(&File { lines: Streamed::new(lines.iter().map(entry)) }, out)
}

pub fn sites_json(sites: &[Site], axes: &Axes, out: impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Entry<'a> {
        name: &'a str,
        position: [f32; 3],
    }
    #[derive(Serialize)]
    struct File<'a> {
        sites: Vec<Entry<'a>>,
    }
    let entries =
        sites.iter().map(|site| Entry { name: &site.name, position: axes.position(site.position.into()) });
    json::write(&File { sites: entries.collect() }, out)
}

/// One object in the JSON, or one row of the CSV.
#[derive(Serialize)]
struct ObjectEntry<'a> {
    name: &'a str,
    position: [f32; 3],
    yaw: f32,
    scale: f32,
}

fn object_entries<'a>(stands: &'a [Stand], axes: &'a Axes) -> impl Iterator<Item = ObjectEntry<'a>> {
    stands.iter().flat_map(move |stand| {
        stand.objects.iter().map(move |object| ObjectEntry {
            name: &stand.species.name,
            position: axes.position(object.at().as_dvec3()),
            yaw: object.yaw * (axes.turn / TAU),
            scale: object.scale,
        })
    })
}

pub fn objects_json(stands: &[Stand], axes: &Axes, out: impl Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct File<'a> {
        objects: Streamed<'a, ObjectEntry<'a>>,
    }
    json::write(&File { objects: Streamed::new(object_entries(stands, axes)) }, out)
}

/// Writes a row for each object. If `numbered`, each row starts with its number, which Unreal's data tables need.
pub fn objects_csv(stands: &[Stand], axes: &Axes, numbered: bool, mut out: impl Write) -> io::Result<()> {
    writeln!(out, "{}x,y,z,yaw,scale", if numbered { "row,object," } else { "name," })?;
    for (row, ObjectEntry { name, position: [x, y, z], yaw, scale }) in
        object_entries(stands, axes).enumerate()
    {
        let name = if name.contains([',', '"']) {
            format!("\"{}\"", name.replace('"', "\"\"")).into()
        } else {
            Cow::from(name)
        };
        if numbered {
            write!(out, "{row},")?;
        }
        writeln!(out, "{name},{x},{y},{z},{yaw},{scale}")?;
    }
    Ok(())
}
