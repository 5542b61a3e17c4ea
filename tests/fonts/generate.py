#!/usr/bin/env python3
"""Writes the colour fonts in this folder. It needs fontTools and Pillow.

An em is 100 units, and each glyph fills it from the baseline up. Glyph 2 is `A`, 3 is `B`, and so on.
"""

import io
import struct
from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen
from fontTools.ttLib import newTable
from fontTools.ttLib.tables import sbixGlyph, sbixStrike
from fontTools.ttLib.tables.DefaultTable import DefaultTable
from fontTools.ttLib.tables.otTables import PaintFormat
from fontTools.ttLib.tables.S_V_G_ import SVGDocument
from PIL import Image

LETTERS = "ABCDEFGHI"
SHAPES = {".notdef": (40, 60), "H": (0, 10), "I": (0, 100), "left": (0, 50), "right": (50, 100)}
RED, BLUE, FOREGROUND = 0, 1, 0xFFFF


def start(family, has_outlines=True):
    font = FontBuilder(100)
    font.font.recalcTimestamp = False
    font.updateHead(created=3_800_000_000, modified=3_800_000_000)
    names = [".notdef", "space", *LETTERS, "left", "right"]
    font.setupGlyphOrder(names)
    font.setupCharacterMap({ord(it): it for it in LETTERS} | {0x20: "space", 0x2764: "A", 0x1F600: "A"})
    if has_outlines:
        font.setupGlyf({name: bar(SHAPES.get(name)) for name in names})
    else:
        font.isTTF = False
        font.setupMaxp()
    font.setupHorizontalMetrics({name: (100, SHAPES.get(name, [0])[0]) for name in names})
    font.setupHorizontalHeader(ascent=100, descent=0)
    font.setupNameTable({"familyName": family, "styleName": "Regular", "psName": family}, mac=False)
    return font


def bar(sides):
    pen = TTGlyphPen(None)
    if sides:
        pen.moveTo((sides[0], 0))
        for point in [(sides[0], 100), (sides[1], 100), (sides[1], 0)]:
            pen.lineTo(point)
        pen.closePath()
    return pen.glyph()


def png(side):
    """Red above blue."""
    image, file = Image.new("RGB", (side, side), "blue"), io.BytesIO()
    image.paste("red", (0, 0, side, side // 2))
    image.convert("P", palette=Image.Palette.ADAPTIVE, colors=2).save(file, "PNG")
    return file.getvalue()


def layers():
    def solid(color):
        return {"Format": PaintFormat.PaintSolid, "PaletteIndex": color, "Alpha": 1.0}

    def fill(glyph, paint):
        return {"Format": PaintFormat.PaintGlyph, "Glyph": glyph, "Paint": paint}

    def gradient(kind, **geometry):
        return fill("I", {"Format": kind, "ColorLine": {"ColorStop": [(0.0, RED), (1.0, BLUE)]}, **geometry})

    turn = {"Format": PaintFormat.PaintRotateAroundCenter, "angle": 90, "centerX": 50, "centerY": 50}
    font = start("Layers")
    font.setupCPAL([[(1, 0, 0, 1), (0, 0, 1, 1)], [(0, 1, 0, 1), (0, 1, 0, 1)]])
    font.setupCOLR({
        "A": [("left", RED), ("right", FOREGROUND)],
        "B": gradient(PaintFormat.PaintLinearGradient, x0=0, y0=0, x1=0, y1=100, x2=100, y2=0),
        # The lower half, in blue.
        "C": {
            "Format": PaintFormat.PaintComposite,
            "CompositeMode": "src_in",
            "SourcePaint": solid(BLUE),
            "BackdropPaint": turn | {"Paint": fill("left", solid(RED))},
        },
        "D": gradient(PaintFormat.PaintSweepGradient, centerX=50, centerY=50, startAngle=0, endAngle=180),
        "E": gradient(PaintFormat.PaintRadialGradient, x0=50, y0=30, r0=0, x1=50, y1=30, r1=50),
        "F": [("left", 7)],
        "H": [("right", BLUE)],
    }, clipBoxes={"B": (0, 0, 50, 100)})
    font.font["SVG "] = svg = newTable("SVG ")
    svg.docList = [SVGDocument('<svg xmlns="http://www.w3.org/2000/svg"><g id="glyph8"/></svg>', 8, 8)]
    return font


def cbdt():
    """No outlines. `A` is 8 pixels square in an em of 10, from (1, 1) up. `B` is cut short."""
    font = start("Bitmaps", has_outlines=False)
    files = [png(8), png(8)[:40]]
    first, second = (struct.pack(">BBbbBI", 8, 8, 1, 9, 10, len(file)) + file for file in files)
    index = struct.pack(">HHI HHI 3I", 2, 3, 8, 1, 17, 4, 0, len(first), len(first + second))
    strike = struct.pack(">4I 24x 2H 4B", 56, len(index), 1, 0, 2, 3, 10, 10, 32, 1)
    tables = {"CBLC": struct.pack(">HHI", 3, 0, 1) + strike + index, "CBDT": struct.pack(">HH", 3, 0) + first + second}
    for tag, data in tables.items():
        font.font[tag] = DefaultTable(tag)
        font.font[tag].data = data
    return font


def sbix():
    """`A` is as in `cbdt` in the larger strike. `B` claims to be a JPEG."""
    font = start("Strikes")
    font.font["sbix"] = table = newTable("sbix")
    for ppem, side in [(4, 2), (10, 8)]:
        table.strikes[ppem] = strike = sbixStrike.Strike(ppem=ppem)
        for name, kind in [("A", "png "), ("B", "jpg ")]:
            strike.glyphs[name] = sbixGlyph.Glyph(
                name, originOffsetX=1, originOffsetY=1, graphicType=kind, imageData=png(side)
            )
    return font


for make in [layers, cbdt, sbix]:
    make().save(Path(__file__).with_name(f"{make.__name__}.ttf"))
