//! The things that an output can hold.

use crate::ops::Layer;

/// What a file or a folder is to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Content {
    /// One of the four layers.
    Layer(Layer),
    /// A folder with a picture of each of a level's asteroids.
    Sprites,
    /// The ground's normals, with green towards the north.
    Normal,
    /// 1 less the normal's upward part: black where the ground is level, and white where it is sheer.
    Slope,
    /// Weights of grass, slope and rock by the steepness alone, as red, green and blue.
    Splat,
    /// The area that drains through each point, on a log scale.
    Flow,
    /// A folder for Unreal's landscape import.
    Unreal,
    /// A folder for Unity's terrain import.
    Unity,
    /// A folder for Godot's Terrain3D.
    Godot,
    /// The ground's colour as the viewer shows it, unlit.
    Colour,
    /// A folder with each material's weights.
    Materials,
    /// The lines of rivers and roads.
    Lines,
    /// The objects that stand on the ground.
    Objects,
    /// The places that the recipe names.
    Sites,
    /// One picture with every sprite of a level, and its JSON beside it.
    Atlas,
}

impl From<Layer> for Content {
    fn from(layer: Layer) -> Self {
        Self::Layer(layer)
    }
}

impl Content {
    /// The word that asks for the content, as `normal` does in `-o normal=a.png`.
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Layer(Layer::Height) => "height",
            Self::Layer(Layer::Cells) => "cells",
            Self::Layer(Layer::Dungeon) => "dungeon",
            Self::Layer(Layer::Level) => "level",
            Self::Sprites => "sprites",
            Self::Atlas => "atlas",
            Self::Normal => "normal",
            Self::Slope => "slope",
            Self::Splat => "splat",
            Self::Flow => "flow",
            Self::Colour => "colour",
            Self::Materials => "materials",
            Self::Lines => "lines",
            Self::Objects => "objects",
            Self::Sites => "sites",
            Self::Unreal => "unreal",
            Self::Unity => "unity",
            Self::Godot => "godot",
        }
    }

    /// The layer that the content is made from.
    pub(crate) fn layer(self) -> Layer {
        match self {
            Self::Layer(layer) => layer,
            Self::Sprites | Self::Atlas => Layer::Level,
            Self::Normal | Self::Slope | Self::Splat | Self::Flow | Self::Colour | Self::Materials => {
                Layer::Height
            }
            Self::Lines | Self::Objects | Self::Sites => Layer::Height,
            Self::Unreal | Self::Unity | Self::Godot => Layer::Height,
        }
    }
}
