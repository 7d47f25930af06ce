//! The steps on heights, and the masks that limit them.

use std::sync::Arc;

use super::World;
use crate::heightmap::Heightmap;
use crate::kernels::FaultLine;
use crate::pass::Pass;
use crate::random::Key;
use crate::recipe::Op;
use crate::terrain::{self, Field, Workshop};
use crate::{Result, Step};

impl World {
    /// Lends the heights to passes. What is left in their place becomes the layer.
    pub(crate) fn with_heights<T>(
        &mut self,
        work: impl FnOnce(&Workshop, &mut Field) -> Result<T>,
    ) -> Result<T> {
        let shop = Workshop {
            backend: self.backend.clone(),
            monitor: self.monitor.clone(),
            status: self.grids.status(),
            saturated: false.into(),
        };
        let mut heights = self.grids.take_heights()?;
        let outcome = work(&shop, &mut heights);
        self.grids.put_heights(heights, shop.saturated.get());
        outcome
    }

    pub(super) fn shape_heights(&mut self, step: &Step, key: Key) -> Result<()> {
        let (values, cell_size) = (&step.values, self.cell_size);
        if ["", "none"].contains(&values.choice("mask")) {
            return self.shape_everywhere(step, key);
        }
        let cells = (values.choice("mask") == "cells").then(|| self.grids.copy_of_cells()).transpose()?;
        let (before, weights) = self.with_heights(|shop, heights| {
            Ok((
                shop.resample(heights, heights.size())?,
                terrain::weights(shop, values, cells.as_ref().unwrap_or(heights), cell_size)?,
            ))
        })?;
        self.shape_everywhere(step, key)?;
        self.with_heights(|shop, heights| shop.run(Pass::Blend, [Some(&before), Some(&weights)], heights))
    }

    fn shape_everywhere(&mut self, step: &Step, key: Key) -> Result<()> {
        let (values, size, cell_size, kernels) =
            (&step.values, self.size, self.cell_size, self.grids.kernels());
        match step.declaration.op {
            Op::Random => kernels.random(key, values.fixed("min"), values.fixed("max")),
            Op::Fault => kernels.fault(&FaultLine::draw(
                key,
                size,
                values.whole("count"),
                values.fixed("initial"),
                values.fixed("final"),
            )),
            Op::Smooth => kernels.smooth(values.whole("passes")),
            Op::Noise => self.with_heights(|shop, heights| {
                shop.run(terrain::noise(values, key, size), [None; 2], heights)
            }),
            Op::Thermal => self.with_heights(|shop, heights| {
                let before = std::mem::replace(heights, Field::Cpu(size, Vec::new()));
                shop.repeat(terrain::thermal(values, cell_size), before, 1, values.whole("passes"))
                    .map(|after| *heights = after)
            }),
            Op::Erode => {
                self.flow = None;
                let flow = self.with_heights(|shop, heights| {
                    let [eroded, flow] = terrain::erode(shop, heights, values, key, cell_size)?;
                    *heights = eroded;
                    Ok(flow)
                })?;
                self.flow = Some(flow.into());
                Ok(())
            }
            Op::Import => {
                let map = Heightmap::of(step)?;
                self.warnings.extend_from_slice(&map.warnings);
                self.with_heights(|shop, heights| {
                    shop.run(
                        Pass::Resample,
                        [Some(&shop.upload(map.heights.size, &map.heights.raw)?), None],
                        heights,
                    )
                })
            }
            _ => {
                let pass = terrain::shaping(step, || Ok(kernels.measure()?.range))?;
                self.with_heights(|shop, heights| shop.run(pass, [None; 2], heights))
            }
        }
    }

    /// The points that drain through each: as erosion left them, or else as water would run over the heights.
    pub(crate) fn flow(&mut self) -> Result<Arc<Field>> {
        if let Some(flow) = &self.flow {
            return Ok(flow.clone());
        }
        let (step, cell_size): (Step, _) = ("erode strength=0".parse()?, self.cell_size);
        let [_, flow] = self.with_heights(|shop, heights| {
            terrain::erode(shop, heights, &step.values, Key::of(&step, 0), cell_size)
        })?;
        Ok(flow.into())
    }
}
