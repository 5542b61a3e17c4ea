import shutil

import numpy as np
import pytest

import windrule as wr


def film(path, frames=3, **options):
    """Records a picture that goes from black to white."""
    image = np.zeros((2, 2, 3), np.uint8)
    fig = wr.imshow(image, size=(161, 121), **options)
    with fig.record(path, fps=25) as movie:
        for level in np.linspace(0, 255, frames):
            image[:] = level
            movie.frame()


def watch(path):
    cv2 = pytest.importorskip("cv2")
    video, frames = cv2.VideoCapture(str(path)), []
    while (frame := video.read()[1]) is not None:
        frames.append(frame)
    return np.array(frames), video.get(cv2.CAP_PROP_FPS)


def test_a_gif_needs_no_ffmpeg_and_other_formats_say_that_they_do(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    film(tmp_path / "run.gif", theme=wr.Theme(background="none"))
    frames, fps = watch(tmp_path / "run.gif")
    assert (frames.shape, fps) == ((3, 121, 161, 3), 25)
    assert frames[:, 50, 90, 0].tolist() == [0, 127, 255] and np.all(frames[:, 0, 0] == 255)
    with pytest.raises(wr.WindruleError, match="ffmpeg"):
        film(tmp_path / "run.mp4")
    assert [path.name for path in tmp_path.iterdir()] == ["run.gif"]


def test_ffmpeg_writes_video_and_its_faults_come_back(tmp_path, missing):
    if shutil.which("ffmpeg") is None:
        missing("ffmpeg", "it is not installed")
    film(tmp_path / "-a %d.mp4")
    frames, fps = watch(tmp_path / "-a %d.mp4")
    assert (frames.shape, fps) == ((3, 122, 162, 3), 25)
    # The codec is lossy.
    assert frames[:, 50, 90, 0] == pytest.approx([0, 127, 255], abs=4)
    with pytest.raises(wr.WindruleError, match="ffmpeg failed: .*format"):
        film(tmp_path / "run.nonesuch")
    assert len([*tmp_path.iterdir()]) == 1


def test_a_movie_that_fails_leaves_the_old_file(tmp_path):
    (path := tmp_path / "run.gif").write_text("old")
    fig = wr.plot([1, 2], size=(160, 120))
    with pytest.raises(KeyError), fig.record(path) as movie:
        movie.frame()
        raise KeyError
    with pytest.raises(ValueError, match="closed"):
        movie.frame()
    with pytest.raises(ValueError, match="no frames"):
        film(path, frames=0)
    with pytest.raises(ValueError, match="50 frames a second"), fig.record(path, fps=60) as movie:
        movie.frame()
    assert ([*tmp_path.iterdir()], path.read_text()) == ([path], "old")
