//! Running rounds on the CPU, with the index choosing the tiles of each.

use super::TileIndex;
use crate::automata::board::pool::pool_size;
use crate::automata::step::{Round, Stepper};
use crate::base::Result;
use crate::compute::{Executor, Field};

/// The number of rounds that are run from one list, once a grid is awake nearly all over and choosing is not worth its time.
const BUSY_ROUNDS: u32 = 32;

impl TileIndex {
    /// As [`Board::run`](crate::automata::Board::run).
    pub async fn run(
        &mut self,
        executor: &mut Executor,
        stepper: &Stepper,
        pools: &mut [Field; 2],
        generation: &mut u64,
        total: u32,
        max_awake: usize,
    ) -> Result<()> {
        let mut round = Round::default();
        let mut done = 0;
        while done < total {
            executor.monitor.report(done, total)?;
            executor.monitor.yield_now().await?;
            round.generations = stepper.depth().min(total - done);
            round.generation = *generation;
            let is_settling = self.history.is_settling(round.generations);
            let awake = self.wake(round.generations * stepper.automaton.rule.range(), is_settling)?;
            let rounds_left = (total - done) / round.generations;
            // The number of rounds to run before their reports are read.
            let times = if is_settling {
                1
            } else if awake == 0 {
                // Every tile repeats itself, so all that is left is to say which pool is the latest.
                rounds_left
            } else if awake > max_awake {
                return Ok(());
            } else if rounds_left >= 4 && self.is_busy(awake) {
                // Run at least two rounds unread, and leave two over, whose reports measure both pools again.
                BUSY_ROUNDS.min(rounds_left - 2)
            } else {
                1
            };
            let takes_all_tiles = times > 1 && awake > 0;
            self.list(&mut round, takes_all_tiles)?;
            if pool_size(self.layout, self.slots_used()).height > pools[0].size.height {
                // The pools grow by half as much again, so that they are seldom copied.
                let rows = pool_size(self.layout, (self.slots_used() * 3 / 2).min(self.max_tiles)).height;
                *pools = [
                    executor.copy_with_height(&pools[0], rows)?,
                    executor.copy_with_height(&pools[1], rows)?,
                ];
            }
            let reports = if round.items.is_empty() {
                Vec::new()
            } else {
                round.run(executor, stepper, pools.each_mut(), times)?
            };
            pools.rotate_left(times as usize % 2);
            self.end_round(&round, &reports, times);
            done += times * round.generations;
            *generation += u64::from(times * round.generations);
        }
        Ok(())
    }
}
