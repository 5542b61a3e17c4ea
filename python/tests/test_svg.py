import gzip

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import windrule as wr

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2">{}</svg>'
HALF = SVG.format('<rect id="left" width="2" height="2" fill="red" opacity="0.2"/>')


def test_paths_bytes_and_text_give_straight_rgba(tmp_path):
    (tmp_path / "a.svgz").write_bytes(gzip.compress(HALF.encode()))
    expected = np.zeros((4, 8, 4), np.uint8)
    expected[:, :4] = [255, 0, 0, 51]
    for source in [HALF, HALF.encode(), tmp_path / "a.svgz", str(tmp_path / "a.svgz")]:
        assert_array_equal(wr.render_svg(source, width=8), expected)


def test_options(tmp_path):
    assert wr.render_svg(HALF, zoom=3, element="left").shape == (6, 6, 4)
    styled = wr.render_svg(HALF, stylesheet="rect { fill: blue; opacity: 1 }", background="white")
    assert np.asarray(styled)[0, [0, 3]].tolist() == [[0, 0, 255, 255], [255] * 4]
    (tmp_path / "inner.svg").write_text(HALF)
    outer = SVG.format('<image href="inner.svg" width="4" height="2"/>')
    assert_array_equal(wr.render_svg(outer, resources=tmp_path), wr.render_svg(HALF))
    with pytest.warns(wr.WindruleWarning, match="inner.svg"):
        wr.render_svg(outer)


def test_a_parsed_file_is_a_scene(tmp_path):
    svg, scene = wr.Svg(HALF), wr.Scene()
    assert (svg.size, svg.elements()) == ((4, 2), {"left": (0, 0, 2, 2)})
    scene.append(svg.scene(), wr.scale(2))
    svg.save(tmp_path / "a.png", zoom=2)
    svg.save(tmp_path / "a.pdf")
    assert_array_equal(scene.render((8, 4)), svg.render(height=4))
    assert_array_equal(wr.imread(tmp_path / "a.png"), svg.render(height=4))
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


def test_faults(tmp_path):
    with pytest.raises(FileNotFoundError, match="none.svg"):
        wr.render_svg(tmp_path / "none.svg")
    with pytest.raises(ValueError, match="not a readable SVG"):
        wr.render_svg("<svg")
    with pytest.raises(ValueError, match="`width`"):
        wr.render_svg(HALF, width=-1)
    with pytest.raises(TypeError, match="`source`"):
        wr.render_svg(3)


def test_on_cuda_the_pixels_stay_there(torch):
    pixels = torch.from_dlpack(wr.render_svg(HALF, device="cuda"))
    assert pixels.is_cuda and pixels[0, 0].tolist() == [255, 0, 0, 51]
