"""The phrases in the running, and the measures of each that both networks see."""

from dataclasses import dataclass

import numpy as np

from medkey.arrays import Floats, Indices, Integers, Mask, totals
from medkey.ranking.article.corpus import COUNTS, MESH
from medkey.ranking.article.survey import BODY, LONGEST_PHRASE, SIDES, ZONES, Survey
from medkey.ranking.candidates import Candidates
from medkey.text.pieces import MODIFYING, PLURAL, Kind

STRIDE = LONGEST_PHRASE + 2
"""A run's cell in the grid is (its first token + 1) · STRIDE + its length."""

# The measures, in order. Each is a count or a distance in tokens, and is given as a logarithm.
_TALLIES = (*ZONES, *(f"{a}, {b}" for a in SIDES for b in SIDES), "small letter", "capital")
_SHAPES = (
    "word",
    "token",
    "capitalised",
    "symbol",
    "label",
    "stop word",
    "inner plural",
    "inner modifier",
)
_ENDINGS = ("ends in a plural", "ends in a modifier")
_FROM_FIRST = ("start", "title end", "lead end")
_FROM_LAST = ("start", "lead end", "end")
_LENGTHS = ("title", "lead", "body")
_ALIAS = ("short form's count", "long form's count", "long form's length")
MEASURES = (
    *COUNTS,
    "MeSH",
    "count",
    *_TALLIES,
    *_SHAPES,
    *_ENDINGS,
    *(f"first to {mark}" for mark in _FROM_FIRST),
    *(f"last to {mark}" for mark in _FROM_LAST),
    *(f"{zone} length" for zone in _LENGTHS),
    "characters",
    *_ALIAS,
)
CORE = MEASURES.index("title") + 1
"""The judge sees this many of the first measures of a phrase's relatives too."""

_FACTS = slice(MESH + 1)
_COUNT, _CHARACTERS = map(MEASURES.index, ("count", "characters"))
_TALLY = slice(_COUNT + 1, _COUNT + 1 + len(_TALLIES))
_SHAPE = slice(_TALLY.stop, _TALLY.stop + len(_SHAPES))
_ENDING = slice(_SHAPE.stop, _SHAPE.stop + len(_ENDINGS))
_DISTANCES = slice(_ENDING.stop, _CHARACTERS)
_ONE, _SMOOTHING = np.float32(1), np.float32(0.3)
_CROWDED = 1500  # with more rows than this, a text's body must repeat a phrase for it to count
_MARKS = np.array([0, 1, BODY, 0, BODY, -1, 1, BODY, -1, 0, 1, BODY])
_SHAPE_OF_KIND = {
    Kind.CAPITALISED: "capitalised",
    Kind.SYMBOL: "symbol",
    Kind.FUNCTION: "stop word",
    **dict.fromkeys((Kind.NUMBER, Kind.INITIAL, Kind.LETTER), "label"),
}
# A token adds 1 to the byte of each of its _SHAPES, so one running sum counts all eight.
_LANE = {name: 1 << 8 * at for at, name in enumerate(_SHAPES)}
_KIND_LANES = np.array(
    [_LANE["token"] + _LANE.get(_SHAPE_OF_KIND.get(kind, ""), 0) for kind in range(Kind.COUNT)],
    np.uint64,
)
_INFLECTION_LANES = np.array([0, _LANE["inner plural"], _LANE["inner modifier"]], np.uint64)
_INFLECTED = np.array([[PLURAL], [MODIFYING]], np.uint16)
_CASE_OF_KIND = (np.arange(Kind.COUNT) == Kind.CAPITALISED) + len(_TALLIES) - 2
# Training has met few texts beyond these, and a network's guesses there would be wild.
_MOST_OFTEN, _FARTHEST = 200, 15_000
_CEILINGS = np.full((len(MEASURES), 1), 1 << 16, np.float32)
_CEILINGS[_COUNT : _TALLY.stop] = _CEILINGS[-len(_ALIAS) :] = _MOST_OFTEN
_CEILINGS[_DISTANCES] = _FARTHEST


@dataclass
class Pool:
    """Rows of a Survey, with all that is known of each.

    Attributes:
        eligible: Whether it occurs at least once without cutting a compound.
        partner: The row of its long or short form, or else its own.
        grid: The row of each run of tokens, by STRIDE; `len(table)` for a run that is no row.
        facts: Its row of the corpus, and then one of zeros for a run that is no row.
        measures: A line for each of MEASURES, with such a last place too.
    """

    survey: Survey
    table: Candidates
    eligible: Mask
    partner: Indices
    grid: Integers
    facts: Integers
    measures: Floats


def contenders(survey: Survey) -> Candidates:
    """The survey's table, less what a long text has only once, and in its body."""
    table = survey.table
    if len(table) <= _CROWDED or (small := table.sizes <= _CROWDED).all():
        return table
    some = table.start[table.bounds[:-1]]
    kept = (table.count > 1) | (survey.zone[some] < BODY) | small[table.document]
    return table.take((kept | _ends_of_definitions(survey)[some + table.length]).nonzero()[0])


def _ends_of_definitions(survey: Survey) -> Mask:
    ends = np.zeros(len(survey.tokens) + 1, np.bool_)
    for definition in survey.definitions:
        ends[definition.long_end] = ends[definition.short_end] = True
    return ends


def pool(survey: Survey, table: Candidates, facts: Integers) -> Pool:
    """Measure the `contenders`, given the corpus's facts about them."""
    tokens, size = survey.tokens, len(table)
    row, start, end, first = table.row, table.start, table.end, table.first
    last, after = np.maximum.reduceat(start, table.bounds[:-1]), first + table.length
    final = after - 1
    grid = np.empty((len(tokens) + 2) * STRIDE, np.int32)
    grid[:] = size
    grid[STRIDE:][start * (STRIDE - 1) + end] = row
    measures = np.zeros((len(MEASURES), size + 1), np.float32)
    measures[_FACTS] = facts.T[_FACTS]
    measures[_COUNT, :-1] = table.count

    left, right = survey.sides
    cells = np.array(
        (
            survey.zone[start],
            (left * len(SIDES) + len(ZONES))[start] + right[end],
            _CASE_OF_KIND.take(tokens.kind)[start],
        )
    )
    np.add.at(measures[_TALLY].ravel(), (cells * (size + 1) + row).ravel(), _ONE)

    inflection = tokens.words["inflection"]
    inflected = _INFLECTION_LANES.take(inflection)
    lanes = totals(_KIND_LANES.take(tokens.kind) + tokens.parted[:-1] + inflected, np.uint64)
    measures[_ENDING, :-1] = inflection[final] == _INFLECTED
    shapes = (
        (lanes[after] - lanes[first] - inflected[final]).astype("<u8", copy=False).view(np.uint8)
    )
    measures[_SHAPE, :-1] = shapes.reshape(size, len(_SHAPES)).T
    measures[_CHARACTERS, :-1] = characters = tokens.end[final] - tokens.start[first]
    marks = survey.marks.T[_MARKS].repeat(table.sizes, axis=1)
    marks[:3] -= first
    marks[3:6] -= last
    marks[6:9] -= marks[9:]
    measures[_DISTANCES, :-1] = np.abs(marks[:9])

    eligible = np.logical_or.reduceat(tokens.parted[start] & tokens.parted[end], table.bounds[:-1])
    eligible &= characters > 1
    partner = np.arange(size)
    for long, short in _pairs(survey, grid, size):
        if partner[long] == long and partner[short] == short and eligible[long] and eligible[short]:
            partner[long], partner[short] = short, long
            measures[-3, long], measures[-2, short] = table.count[short], table.count[long]
            measures[-1, short] = table.length[long]

    if max(tokens.sizes.max(), characters.max()) > _FARTHEST or table.count.max() > _MOST_OFTEN:
        np.minimum(measures, _CEILINGS, out=measures)
    measures += _SMOOTHING
    np.log(measures, out=measures)
    return Pool(survey, table, eligible, partner, grid, facts, measures)


def _pairs(survey: Survey, grid: Integers, size: int) -> list[tuple[int, int]]:
    """The rows of each long form and of the short form that the text defines for it."""
    pairs = []
    for long_start, long_end, short_start, short_end in survey.definitions:
        if max(long_end - long_start, short_end - short_start) <= LONGEST_PHRASE:
            long = grid.item(long_start * (STRIDE - 1) + long_end + STRIDE)
            short = grid.item(short_start * (STRIDE - 1) + short_end + STRIDE)
            if size != long != short != size:
                pairs.append((long, short))
    return pairs
