"""Names stay text in Markdown and in a spreadsheet."""

import csv
import io

from markdown_it import MarkdownIt

from tests.support.recaps import harm, recap

NAMES = [
    "# Boss",
    "1. First",
    "- Dash",
    "+1",
    "> Quote",
    "**Bold** _it_ `code` ~~gone~~",
    "[link](http://example.com) ![x](y)",
    "<img src=x> &amp;",
    "A|B\\",
    "www.example.com a@example.com",
    "=1+1",
    '@SUM(1),"x";=2',
    "Zoë 小龙",
]


async def fight_of(gm, names):
    await gm.do("start_combat")
    for number, name in enumerate(names):
        key = f"c{number}"
        await gm.do("add_character", name=name, id=key, sheet={"max_health": 20})
        await gm.do("set_initiative", target=key, value=1)
        await gm.do("set_turn", target=key)
        await harm(gm, key, 20)


async def test_markdown_reads_back_as_the_names_and_the_sentences(room):
    gm = await room.gm()
    await fight_of(gm, NAMES)
    reader = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    markdown = await recap(gm, format="markdown")
    blocks = reader.parse(markdown)
    inlines = [block.children for block in blocks if block.type == "inline"]
    texts = ["".join(part.content for part in parts) for parts in inlines]
    assert set(NAMES) <= set(texts)
    assert all(line["text"] in " ".join(texts) for line in (await recap(gm))["log"])
    kinds = {part.type for parts in inlines for part in parts}
    assert kinds == {"text", "strong_open", "strong_close"}
    openings = [block.type for block in blocks]
    assert (openings.count("heading_open"), openings.count("list_item_open")) == (2, 3)
    assert "blockquote_open" not in openings
    assert not any(link in markdown for link in ("www.", "http://", "a@"))


async def test_no_cell_is_a_formula(room):
    gm = await room.gm()
    await fight_of(gm, NAMES)
    rows = list(csv.DictReader(io.StringIO(await recap(gm, format="csv"))))
    assert [row["name"].removeprefix("'") for row in rows] == NAMES
    assert not any(row["name"][0] in "=+-@" for row in rows)
    assert [rows[0][column] for column in ("taken", "start", "end")] == ["20", "20", "0"]
