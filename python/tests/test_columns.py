import datetime as dt
import decimal

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import windrule as wr
from charts import drawn

NEW_YEAR = 1_704_067_200
DAYS = [dt.datetime(2024, 1, 1), None, dt.datetime(2024, 1, 3)]
NAMES = ["pear", None, "fig", "pear"]
PACKAGES = {"pd": "pandas", "pl": "polars"}


def build(expression):
    """Evaluates it, with pandas or Polars if it names them."""
    modules = {short: pytest.importorskip(name) for short, name in PACKAGES.items() if f"{short}." in expression}
    return eval(expression, globals() | modules | {"Decimal": decimal.Decimal})


def layout_along_x(values):
    return wr.scatter(values, np.arange(len(values))).layout()[0]


@pytest.mark.parametrize(
    "expression",
    [
        "[1, None, 3]",
        "(Decimal(1), float('nan'), 3)",
        "np.ma.array([1, 2, 3], mask=[0, 1, 0])",
        "np.array([3, np.inf, 1], np.float16)[::-1]",
        "np.array([1000, 'NaT', 3000], 'timedelta64[ms]')",
        "[dt.timedelta(seconds=1), None, dt.timedelta(seconds=3)]",
        "pd.Series([1, None, 3], dtype='Int64')",
        "pd.Series([1, pd.NA, 3], dtype=object)",
        "pd.Index([1, None, 3], dtype=float)",
        "pl.Series([1, None, 3])",
        "pl.Series([Decimal(1), None, Decimal(3)])",
    ],
)
def test_numbers(expression):
    layout = layout_along_x(build(expression))
    assert (layout.x[:2], layout.skipped) == (layout_along_x([1, np.nan, 3]).x[:2], [1])


@pytest.mark.parametrize(
    "expression",
    [
        "DAYS",
        "[day and day.date() for day in DAYS]",
        "[day and (day + dt.timedelta(hours=2)).replace(tzinfo=dt.timezone(dt.timedelta(hours=2))) for day in DAYS]",
        "np.array(DAYS, 'datetime64[D]')",
        "np.array(DAYS, 'datetime64[ns]')",
        "pd.Series(DAYS)",
        "pd.Series(DAYS).tolist()",
        "pd.DatetimeIndex(DAYS, tz='UTC').tz_convert(dt.timezone(dt.timedelta(hours=9)))",
        "pd.PeriodIndex(DAYS, freq='D')",
        "pl.Series(DAYS)",
        "pl.Series(DAYS).dt.date()",
        "pl.Series(DAYS).dt.replace_time_zone('UTC').dt.convert_time_zone('Asia/Tokyo')",
    ],
)
def test_times(expression):
    layout = layout_along_x(build(expression))
    assert (layout.x.min + layout.x.max) / 2 == pytest.approx(NEW_YEAR + 86_400, abs=1e-3)
    assert layout.skipped == [1] and "Jan" in layout.x.ticklabels[0]


@pytest.mark.parametrize(
    ("expression", "order"),
    [
        ("NAMES", "pear fig"),
        ("[name or np.nan for name in NAMES]", "pear fig"),
        ("np.array([name or '' for name in NAMES])", "pear fig"),
        ("pd.Series(NAMES)", "pear fig"),
        ("pd.Series(NAMES, dtype=object)", "pear fig"),
        ("pd.Categorical(NAMES, ['fig', 'lime', 'pear'])", "fig lime pear"),
        ("pl.Series(NAMES)", "pear fig"),
        ("pl.Series(NAMES, dtype=pl.Categorical)", "pear fig"),
        ("pl.Series(NAMES, dtype=pl.Enum(['fig', 'lime', 'pear']))", "fig lime pear"),
    ],
)
def test_names(expression, order):
    values = build(expression)
    layout = layout_along_x(values)
    assert (layout.x.ticklabels, layout.skipped) == (order.split(), [1])
    codes = [order.split().index(name) if name else np.nan for name in NAMES]
    by_codes = wr.scatter(codes, range(4), size=(240, 180), xscale=order.split())
    assert_array_equal(drawn("scatter", values, range(4)), by_codes.render())


def test_nanoseconds_keep_their_places():
    times = np.datetime64("2024-01-01T00:00:00", "ns") + np.array([0, 10, 40])
    fig = wr.scatter(times, [1, 1, 1], size=(400, 200), color="red")
    fig.axes[0].axis("off")
    inked = np.flatnonzero(np.asarray(fig.render())[100, :, 1] < 50)
    first, second, third = (part.mean() for part in np.split(inked, np.flatnonzero(np.diff(inked) > 1) + 1))
    assert (second - first) / (third - first) == pytest.approx(0.25, abs=0.01)


def test_limits_may_be_dates():
    fig = wr.plot(DAYS, [1, 2, 3], xlim=("2024-01-01", dt.date(2024, 1, 2)))
    assert fig.layout()[0].x[:2] == (NEW_YEAR, NEW_YEAR + 86_400)


def test_a_data_frame_is_plotted_against_its_index_with_its_labels():
    frame = pytest.importorskip("pandas").DataFrame({"a": [1, 2], "b": [4.0, 3.0]}, index=[10, 20])
    assert_array_equal(drawn("plot", frame), drawn("plot", [10, 20], [[1, 4], [2, 3]], label=["a", "b"]))


def test_intervals_are_names():
    assert layout_along_x(build("pd.interval_range(0, 2)")).x.ticklabels == ["(0, 1]", "(1, 2]"]


def test_a_heat_map_takes_names_for_its_places():
    (layout,) = wr.heatmap(["a", "b", "c"], ["low", "high"], np.eye(2, 3)).layout()
    assert (layout.x.ticklabels, layout.y.ticklabels) == (["a", "b", "c"], ["low", "high"])
