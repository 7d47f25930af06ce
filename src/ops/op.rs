//! What an op is.

use std::any::{Any, TypeId};
use std::fmt::Debug;
use std::ops::RangeInclusive;
use std::pin::Pin;
use std::sync::Arc;

use crate::base::{Error, Result, Size, refuse, unknown};
use crate::compute::Backend;
use crate::import::heightmap::Georeference;
use crate::ops::mask::Mask;
use crate::ops::playback::Playback;
use crate::ops::{Context, Effects, HEIGHT, OPS, Setup, Shared, Source, State};
use crate::params::{Changes, FieldName, Param, Params, Stated, Values, params};

/// Parameters by name, and the reason.
pub type Ignored = Option<(&'static [&'static str], &'static str)>;

/// An op, whose value is its parameters. Most need only `effects` and `run`.
#[allow(async_fn_in_trait, reason = "no other crate can name it")]
pub trait Op: Any + Debug + Send + Sync {
    fn effects(&self) -> Effects<'_>;

    /// The fields that [`Op::effects`] reads, updates or replaces exist by now, but for cells that it writes.
    /// A mask is applied afterwards.
    async fn run(&self, cx: &mut Context<'_>) -> Result<()>
    where
        Self: Sized;

    /// Changes the defaults that suit only heights, for a step on a named field.
    fn suit_named_field(&mut self) {}

    /// Refuses values that are each in range but contradict one another.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Why a parameter cannot go with the others, if it cannot. The panel then hides it.
    fn excludes(&self, _: &Param) -> Option<String> {
        None
    }

    /// Parameters of which only one may be given. The panel takes away the others.
    fn alternatives(&self) -> &'static [&'static str] {
        &[]
    }

    /// The parameters that its other values leave with no effect, and why. Giving one draws a warning.
    fn ignores(&self) -> Ignored {
        None
    }

    /// Adds what the recipe's other steps must know of it.
    fn share(&self, _: &Source, _: &mut Shared) {}

    /// What a saved recipe must say, for it to find again what it has found.
    fn found(&self, _: &Source) -> Changes {
        Changes::new()
    }

    /// Reads its files and refuses what plainly cannot be done, before any step runs.
    fn prepare(&self, _: &Setup, _: Size) -> Result<()> {
        Ok(())
    }

    /// The same for what depends on the grid's size and cell size, or on the number of earlier steps with this op.
    fn check_in(&self, _: Size, _cell_size: f64, _earlier: usize) -> Result<()> {
        Ok(())
    }

    /// The grid that it asks for, in a recipe that gives no size.
    fn size(&self, _: &Source) -> Option<Result<Size>> {
        None
    }

    /// Where on the Earth the heights that it loads lie. A recipe that gives no cell size takes it from this.
    fn georeference(&self, _: &Source) -> Option<Georeference> {
        None
    }

    /// Whether what it loaded would still do, with this parameter changed.
    fn keeps_loaded(&self, _: &Param) -> bool {
        false
    }

    /// The numbers of the floors that it makes, if it makes a dungeon. It has been prepared.
    fn floors(&self, _: &Source) -> Option<RangeInclusive<u32>> {
        None
    }

    /// Its generations, if it is a run of an automaton.
    fn generations(&self) -> Option<Generations> {
        None
    }

    /// What makes a run of an automaton take just so many generations.
    fn for_generations(&self, _: u32) -> Changes {
        Changes::new()
    }

    /// Starts to show it being built, if its effects say that it can be.
    fn playback(&self, _: &Setup, _: &Backend) -> Result<Playback> {
        refuse!("this step has nothing to watch")
    }

    /// The values in force after `state`, where they are not the declared defaults.
    fn in_force(&self, _: &State) -> Changes {
        Changes::new()
    }

    /// What parameters that are left out come to on this grid, for the panel to start from.
    fn suggests(&self, _: &State) -> Changes {
        Changes::new()
    }

    /// How many times it updates each point, for the benchmark's rate.
    fn passes(&self) -> u32 {
        self.generations().map_or(1, |generations| generations.count)
    }

    /// What the panel adds, the benchmark times and the tests vary.
    fn example() -> Self
    where
        Self: Params,
    {
        Self::default()
    }
}

#[derive(Clone, Copy)]
pub struct Generations {
    pub count: u32,
    /// Whether it may stop sooner, so that it cannot be run in parts.
    pub settles: bool,
}

/// An op of any type.
pub trait AnyOp: Op {
    fn start<'a>(&'a self, cx: &'a mut Context) -> Pin<Box<dyn Future<Output = Result<()>> + 'a>>;
}

impl<O: Op> AnyOp for O {
    fn start<'a>(&'a self, cx: &'a mut Context) -> Pin<Box<dyn Future<Output = Result<()>> + 'a>> {
        Box::pin(self.run(cx))
    }
}

params! {
    /// These go with any op.
    pub struct Common {
        /// false skips the step
        enabled: Stated<bool> = true;
        /// re-rolls this step alone; if left out, it counts the earlier steps with its op and field, from 0 on the heights and from a number of its own on each named field
        variant: Stated<u32> = 0, in 0..=u32::MAX;
    }
}

params! {
    /// It can work on a named field.
    pub struct Target {
        /// the field that it changes; a new name starts at 0 everywhere
        field: FieldName = FieldName(HEIGHT.into());
    }
}

/// An op's entry in the list of all ops. It serialises with all its parameters.
#[derive(Debug)]
pub struct Declaration {
    /// Its name in a recipe.
    pub name: &'static str,
    /// Its heading in a menu.
    pub group: &'static str,
    /// What it does.
    pub help: &'static str,
    /// Its own parameters.
    pub params: &'static [Param],
    pub(crate) takes_mask: bool,
    pub(crate) takes_field: bool,
    pub(crate) example: Changes,
    pub(crate) read: fn(&Values) -> Arc<dyn AnyOp>,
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
                if &*Target::read(values).field != HEIGHT {
                    op.suit_named_field();
                }
                Arc::new(op)
            },
            kind: TypeId::of::<O>(),
        }
    }

    /// The op of this name, in any letter case.
    pub fn named(name: &str) -> Result<&'static Self> {
        let found = OPS.iter().find(|op| op.name.eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| Error::input(unknown("op", name, &Vec::from_iter(OPS.iter().map(|op| op.name)))))
    }

    /// Its own parameters, and those that it shares with other ops.
    pub fn all_params(&self) -> impl Iterator<Item = &'static Param> + Clone + use<> {
        let shared = [self.takes_field.then(Target::table), self.takes_mask.then(Mask::table)];
        self.params.iter().chain(shared.into_iter().flatten().flatten()).chain(Common::table())
    }

    /// Whether its example names a file, which the user must choose.
    pub(crate) fn needs_file(&self) -> bool {
        self.example.iter().any(|(param, _)| param.kind.is_path())
    }
}
