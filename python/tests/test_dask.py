import numpy as np
import pytest
from numpy.testing import assert_array_equal

import windrule as wr
from charts import SIZE, drawn

da = pytest.importorskip("dask.array")
dd = pytest.importorskip("dask.dataframe")
distributed = pytest.importorskip("distributed")
pd = pytest.importorskip("pandas")

ROWS = 6000
X, Y, VALUES = np.random.default_rng(7).normal(size=(3, ROWS))
X[::97] = np.nan


@pytest.fixture(scope="module", autouse=True)
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, processes=True, **options) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


@pytest.mark.parametrize(
    ("kind", "arrays", "options"),
    [
        ("density", (X, Y), {}),
        ("density", (np.float32(X), np.int16(100 * Y)), {"norm": "equalize", "size": 1}),
        ("density", (X, Y, VALUES), {}),
        ("density", (X, Y, VALUES), {"agg": "min"}),
        ("histogram", (X.reshape(60, 100),), {"density": True}),
        ("histogram", (np.round(3 * Y),), {}),
        ("histogram", (np.float32(X),), {"bins": 7, "range": (-1, 2)}),
    ],
)
def test_arrays_give_the_bytes_of_one_machine(kind, arrays, options):
    chunked = [da.from_array(array, chunks=len(array) // (5 + index)) for index, array in enumerate(arrays)]
    assert_array_equal(drawn(kind, *chunked, **options), drawn(kind, *arrays, **options))


@pytest.mark.parametrize("columns", [("time", "y"), ("x", "y", "name"), ("x", "y", "grade"), ("name",)])
def test_columns_of_times_and_names_give_the_bytes_of_one_machine(columns):
    # The first partition has no time and no name, and the filter empties the third.
    frame = pd.DataFrame({"x": X, "y": Y, "name": np.repeat([None, "b", "c", "a", "b", "d"], ROWS // 6)})
    frame["time"] = (pd.Timestamp("2024-05-01") + pd.to_timedelta(np.arange(ROWS) ** 2, "ms")).where(frame.name.notna())
    frame["grade"] = pd.cut(VALUES, 3, labels=["low", "middle", "high"])
    split = dd.from_pandas(frame, npartitions=6)
    split, kind = split[split.name.fillna("") != "c"], "density" if len(columns) > 1 else "histogram"
    frame = split.compute()
    assert_array_equal(*(drawn(kind, *(table[name] for name in columns)) for table in (split, frame)))


def test_workers_bin_and_only_grids_come_back(client):
    x, y = client.persist([da.from_array(np.tile(array, 20), chunks=ROWS * 5) for array in (X, Y)])
    fig = wr.density(x, y, size=SIZE)
    with distributed.get_task_stream() as stream:
        (layout,) = fig.layout()
    assert (layout.drawn, layout.skipped) == ([20 * (ROWS - 62)], [20 * 62])
    tallies = [task for task in stream.data if str(task["key"]).startswith("_tally")]
    assert len({task["worker"] for task in tallies}) == 2
    assert max(task["nbytes"] for task in tallies) < 4 * SIZE[0] * SIZE[1]

    with distributed.get_task_stream() as stream:
        fig.render()
    assert stream.data == []


def test_faults():
    x = da.from_array(X, chunks=1000)
    with pytest.raises(TypeError, match="`y` must be a Dask"):
        wr.density(x, Y)
    with pytest.raises(ValueError, match="`y` must have the shape"):
        wr.density(x, x[1:])
    with pytest.raises(TypeError, match="`x` is a Dask collection"):
        wr.scatter(x, x)
    with pytest.raises(ZeroDivisionError):
        wr.histogram(x.map_blocks(lambda block: 1 // 0, dtype=float)).render()
