//! What is known about an op before it has any values: its name, its help and its parameters.

use std::any::TypeId;
use std::sync::Arc;

use super::mask::Mask;
use super::{AnyOp, Effects, HEIGHT, OPS, Op};
use crate::base::{Result, refuse, unknown};
use crate::params::{Changes, FieldName, Param, Params, Stated, Values, params};

params! {
    /// Every step has these parameters, whatever its op.
    pub struct Common {
        /// false skips the step
        enabled: Stated<bool> = true, as "Enabled";
        /// re-rolls this step alone; if left out, it counts the earlier steps with its op and field, from 0 on the
        /// heights and from a number of its own on each named field
        variant: Stated<u32> = 0, in 0..=u32::MAX, as "Variation" in Number;
        /// what the viewer calls the step; it changes nothing else
        label: Option<Arc<str>>, as "Label";
    }
}

params! {
    /// A step on heights can work on a named field instead.
    pub struct TargetField {
        /// the field that it changes; a new name starts at 0 everywhere
        field: FieldName = FieldName(HEIGHT.into()), as "Works on";
    }
}

/// An op's entry in the list of all ops. It serialises with all its parameters.
#[derive(Debug)]
pub struct Declaration {
    /// The op's name in a recipe.
    pub name: &'static str,
    /// The heading under which a menu lists the op.
    pub group: &'static str,
    /// What the op does.
    pub help: &'static str,
    /// The op's own parameters.
    pub params: &'static [Param],
    pub(crate) takes_mask: bool,
    /// Whether a step can run the op on a named field in place of the heights.
    pub(crate) takes_field: bool,
    /// The values of [`Op::example`] that are not defaults.
    pub(crate) example: Changes,
    /// Makes the op's struct from a step's values.
    pub(crate) read: fn(&Values) -> Arc<dyn AnyOp>,
    /// The type of the op's struct.
    pub(crate) kind: TypeId,
}

impl serde::Serialize for Declaration {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { name, group, help, .. } = self;
        let parameters = Vec::from_iter(self.all_params());
        serde_json::json!({ "name": name, "group": group, "help": help, "parameters": parameters })
            .serialize(serializer)
    }
}

impl Declaration {
    /// The declaration of the op whose struct is `O`.
    pub(super) fn of<O: Op + Params>(name: &'static str, group: &'static str) -> Self {
        let usual = O::default();
        let Effects { takes_mask, writes, .. } = usual.effects();
        Self {
            name,
            group,
            help: O::HELP,
            params: O::table(),
            takes_mask,
            takes_field: takes_mask && writes.iter().any(|(name, _)| *name == HEIGHT),
            example: O::example().changes_from(&O::default()),
            read: |values| {
                let mut op = O::read(values);
                if &*TargetField::read(values).field != HEIGHT {
                    op.use_named_field_defaults();
                }
                Arc::new(op)
            },
            kind: TypeId::of::<O>(),
        }
    }

    /// The op of this name, in any letter case.
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = OPS.iter().find(|op| op.name.eq_ignore_ascii_case(name.trim()));
        let Some(declaration) = found else {
            let names = Vec::from_iter(OPS.iter().map(|op| op.name));
            refuse!(UnknownName: "{}", unknown("op", name, &names));
        };
        Ok(declaration)
    }

    /// The op's own parameters, and those that it shares with other ops.
    pub fn all_params(&self) -> impl Iterator<Item = &'static Param> + Clone + use<> {
        let field_params = if self.takes_field { TargetField::table() } else { &[] };
        let mask_params = if self.takes_mask { Mask::table() } else { &[] };
        self.params.iter().chain(field_params).chain(mask_params).chain(Common::table())
    }

    /// Whether the op's example names a file, which the user must choose.
    pub(crate) fn needs_file(&self) -> bool {
        self.example.iter().any(|(param, _)| param.kind.is_path())
    }
}
