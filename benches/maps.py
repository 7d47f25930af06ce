"""The figures for dungeons and asteroid levels."""

from collections.abc import Iterator

from figures import Reading, cost_ratio, milliseconds
from programs import Context


def maps(context: Context) -> Iterator[Reading]:
    """The time to lay out a dungeon or a level, and how it grows with their contents."""
    results = context.terrakiln.bench("dungeon", "dungeon-furnished", "level", "level-10x", "scale-dungeon")

    dungeon = results.timing("dungeon", "cpu")
    yield milliseconds("CPU: a dungeon", dungeon, at_most=0.25)
    furnished = results.timing("dungeon-furnished", "cpu")
    yield cost_ratio("CPU: time for a dungeon with three prefabs and fifty things ÷ without", furnished, dungeon, at_most=3)
    large = results.timing("scale-dungeon-10x", "cpu")
    small = results.timing("scale-dungeon-1x", "cpu")
    yield cost_ratio("CPU: time for a dungeon of ten times the area ÷ for the smaller one", large, small, at_most=12)

    level = results.timing("level", "cpu")
    yield milliseconds("CPU: the level `scrap-job`", level, at_most=25)
    yield milliseconds("WGSL: the level `scrap-job`", results.timing("level", "gpu"))
    crowded = results.timing("level-10x", "cpu")
    yield cost_ratio("CPU: time for a level with ten times the contents ÷ for `scrap-job`", crowded, level, at_most=15)
    campaign = context.terrakiln.bench("campaign-1", "campaign-10000")
    first = campaign.timing("campaign-1", "cpu")
    late = campaign.timing("campaign-10000", "cpu")
    yield cost_ratio("CPU: time for level 10,000 of `campaign` ÷ for level 1", late, first, at_most=1)
    with_gif = context.terrakiln.time_run("scrap-job", "--backend=cpu", "-o", context.folder / "a.gif")
    yield milliseconds("CPU: a whole run that writes `scrap-job` as a GIF", with_gif)
