//! A grid of words on either backend, and running passes over it.

use std::borrow::Cow;

use crate::cpu::field::{self, Input};
use crate::gpu::{self, Batch, Plane};
use crate::grid::zeroed;
use crate::pass::Pass;
use crate::{Backend, Gpu, Monitor, Result, Size};

pub(crate) enum Field {
    Cpu(Size, Vec<i32>),
    Gpu(Plane),
}

/// Where passes run, and where they report.
pub(crate) struct Workshop {
    pub backend: Backend,
    pub monitor: Monitor,
    /// On a GPU, the status that kernels write to.
    pub status: Option<wgpu::Buffer>,
    /// On the CPU, whether a height has saturated.
    pub saturated: std::cell::Cell<bool>,
}

impl Field {
    pub fn size(&self) -> Size {
        match self {
            Self::Cpu(size, _) => *size,
            Self::Gpu(plane) => plane.size,
        }
    }

    fn input(&self) -> Input<'_> {
        if let Self::Cpu(size, words) = self { Input { size: *size, words } } else { Input::default() }
    }

    fn plane(&self) -> Option<&Plane> {
        if let Self::Gpu(plane) = self { Some(plane) } else { None }
    }
}

impl Workshop {
    fn gpu(&self) -> Option<(&Gpu, &wgpu::Buffer)> {
        if let Backend::Gpu(gpu) = &self.backend {
            self.status.as_ref().map(|status| (gpu, status))
        } else {
            None
        }
    }

    /// Zeros, `words` to a point.
    pub fn field(&self, size: Size, words: u32) -> Result<Field> {
        Ok(match self.gpu() {
            Some((gpu, _)) => Field::Gpu(Plane::new(gpu, size, (size.width * words).next_multiple_of(4))?),
            None => Field::Cpu(size, zeroed(size.area() * words as usize)?),
        })
    }

    pub fn upload(&self, size: Size, words: &[i32]) -> Result<Field> {
        let mut field = self.field(size, 1)?;
        match (&mut field, self.gpu()) {
            (Field::Gpu(plane), Some((gpu, _))) => plane.write(gpu, bytemuck::cast_slice(words))?,
            (Field::Cpu(_, own), _) => own.copy_from_slice(words),
            _ => unreachable!("it was made here"),
        }
        Ok(field)
    }

    /// The words of a field that has one to a point.
    pub fn read<'a>(&self, field: &'a Field) -> Result<Cow<'a, [i32]>> {
        let Some((plane, (gpu, _))) = field.plane().zip(self.gpu()) else {
            return Ok(field.input().words.into());
        };
        let mut words = zeroed::<i32>(plane.size.area())?;
        plane.read(gpu, bytemuck::cast_slice_mut(&mut words)).map(|()| words.into())
    }

    pub fn run(&self, pass: Pass, inputs: [Option<&Field>; 2], result: &mut Field) -> Result<()> {
        self.monitor.check()?;
        match (result, self.gpu()) {
            (Field::Gpu(result), Some((gpu, status))) => {
                let dispatches =
                    gpu::field::plan(gpu, &pass, inputs.map(|input| input?.plane()), result, status)?;
                Batch::with(gpu, &self.monitor, |batch| batch.run(&dispatches))
            }
            (Field::Cpu(size, result), _) => {
                let saturated = field::run(
                    &pass,
                    inputs.map(|input| input.map(Field::input).unwrap_or_default()),
                    *size,
                    result,
                );
                self.saturated.set(self.saturated.get() || saturated);
                Ok(())
            }
            _ => unreachable!("fields stay where they were made"),
        }
    }

    /// A new field, from a pass.
    pub fn make(&self, pass: Pass, inputs: [Option<&Field>; 2], size: Size, words: u32) -> Result<Field> {
        let mut result = self.field(size, words)?;
        self.run(pass, inputs, &mut result).map(|()| result)
    }

    /// Runs a pass on its own result, `count` times.
    pub fn repeat(&self, pass: Pass, mut front: Field, words: u32, count: u32) -> Result<Field> {
        if count == 0 {
            return Ok(front);
        }
        let mut back = self.field(front.size(), words)?;
        if let (Field::Gpu(a), Field::Gpu(b), Some((gpu, status))) = (&front, &back, self.gpu()) {
            let rounds = [
                gpu::field::plan(gpu, &pass, [Some(a), None], b, status)?,
                gpu::field::plan(gpu, &pass, [Some(b), None], a, status)?,
            ];
            Batch::with(gpu, &self.monitor, |batch| {
                (0..count).try_for_each(|done| {
                    self.monitor.report(done, count).and_then(|()| batch.run(&rounds[done as usize % 2]))
                })
            })?;
            return Ok(if count % 2 == 1 { back } else { front });
        }
        for done in 0..count {
            self.monitor.report(done, count)?;
            self.run(pass, [Some(&front), None], &mut back)?;
            std::mem::swap(&mut front, &mut back);
        }
        Ok(front)
    }

    /// Lets a GPU finish, so that fields which were dropped give their memory back.
    pub fn settle(&self) -> Result<()> {
        self.gpu().map_or(Ok(()), |(gpu, _)| gpu.wait())
    }

    pub fn resample(&self, field: &Field, size: Size) -> Result<Field> {
        self.make(Pass::Resample, [Some(field), None], size, 1)
    }
}
