//! A world's variables, and where on its ground those that are places lie.

use glam::DVec2;

use super::World;
use crate::base::{Fixed, Result};
use crate::compute::probe::{Reading, probe};
use crate::formula::Quantity;
use crate::ops::HEIGHT;
use crate::terrain::site::Site;

impl World {
    /// The name and the value of each variable of the world's recipe, in the recipe's order.
    pub fn variables(&self) -> impl Iterator<Item = (&str, &Quantity)> {
        self.variables.iter().filter_map(|variable| Some((&*variable.name, self.scope.get(&variable.name)?)))
    }

    /// The sites, each at height 0, for a caller that stands them on a ground of its own.
    pub(crate) fn unplaced_sites(&self) -> Vec<Site> {
        let lengths = self.size().spans() * self.cell_size();
        let site = |(name, value): (&str, &Quantity)| {
            let at = DVec2::from(value.place()?) * lengths;
            Some(Site { name: name.into(), position: at.extend(0.0).into() })
        };
        self.variables().filter_map(site).collect()
    }

    /// The sites, standing on the heights.
    pub(crate) async fn sites_async(&mut self) -> Result<Vec<Site>> {
        let mut sites = self.unplaced_sites();
        let in_cells = Vec::from_iter(sites.iter().map(|site| site.at() / self.cell_size()));
        let ground = self.stored(HEIGHT).await?.clone();
        let heights = probe(&mut self.executor, &ground, &in_cells, Reading::Bilinear).await?;
        for (site, height) in sites.iter_mut().zip(heights) {
            site.position[2] = Fixed(height).to_f64();
        }
        Ok(sites)
    }
}
