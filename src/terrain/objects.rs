//! The trees and rocks that are scattered on the ground.

use std::sync::Arc;

use glam::Vec3;

use crate::base::choice;

choice! {
    /// The shape that stands for an object in pictures and meshes.
    #[non_exhaustive]
    pub enum Model {
        Pine = "pine", Tree = "tree", Palm = "palm", Bush = "bush", Cactus = "cactus", Rock = "rock", House = "house",
    }
}

impl Model {
    /// The model that a species' name suggests, such as a pine for "spruce". If it suggests none, that is a
    /// tree.
    pub fn for_name(name: &str) -> Self {
        let words: [(Self, &[&str]); 6] = [
            (Self::Rock, &["rock", "stone", "boulder"]),
            (Self::Palm, &["palm"]),
            (Self::Cactus, &["cact", "saguaro"]),
            (Self::Bush, &["bush", "shrub", "scrub", "reed", "fern", "grass"]),
            (Self::Pine, &["pine", "fir", "spruce", "larch", "cedar"]),
            (Self::House, &["house", "cottage"]),
        ];
        let name = name.to_lowercase();
        let is_named = |words: &[&str]| words.iter().any(|word| name.contains(word));
        words.into_iter().find(|(_, words)| is_named(words)).map_or(Self::Tree, |(model, _)| model)
    }

    /// The model's default height, as a multiple of the spacing between objects, and its default colour in
    /// sRGB.
    pub fn usual(self) -> (f64, [u8; 3]) {
        match self {
            Self::Pine => (2.4, [46, 68, 40]),
            Self::Tree => (1.6, [70, 96, 44]),
            Self::Palm => (1.6, [78, 116, 44]),
            Self::Bush => (0.4, [94, 108, 60]),
            Self::Cactus => (0.5, [84, 112, 70]),
            Self::Rock => (0.25, [128, 122, 114]),
            Self::House => (0.9, [168, 82, 56]),
        }
    }

    /// Whether the model is of something that grows.
    pub(crate) fn is_plant(self) -> bool {
        !matches!(self, Self::Rock | Self::House)
    }
}

/// One tree or rock.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Object {
    /// The distances east and south of the north-west point, and the ground's height.
    pub position: [f32; 3],
    /// The object's rotation in radians, clockwise as seen from above.
    pub yaw: f32,
    /// The factor by which it is larger than its species' size.
    pub scale: f32,
}

impl Object {
    /// The position as a vector.
    pub fn at(&self) -> Vec3 {
        self.position.into()
    }
}

/// What the objects of one `scatter` step have in common.
#[derive(Clone)]
pub struct Species {
    pub name: Arc<str>,
    pub model: Model,
    /// The model's height, at a scale of 1.
    pub size: f64,
    /// The model's colour, in sRGB.
    pub colour: [u8; 3],
}

/// The objects of one `scatter` step.
pub struct Stand {
    pub species: Species,
    pub objects: Vec<Object>,
}
