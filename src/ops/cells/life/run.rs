//! A run of generations: on the whole grid while Life's kernel is the faster, and otherwise in tiles.

use super::activity::{self, most_awake};
use super::kernel::Advance;
use crate::automata::step::Stepper;
use crate::automata::{Automaton, Board, Edges, LifeLike};
use crate::base::Error;
use crate::compute::measure::Differs;
use crate::ops::prelude::*;

/// What Life's kernel needs, if it can run this.
pub fn on_grid(automaton: &Automaton) -> Option<(LifeLike, Edges)> {
    automaton.rule.life_like().zip(automaton.topology.edges().filter(|edges| *edges != Edges::None))
}

/// Runs an automaton on the cells.
pub async fn evolve(cx: &mut Context<'_>, automaton: Automaton, length: Generations) -> Result<()> {
    let Generations { count: total, settles } = length;
    Stepper::check(&automaton, cx.state.size())?;
    let plain = on_grid(&automaton);
    check_keeps_cells(cx.state, &automaton)?;
    cx.state.automata_mut().history_mut().latest = automaton;
    if plain.is_none() || cx.state.automata().board().is_some() {
        to_tiles(cx).await?;
    }
    if settles || cx.state.automata().board().is_none() {
        cx.state.cells_to_grid(cx.executor).await?;
    }
    let monitor = cx.executor.monitor.clone();
    let mut done = 0;
    while done < total {
        let count = if settles { 2 } else { total }.min(total - done);
        let before = settles.then(|| cx.state.fields()[CELLS].clone());
        let mut taken = count;
        let advance = async {
            match plain.filter(|_| cx.state.automata().board().is_none()) {
                Some((rule, edges)) if settles => {
                    cx.iterate(CELLS, count, |count| Advance(rule, edges, count)).await
                }
                Some((rule, edges)) => in_field(cx, rule, edges, &mut taken).await,
                None => in_tiles(cx, plain.is_some(), &mut taken).await,
            }
        };
        let outcome = monitor.within(done..done + count, total, advance).await;
        done += taken;
        let history = cx.state.automata_mut().history_mut();
        history.generation = history.generation.saturating_add(taken.into());
        if let Err(Error::Input(problem)) = &outcome {
            refuse!("{problem}. It can run as far as generation {}", history.generation);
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
        let unsettled = Warning::new(
            WarningKind::Adjusted,
            format_args!("the islands had not settled after {total} steps"),
        );
        cx.warn_untitled(unsettled.about_parameter("steps"));
    }
    Ok(())
}

/// Refuses edges that would cut off part of a pattern, unless an earlier step chose the plane in so many words.
fn check_keeps_cells(state: &State, automaton: &Automaton) -> Result<()> {
    if let Some(board) = state.automata().board()
        && state.automata().history().is_plane_assumed
        && !automaton.topology.area(state.size()).contains(board.bounds())
    {
        let extent = board.bounds().extent();
        refuse!(
            "the pattern is {}x{} cells and does not fit the {} grid where it lies, so this step's edges would cut \
             it: use a larger size, or edges=none",
            extent.x,
            extent.y,
            state.size()
        );
    }
    Ok(())
}

/// Puts the cells in tiles that are ready for the latest automaton.
async fn to_tiles(cx: &mut Context<'_>) -> Result<()> {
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

/// Takes at most `count` generations, and leaves their number there.
async fn in_tiles(cx: &mut Context<'_>, may_leave: bool, count: &mut u32) -> Result<()> {
    let most = if may_leave { most_awake(cx.state.size(), &cx.executor.backend) } else { usize::MAX };
    let start = cx.state.automata().history().generation % 2;
    let mut generation = start;
    let board = cx.state.automata_mut().board_mut().expect("the cells are in tiles");
    let outcome = board.run(cx.executor, &mut generation, *count, most).await;
    let wanted = std::mem::replace(count, (generation - start) as u32);
    match outcome {
        // The whole grid has no limit on its tiles.
        Ok(()) | Err(Error::Input(_)) if may_leave && *count < wanted => {
            cx.state.cells_to_grid(cx.executor).await
        }
        other => other,
    }
}

/// The same on the whole grid, which now and then is looked over for quiet regions.
async fn in_field(cx: &mut Context<'_>, rule: LifeLike, edges: Edges, count: &mut u32) -> Result<()> {
    let advance = |count| Advance(rule, edges, count);
    let fused = cx.executor.fused::<Advance>();
    let wanted = *count;
    let history = cx.state.automata_mut().history_mut();
    let due = activity::generations_to_census([history.generations_on_grid, history.latest_census]);
    *count = wanted.min(due.next_multiple_of(fused));
    history.generations_on_grid += u64::from(*count);
    if *count < due {
        return cx.iterate(CELLS, *count, advance).await;
    }
    let last = (*count - 1) % fused + 1;
    let monitor = cx.executor.monitor.clone();
    monitor.within(0..*count, wanted, cx.iterate(CELLS, *count - last, advance)).await?;
    let before = cx.state.fields()[CELLS].clone();
    let mut after = cx.make(&advance(last), &[&before]).await?;
    cx.state.fields_mut().insert(CELLS, after.clone());
    // Over an odd number of generations, every blinker would seem to be at work.
    let period = last * (1 + last % 2);
    if period > last {
        after = cx.make(&advance(last), &[&after]).await?;
    }
    let [changed, occupied] = cx.executor.reduce(&activity::Census, &[&after, &before]).await?;
    cx.executor.recycle(before);
    let history = cx.state.automata_mut().history_mut();
    history.latest_census = history.generations_on_grid;
    if changed == 0 {
        *count += (wanted - *count) / period * period;
    }
    if activity::is_worth_tiles(changed, occupied, cx.state.size(), &cx.executor.backend) {
        to_tiles(cx).await?;
    }
    Ok(())
}
