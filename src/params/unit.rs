//! The units in which the viewer shows parameters that are numbers.

/// What a number measures. Lengths are shown as metres, which is what the exports for game engines take them to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    /// A count, a factor or a position on a scale, which has no unit.
    Number,
    /// A fraction or a chance. It is shown as a percentage.
    Fraction,
    /// A length, or a height of the ground whatever field the step works on.
    Length,
    SquareLength,
    /// A value of the field that the step changes, which is a height unless the step names another field.
    Height,
    /// A value of the field that the parameter with this key names.
    ValueOf(&'static str),
    Degrees,
    Cells,
    /// The tiles of a dungeon or a cave.
    Tiles,
    /// The pixels of a file.
    Pixels,
    /// The unit of length in an asteroid level.
    LevelUnits,
}

impl Unit {
    /// What is written after a number in this unit. A field's values have nothing, since their unit is not known here.
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Number | Self::ValueOf(_) => "",
            Self::Fraction => "%",
            Self::Length | Self::Height => "m",
            Self::SquareLength => "m²",
            Self::Degrees => "°",
            Self::Cells => "cells",
            Self::Tiles => "tiles",
            Self::Pixels => "pixels",
            Self::LevelUnits => "units",
        }
    }
}
