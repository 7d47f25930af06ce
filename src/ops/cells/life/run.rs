//! Running many generations, on whichever engine is faster: Life's kernel on the whole grid, or a board of tiles.
//!
//! A run is made of *stretches*. A stretch on the whole grid ends at a census, which may move the cells into tiles.
//! A stretch in tiles ends early if too many of them wake, and moves the cells back. An automaton that Life's
//! kernel cannot run stays in tiles.

use super::activity::{Census, generations_to_census, max_awake};
use super::kernel::Advance;
use crate::automata::step::Stepper;
use crate::automata::{Automaton, Board, Edges, LifeLike};
use crate::base::{Cause, Error};
use crate::compute::measure::Differs;
use crate::ops::prelude::*;

/// The rule and edges as Life's kernel takes them, or `None` if it cannot run this automaton.
pub fn for_life_kernel(automaton: &Automaton) -> Option<(LifeLike, Edges)> {
    let rule = automaton.rule.life_like()?;
    match automaton.topology.edges()? {
        Edges::None => None,
        edges => Some((rule, edges)),
    }
}

/// Runs an automaton on the world's cells, and records that in their history.
pub async fn evolve(cx: &mut Context<'_>, automaton: Automaton, length: Generations) -> Result<()> {
    let Generations { count: total, settles } = length;
    Stepper::check(&automaton, cx.state.size())?;
    let for_kernel = for_life_kernel(&automaton);
    check_keeps_cells(cx.state, &automaton)?;
    cx.state.automata_mut().history_mut().latest = automaton;
    if for_kernel.is_none() || cx.state.automata().board().is_some() {
        move_to_tiles(cx).await?;
    }
    // A run that settles stays on the whole grid, where two generations are easily compared.
    if settles || cx.state.automata().board().is_none() {
        cx.state.cells_to_grid(cx.executor).await?;
    }
    let monitor = cx.executor.monitor.clone();
    let mut done = 0;
    while done < total {
        // A run that settles goes two generations at a time, so that cells which alternate count as settled.
        let count = if settles { (total - done).min(2) } else { total - done };
        let before = settles.then(|| cx.state.fields()[CELLS].clone());
        let mut taken = count;
        let stretch = async {
            let is_in_tiles = cx.state.automata().board().is_some();
            match for_kernel {
                Some((rule, edges)) if !is_in_tiles && settles => {
                    cx.iterate(CELLS, count, |generations| Advance { rule, edges, generations }).await
                }
                Some((rule, edges)) if !is_in_tiles => run_on_grid(cx, rule, edges, count, &mut taken).await,
                _ => run_in_tiles(cx, for_kernel.is_some(), count, &mut taken).await,
            }
        };
        let outcome = monitor.within(done..done + count, total, stretch).await;
        done += taken;
        let history = cx.state.automata_mut().history_mut();
        history.generation = history.generation.saturating_add(taken.into());
        if let Err(Error::Input(problem)) = &outcome {
            let message = format!("{problem}. It can run as far as generation {}", history.generation);
            return Err(Error::input(message).because(problem.cause()).about_parameter("steps"));
        }
        outcome?;
        if let Some(before) = before {
            if !cx.executor.reduce(&Differs, &[&cx.state.fields()[CELLS], &before]).await? {
                return Ok(());
            }
            cx.executor.recycle(before);
        }
    }
    if settles {
        let message = format!("the islands had not settled after {total} steps");
        cx.warn_untitled(Warning::new(WarningKind::Adjusted, message).about_parameter("steps"));
    }
    Ok(())
}

/// Refuses edges that would cut off part of a pattern that is on the unbounded plane only by default. If a step
/// asked for the plane, the cut is taken to be meant.
fn check_keeps_cells(state: &State, automaton: &Automaton) -> Result<()> {
    if let Some(board) = state.automata().board()
        && state.automata().history().is_plane_assumed
        && !automaton.topology.area(state.size()).contains(board.bounds())
    {
        let extent = board.bounds().extent();
        let message = format!(
            "the pattern is {}x{} cells and does not fit the {} grid where it lies, so this step's edges would cut \
             it: use a larger size, or edges=none",
            extent.x,
            extent.y,
            state.size()
        );
        return Err(Error::input(message).because(Cause::DoesNotFit).about_parameter("edges"));
    }
    Ok(())
}

/// Moves the cells into tiles, unless they are there, and gets the tiles ready for the latest automaton.
async fn move_to_tiles(cx: &mut Context<'_>) -> Result<()> {
    if cx.state.automata().board().is_none() {
        let cells = cx.state.read_tiles().await?;
        let states = cx.state.automata().history().latest.rule.states;
        cx.state.set_board(Board::new(cx.executor, &cells.with_states(states).0).await?);
    }
    cx.state.fields_mut().remove(CELLS);
    let size = cx.state.size();
    for change in cx.state.automata_mut().prepare_board(cx.executor, size).await? {
        cx.warn(Warning::new(WarningKind::Adjusted, change));
    }
    Ok(())
}

/// The number of awake tiles beyond which a board stops. There is a limit only if the cells `may_leave` for the whole grid.
pub fn awake_limit(may_leave: bool, size: Size, backend: &Backend) -> usize {
    if may_leave { max_awake(size, backend) } else { usize::MAX }
}

/// Runs one stretch of up to `wanted` generations in tiles, and sets `taken` to the number that ran, even on an error.
/// If `may_leave`, the cells move to the whole grid when that becomes faster, or when the board runs out of tiles.
async fn run_in_tiles(cx: &mut Context<'_>, may_leave: bool, wanted: u32, taken: &mut u32) -> Result<()> {
    let awake_limit = awake_limit(may_leave, cx.state.size(), &cx.executor.backend);
    // The board needs only to know whether the generation is odd or even.
    let start = cx.state.automata().history().generation % 2;
    let mut generation = start;
    let board = cx.state.automata_mut().board_mut().expect("the cells are in tiles");
    let outcome = board.run(cx.executor, &mut generation, wanted, awake_limit).await;
    *taken = (generation - start) as u32;
    match outcome {
        Ok(()) | Err(Error::Input(_)) if may_leave && *taken < wanted => {
            cx.state.cells_to_grid(cx.executor).await
        }
        other => other,
    }
}

/// Runs one stretch of up to `wanted` generations on the whole grid, and sets `taken` to their number. If a census
/// falls due, the stretch ends with it, and the cells may move into tiles.
async fn run_on_grid(
    cx: &mut Context<'_>,
    rule: LifeLike,
    edges: Edges,
    wanted: u32,
    taken: &mut u32,
) -> Result<()> {
    let advance = |generations| Advance { rule, edges, generations };
    let fused = cx.executor.fused::<Advance>();
    let history = cx.state.automata_mut().history_mut();
    let until_census = generations_to_census(history);
    let count = wanted.min(until_census.next_multiple_of(fused));
    *taken = count;
    history.generations_on_grid += u64::from(count);
    if count < until_census {
        return cx.iterate(CELLS, count, advance).await;
    }

    // The kernel's last run is made apart, so that the census can compare the cells before and after it.
    let last = (count - 1) % fused + 1;
    let monitor = cx.executor.monitor.clone();
    monitor.within(0..count, wanted, cx.iterate(CELLS, count - last, advance)).await?;
    let before = cx.state.fields()[CELLS].clone();
    let mut after = cx.make(&advance(last), &[&before]).await?;
    cx.state.fields_mut().insert(CELLS, after.clone());
    // Over an odd number of generations every blinker would count as changing, so the census then looks twice as far.
    let period = last * (1 + last % 2);
    if period > last {
        after = cx.make(&advance(last), &[&after]).await?;
    }
    let activity = cx.executor.reduce(&Census, &[&after, &before]).await?;
    cx.executor.recycle(before);
    let history = cx.state.automata_mut().history_mut();
    history.census_generation = history.generations_on_grid;

    // If the whole grid repeats, any number of whole periods can be skipped.
    if activity.changing == 0 {
        *taken += (wanted - count) / period * period;
    }
    if activity.is_worth_tiles(cx.state.size(), &cx.executor.backend) {
        move_to_tiles(cx).await?;
    }
    Ok(())
}
