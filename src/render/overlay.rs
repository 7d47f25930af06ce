//! A field that the viewer lays over the ground, such as a mask or the rainfall.

use crate::compute::Field;

/// The colours of false colour in sRGB, from a field's lowest value to its highest. They grow lighter all the way.
pub const FALSE_COLOURS: [[u8; 3]; 4] = [[58, 24, 110], [36, 118, 170], [72, 196, 126], [250, 232, 72]];

/// A field, and how it is shown on the ground.
#[derive(Clone, Copy)]
pub enum Overlay<F> {
    /// The ground is tinted as strongly as the field's value, from 0 to 1.
    Tint(F),
    /// The ground takes [`FALSE_COLOURS`], which span the field's own range.
    FalseColour(F),
}

impl<F> Overlay<F> {
    pub fn field(&self) -> &F {
        let (Self::Tint(field) | Self::FalseColour(field)) = self;
        field
    }

    /// Another field, shown in the same way as this one.
    pub fn with_field<G>(&self, field: G) -> Overlay<G> {
        match self {
            Self::Tint(_) => Overlay::Tint(field),
            Self::FalseColour(_) => Overlay::FalseColour(field),
        }
    }
}

impl<'a> Overlay<&'a Field> {
    /// The field, if its range must be measured before it can be shown.
    pub fn measured(self) -> Option<&'a Field> {
        match self {
            Self::Tint(_) => None,
            Self::FalseColour(field) => Some(field),
        }
    }
}
