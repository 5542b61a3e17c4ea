"""CUDA arrays of PyTorch, CuPy and JAX. They are used where they are, in order with their streams."""

import os
import subprocess
import sys

import numpy as np
import pytest

import windrule as wr

# JAX would take three quarters of the GPU's memory.
os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

DTYPES = ["bool", "uint8", "int8", "int16", "int32", "int64", "float16", "bfloat16", "float32", "float64"]
# About 50 ms, which is far longer than a call takes once its kernels are compiled.
SLEEP_CYCLES = 100_000_000


@pytest.fixture(scope="module")
def cupy(torch):
    return pytest.importorskip("cupy", reason="cuda: CuPy is not installed")


@pytest.fixture(scope="module")
def jax(torch):
    return pytest.importorskip("jax", reason="cuda: JAX is not installed")


def moved(work):
    """The bytes that cross to and from the GPU during `work`."""
    before = wr.Device("cuda").traffic()
    work()
    return tuple(after - start for after, start in zip(wr.Device("cuda").traffic(), before, strict=True))


@pytest.mark.parametrize("dtype", DTYPES)
def test_every_type_and_stride_gives_the_cpus_result(torch, dtype):
    whole = torch.randint(0, 100, (2, 3, 41, 64), generator=torch.manual_seed(0)).to(getattr(torch, dtype))
    # One step of a short float at 100, since a mean near a tie may round either way.
    tolerance = {"float16": 1 / 16, "bfloat16": 1 / 2, "float32": 1e-4, "float64": 1e-12}.get(dtype, 0)
    for view in [lambda it: it, lambda it: it[1, :, 1:, 3::2], lambda it: it.permute(0, 2, 3, 1).contiguous()]:
        found, expected = (torch.from_dlpack(wr.resize(view(it), (7, 9))) for it in (whole.cuda(), whole))
        assert found.is_cuda and found.dtype == whole.dtype
        assert (found.cpu().double() - expected.double()).abs().max() <= tolerance


@pytest.mark.parametrize("dtype", ["bool", "int32", "int64", "float32", "float64"])
def test_sums_are_numpys(torch, dtype):
    values = np.random.default_rng(5).integers(-9, 9, (300, 70)).astype(dtype)
    for axis in [None, 0, 1]:
        sums = wr.cumsum(torch.from_numpy(values).cuda().T, axis)
        assert sums.device == wr.Device("cuda")
        assert np.array_equal(sums, np.cumsum(values.T, axis))


def test_arrays_stay_on_the_gpu(torch):
    batch = torch.rand(4, 3, 540, 960, device="cuda", requires_grad=True)
    assert moved(lambda: torch.from_dlpack(wr.resize(batch, (224, 224)))) == (0, 0)
    assert moved(lambda: wr.cumsum(batch.long())) == (0, 0)
    assert max(moved(lambda: wr.adjust(batch, wr.ops.invert()))) < 4096

    frame, corners = torch.zeros(3, 540, 960, dtype=torch.uint8, device="cuda"), torch.rand(100, 4, device="cuda") * 500

    def draw():
        with wr.Canvas(frame) as canvas:
            canvas.boxes(corners, labels=["label"] * 100)

    draw()
    uploaded, downloaded = moved(draw)
    assert frame.any() and downloaded == 0 and uploaded < 100 * 128


@pytest.mark.parametrize("dtype", ["uint8", "bfloat16", "float32"])
def test_a_canvas_changes_a_view_as_it_does_on_the_host(torch, dtype):
    on_host = torch.randint(0, 200, (3, 81, 99), generator=torch.manual_seed(0)).to(getattr(torch, dtype))
    images, corners = [on_host.clone(), on_host.cuda()], torch.tensor([[5, 30, 50, 70], [40, 2, 120, 60]])
    for image in images:
        with wr.Canvas(image[:, 1:-1, 3:-1], white=255) as canvas:
            canvas.boxes(corners.to(image.device), labels=["cat", "dog"])
            canvas.fill("M0 0L9 9L0 9Z", "gold")
            canvas.markers(corners[:, :2].to(image.device) + 5, "red")
            canvas.image(image[:, :8, :8].to(torch.uint8), (60, 65))
    expected, found = images[0].float(), images[1].cpu().float()
    assert (found - expected).abs().max() <= 3
    assert (found != on_host.float()).any()
    for edge in [np.s_[:, 0], np.s_[:, -1], np.s_[:, :, :3], np.s_[:, :, -1]]:
        assert torch.equal(found[edge], on_host[edge].float())


def test_a_tensor_written_on_a_side_stream_is_seen_and_other_streams_are_not_waited_for(torch):
    image, side, unrelated = torch.zeros(64, 64, device="cuda"), torch.cuda.Stream(), torch.cuda.Stream()
    wr.resize(image.fill_(1), (1, 1))
    torch.cuda._sleep(1)
    torch.cuda.synchronize()
    with torch.cuda.stream(unrelated):
        torch.cuda._sleep(20 * SLEEP_CYCLES)
    with torch.cuda.stream(side):
        torch.cuda._sleep(SLEEP_CYCLES)
        mean = wr.resize(image.fill_(7), (1, 1))
    assert not unrelated.query()
    assert mean.tolist() == [[7]]
    torch.cuda.synchronize()


def test_boxes_and_their_frame_written_on_a_side_stream_are_seen(torch):
    frame, corners = torch.zeros(20, 20, device="cuda"), torch.zeros(1, 4, device="cuda")
    late = torch.tensor([[5.0, 5, 15, 15]], device="cuda")
    for _ in range(2):
        frame.zero_(), corners.zero_(), torch.cuda.synchronize()
        with torch.cuda.stream(torch.cuda.Stream()), wr.Canvas(frame) as canvas:
            canvas.boxes(corners, colors="white", fill=True)
            torch.cuda._sleep(SLEEP_CYCLES)
            frame.fill_(0.5), corners.copy_(late)
        assert frame.sum().item() == pytest.approx(100 + 300 * 0.5)


def test_a_dropped_result_is_not_reused_while_the_default_stream_reads_it(torch):
    ones, twos = (np.full((64, 64), value, np.float32) for value in (1, 2))
    for _ in range(2):
        first = torch.from_dlpack(wr.resize(ones, (32, 32), device="cuda"))
        torch.cuda._sleep(SLEEP_CYCLES)
        copy = first.clone()
        del first
        wr.resize(twos, (32, 32), device="cuda")
        assert (copy == 1).all()


def test_cupy_with_negative_strides_on_a_side_stream(cupy):
    values = cupy.zeros(1000, cupy.int64)
    slow_fill = cupy.ElementwiseKernel(
        "", "int64 value", f"for (long long end = clock64() + {SLEEP_CYCLES}; clock64() < end;); value = i", "slow_fill"
    )
    wr.cumsum(values[::-3])
    with cupy.cuda.Stream(non_blocking=True):
        slow_fill(values)
        sums = wr.cumsum(values[::-3])
    for shared in [cupy.from_dlpack(sums), cupy.asarray(sums)]:
        assert shared.data.ptr == sums.__cuda_array_interface__["data"][0]
        assert np.array_equal(shared.get(), np.cumsum(np.arange(1000)[::-3]))


def test_jax_arrays_go_in_and_come_out_but_are_not_drawn_on(jax):
    image = jax.numpy.full((64, 64), 3, jax.numpy.bfloat16) * 2
    small = jax.dlpack.from_dlpack(wr.resize(image, (2, 2)))
    assert (small.device, small.dtype, small.tolist()) == (image.device, image.dtype, [[6, 6], [6, 6]])
    with pytest.raises(TypeError, match="`image`"):
        wr.Canvas(image)


def test_a_cuda_array_is_not_taken_to_the_host_unasked(torch):
    with pytest.raises(ValueError, match="`values` is on cuda:0"):
        wr.cumsum(torch.ones(3, device="cuda"), device="cpu")
    with pytest.raises(ValueError, match="`xyxy` is on cuda:0, but `image` is on cpu"):
        wr.Canvas(np.zeros((9, 9))).boxes(torch.ones(1, 4, device="cuda"))
    assert wr.cumsum(torch.ones(3, pin_memory=True)).device == wr.Device("cpu")
    assert wr.cumsum(torch.ones(0, device="cuda")).shape == (0,)


def test_wgpu_gets_a_cuda_array_within_the_gpu(torch, missing):
    values = torch.arange(1 << 16, device="cuda", dtype=torch.int32).reshape(256, 256).T
    try:
        gpu = wr.Device("wgpu")
        before = gpu.traffic()
        assert moved(lambda: wr.sum(values, device=gpu)) == (0, 0)
    except (wr.WindruleError, ValueError) as error:
        missing("sharing", str(error))
    assert gpu.traffic().uploaded == before.uploaded
    assert np.array_equal(wr.cumsum(values, 1, device=gpu), values.cumsum(1).cpu())


@pytest.mark.parametrize("dtype", ["float64", "int64"])
@pytest.mark.parametrize("device", ["cuda", "wgpu"])
def test_wide_columns_keep_their_precision(torch, missing, dtype, device):
    x, y = (1.7e12 + np.arange(50) ** 2).astype(dtype), np.arange(50, dtype=np.float16)
    try:
        wr.sum(torch.ones(1, device="cuda"), device=device)
    except (wr.WindruleError, ValueError) as error:
        missing("sharing", str(error))

    def pixels(x, y):
        figure, (left, right) = wr.subplots(1, 2, device=device)
        left.scatter(x, y)
        right.histogram(x, bins=7)
        return np.asarray(figure.render()).astype(int)

    # The two round their offsets to float32 in different ways, which may move an edge by a level or two.
    assert np.abs(pixels(torch.from_numpy(x).cuda(), torch.from_numpy(y).cuda()) - pixels(x, y)).max() <= 2


def test_kernels_are_kept_on_disk_and_nvrtc_is_found_without_torch(torch, tmp_path):
    def run():
        environment = {**os.environ, "WINDRULE_CACHE_DIR": str(tmp_path)}
        code = "import windrule as wr; print(wr.sum([1, 2], device='cuda'))"
        assert subprocess.check_output([sys.executable, "-c", code], env=environment, text=True) == "3\n"
        return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in tmp_path.glob("cuda/*")}

    cold = run()
    assert cold and run() == cold
    for path in cold:
        path.write_bytes(path.read_bytes()[:100])
    assert [size for _, size in run().values()] == [size for _, size in cold.values()]
