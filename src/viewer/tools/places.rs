//! The places in a recipe that can be dragged, and how each is written there.
//!
//! An *anchor* is one place. It is *free* if it is written as two numbers, and *linked* if it is written as a site's
//! name. Any other formula makes it *follow* the variables that the formula reads. A *path* is the anchors of one value:
//! a step's parameter, a stroke's points, a part's knob or a variable.

use glam::DVec2;

use crate::base::Result;
use crate::formula::Quantity;
use crate::params::{Address, Expression};
use crate::recipe::Recipe;

/// The most places that dragging gives to a variable or a knob, which is as many as an area takes.
const MAX_VARIABLE_PLACES: usize = 1000;

/// A place, and the formula that gives it, if any does.
#[derive(Clone, PartialEq)]
pub struct Anchor {
    pub place: DVec2,
    pub formula: Option<Expression>,
}

impl Anchor {
    pub fn free(place: DVec2) -> Self {
        Self { place, formula: None }
    }

    /// An anchor that is written as `expression`, which comes to `place`.
    fn written_as(place: DVec2, expression: Option<&Expression>) -> Self {
        Self {
            place,
            formula: expression.filter(|written| !matches!(written, Expression::Plain(_))).cloned(),
        }
    }

    /// An anchor that is linked to the site of this name, which is at `place`.
    pub fn on_site(name: &str, place: DVec2) -> Self {
        Self { place, formula: Some(Expression::Formula(name.parse().expect("a name is a formula"))) }
    }

    /// The name of the site that the anchor is linked to.
    pub fn site(&self) -> Option<&str> {
        self.formula.as_ref()?.lone_name()
    }

    /// The site that dragging the anchor moves: the one that it is linked to, unless that follows others.
    pub fn movable_site(&self, recipe: &Recipe) -> Option<&str> {
        self.site().filter(|name| {
            recipe.variable(name).is_some_and(|site| matches!(site.expression, Expression::Plain(_)))
        })
    }

    /// Whether the anchor's formula reads this name.
    pub fn reads(&self, name: &str) -> bool {
        self.formula.as_ref().is_some_and(|formula| formula.reads(name))
    }

    /// Whether the anchor is given by a formula that is more than a site's name.
    fn follows(&self) -> bool {
        self.formula.is_some() && self.site().is_none()
    }

    pub fn expression(&self) -> Expression {
        self.formula.clone().unwrap_or(Expression::Plain(Quantity::Place(self.place.into())))
    }

    /// The anchor that is as far east as `self`, and as far south as `other`. It follows any site that they are linked to.
    fn crossed_with(&self, other: &Self) -> Self {
        let place = DVec2::new(self.place.x, other.place.y);
        let part = |anchor: &Self, axis: &str, value: f64| match anchor.site() {
            Some(site) => {
                Expression::Formula(format!("{site}.{axis}").parse().expect("a place has an x and a y"))
            }
            None => Expression::Plain(value.into()),
        };
        let has_site = self.site().or(other.site()).is_some();
        let formula =
            has_site.then(|| Expression::List(vec![part(self, "x", place.x), part(other, "y", place.y)]));
        Self { place, formula }
    }
}

/// The corners of the rectangle that has these two opposite corners, in order round it from the first.
pub fn rectangle(corner: &Anchor, opposite: &Anchor) -> [Anchor; 4] {
    [corner.clone(), opposite.crossed_with(corner), opposite.clone(), corner.crossed_with(opposite)]
}

/// A list of places, as a recipe writes it.
pub fn list_of(anchors: &[Anchor]) -> Expression {
    Expression::List(anchors.iter().map(Anchor::expression).collect())
}

/// The names that an expression reads, each once, as a phrase such as `town and port`.
pub fn names_in(expression: &Expression) -> String {
    let mut names = Vec::new();
    for (name, _) in expression.names() {
        if !names.contains(&name) {
            names.push(name);
        }
    }
    match names.split_last() {
        None => "a formula".into(),
        Some((only, [])) => (*only).into(),
        Some((last, others)) => format!("{} and {last}", others.join(", ")),
    }
}

/// Where in a recipe a path is written.
#[derive(Clone, PartialEq)]
pub enum Holder {
    /// The variable of this name.
    Variable(String),
    /// A value of the step with this index.
    Step(usize, Address),
}

/// The places of one value.
#[derive(Clone)]
pub struct Path {
    pub holder: Holder,
    pub anchors: Vec<Anchor>,
    /// The most places that the value may have if it is a list, or `None` if it is one place.
    pub max_places: Option<usize>,
}

impl Path {
    /// The path of a value that comes to `places`, and is written as `expression` if it has any formula in it.
    ///
    /// A list that is just a variable's name is that variable's path, so that dragging it changes the variable. The
    /// result is `None` for a list that any other formula gives whole, since its places cannot be written one by one.
    fn written_as(
        recipe: &Recipe,
        holder: Holder,
        places: &[DVec2],
        max_places: Option<usize>,
        expression: Option<&Expression>,
    ) -> Option<Self> {
        let anchors = match (max_places, expression) {
            (None, _) => vec![Anchor::written_as(places[0], expression)],
            (_, None | Some(Expression::Plain(_))) => places.iter().copied().map(Anchor::free).collect(),
            (_, Some(Expression::List(entries))) => places
                .iter()
                .zip(entries)
                .map(|(place, entry)| Anchor::written_as(*place, Some(entry)))
                .collect(),
            (_, Some(whole)) => return Self::of_variable(recipe, whole.lone_name()?),
        };
        Some(Self { holder, anchors, max_places })
    }

    /// The path of a variable or of a part's knob, if its `value` is a place or a list of them.
    pub fn of_quantity(
        recipe: &Recipe,
        holder: Holder,
        value: &Quantity,
        expression: Option<&Expression>,
    ) -> Option<Self> {
        match value {
            Quantity::Place(place) => Self::written_as(recipe, holder, &[(*place).into()], None, expression),
            Quantity::Places(places) => {
                let places = Vec::from_iter(places.iter().copied().map(DVec2::from));
                Self::written_as(recipe, holder, &places, Some(MAX_VARIABLE_PLACES), expression)
            }
            _ => None,
        }
    }

    /// The path of the variable of this name, if it is a place or a list of them.
    pub fn of_variable(recipe: &Recipe, name: &str) -> Option<Self> {
        let expression = &recipe.variable(name)?.expression;
        Self::of_quantity(recipe, Holder::Variable(name.into()), recipe.value_of(name)?, Some(expression))
    }

    /// The path of the value at an address in the step at `index`, which comes to `places`.
    pub fn of_parameter(
        recipe: &Recipe,
        index: usize,
        address: Address,
        places: &[DVec2],
        max_places: Option<usize>,
    ) -> Option<Self> {
        let step = &recipe.steps()[index];
        let whole = step.expression_at(&address);
        let mut path =
            Self::written_as(recipe, Holder::Step(index, address.clone()), places, max_places, whole)?;
        // A step records the formula of each entry of a list separately.
        if whole.is_none() && !step.derived.is_empty() {
            for (entry, anchor) in path.anchors.iter_mut().enumerate() {
                anchor.formula = step.expression_at(&address.clone().entry(entry)).cloned();
            }
        }
        Some(path)
    }

    pub fn places(&self) -> impl Iterator<Item = DVec2> {
        self.anchors.iter().map(|anchor| anchor.place)
    }

    /// Whether the places are the corners of a rectangle whose sides run north and east.
    pub fn is_rectangle(&self) -> bool {
        let [a, b, c, d] = &self.anchors[..] else { return false };
        let crossed = [a.place.with_x(c.place.x), c.place.with_x(a.place.x)];
        [b.place, d.place] == crossed || [d.place, b.place] == crossed
    }

    /// Makes four places a rectangle again, from the one at `corner` and the one opposite. It does nothing, and returns
    /// `false`, if either of those follows a formula.
    pub fn square_up(&mut self, corner: usize) -> bool {
        let [own, opposite] = [corner, (corner + 2) % 4].map(|index| &self.anchors[index]);
        if own.follows() || opposite.follows() {
            return false;
        }
        self.anchors = rectangle(own, opposite).into();
        self.anchors.rotate_right(corner);
        true
    }

    /// Writes the path into a recipe, which is then to be bound.
    pub fn write(&self, recipe: &mut Recipe) -> Result<()> {
        let expression =
            if self.max_places.is_some() { list_of(&self.anchors) } else { self.anchors[0].expression() };
        match &self.holder {
            Holder::Variable(name) => recipe.write_variables_unbound([(&**name, expression.to_toml())]),
            Holder::Step(index, address) => {
                recipe.steps[*index] = recipe.steps[*index].with_expression(address, &expression)?;
                Ok(())
            }
        }
    }
}

/// Moves a site in a recipe, which is then to be bound.
pub fn move_site(recipe: &mut Recipe, name: &str, place: DVec2) -> Result<()> {
    recipe.write_variables_unbound([(name, Anchor::free(place).expression().to_toml())])
}
