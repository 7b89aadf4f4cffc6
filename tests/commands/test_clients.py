"""Other people's software reads our releases, and agrees with them."""

import io
import json
import subprocess
import zipfile

import h5py
import numpy as np
import pymunk
import pytest
import releases
import shapely
import shapely.affinity
import webdataset
import zstandard
from tool import generate, run


def pymunk_states(body, options, actions, friction):
    space = pymunk.Space()
    space.damping, space.iterations, space.collision_slop = 0.12, 30, 0.05
    corners = [(10, 10), (630, 10), (630, 630), (10, 630)]

    def add(shape, shape_friction):
        shape.friction = shape_friction
        space.add(shape)

    for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
        add(pymunk.Segment(space.static_body, start, end, 2), 0.7)
    glyph, pusher = pymunk.Body(body["mass"], body["moment"]), pymunk.Body(1, float("inf"))
    space.add(glyph)
    for triangle in body["triangles"]:
        add(pymunk.Poly(glyph, triangle), friction)
    space.add(pusher)
    add(pymunk.Circle(pusher, 16), 0.6)
    *glyph.position, glyph.angle = options["initial_object_pose"]
    pusher.position = options["initial_agent_pos"]
    space.reindex_shapes_for_body(glyph)
    space.reindex_shapes_for_body(pusher)

    def capped(vector, limit):
        return vector * (limit / vector.length) if vector.length > limit else vector

    for action in actions.tolist():
        for _ in range(10):
            wanted = capped((pymunk.Vec2d(*action) - pusher.position) * 9, 260)
            pusher.force = capped((wanted - pusher.velocity) * 35, 9000)
            space.step(0.005)
        yield [*pusher.position, *glyph.position, glyph.angle]


def placed(body, x, y, angle):
    outline = shapely.Polygon()
    for ring in body["rings"]:
        outline = outline.symmetric_difference(shapely.Polygon(ring["points"]))
    turned = shapely.affinity.rotate(outline, angle, origin=(0, 0), use_radians=True)
    return shapely.affinity.translate(turned, x, y)


@pytest.mark.parametrize("friction", [1.4, 0.5])
def test_episodes_replay_in_pymunk_and_shapely(tmp_path, friction):
    folder = tmp_path / "release"
    settings = "push.glyphs=BQTWegi%8", "push.goal_position=anywhere", "output.image_size=0"
    generate(folder, *settings, f"push.physics.glyph_friction={friction}")
    index = releases.rows(folder)
    assert len(index) == 36
    for row in index:
        arrays = releases.episode(folder, row)
        metadata = releases.metadata(arrays)
        body = json.loads((folder / metadata["body"]).read_text())
        options = metadata["reset_options"]
        states = np.array(list(pymunk_states(body, options, arrays["actions"], friction)))
        error = states - arrays["next_observations"][:, :5]
        error[:, 4] = np.sin(error[:, 4] / 2) * 2
        assert np.abs(error).max() < 1e-3, row["key"]

        goal = placed(body, *options["goal_pose"])
        for step in range(len(states) - 1, 0, -9):
            coverage = placed(body, *states[step, 2:]).intersection(goal).area / goal.area
            assert arrays["rewards"][step] == pytest.approx(min(coverage / 0.95, 1), abs=1e-6)
        assert arrays["rewards"][-1] == 1


def test_numpy_sees_the_documented_arrays_and_hashes(smoke):
    index = releases.rows(smoke)
    for row in index:
        arrays, steps = releases.episode(smoke, row), row["steps"]
        assert releases.content(arrays) == (row["content_sha256"], row["raw_bytes"])
        assert arrays.pop("metadata").dtype.kind == "U"
        assert {name: (str(array.dtype), array.shape) for name, array in arrays.items()} == {
            "observations": ("float32", (steps, 8)),
            "next_observations": ("float32", (steps, 8)),
            "actions": ("float32", (steps, 2)),
            "rewards": ("float64", (steps,)),
            "timestamps": ("float64", (steps,)),
            "terminated": ("bool", (steps,)),
            "truncated": ("bool", (steps,)),
            "images": ("uint8", (steps, 96, 96, 3)),
        }
    assert run("info", smoke)["content_sha256"] == releases.total_content(index)


def test_sha256sum_passes(smoke):
    done = subprocess.run(["sha256sum", "-c", "SHA256SUMS"], cwd=smoke, capture_output=True)
    assert (done.returncode, done.stdout.count(b": OK")) == (0, 9)


def test_webdataset_reads_every_episode(smoke):
    shards = sorted(str(path) for path in smoke.glob("data/*.tar"))
    samples = webdataset.WebDataset(shards, shardshuffle=False).decode()
    found = [(sample["__key__"], len(sample["npz"]["actions"])) for sample in samples]
    assert found == [(row["key"], row["steps"]) for row in releases.rows(smoke)]


def test_h5py_reads_the_same_episodes(smoke):
    generate("h5", "output.format=hdf5")
    for row, twin in zip(releases.rows("h5"), releases.rows(smoke), strict=True):
        with h5py.File(f"h5/{row['shard']}") as shard:
            arrays = {name: dataset[()] for name, dataset in shard[row["key"]].items()}
        arrays["metadata"] = arrays["metadata"].decode()
        assert releases.content(arrays)[0] == twin["content_sha256"]


def test_zstd_streams_are_standard(smoke):
    expected = releases.episode(smoke, releases.rows(smoke)[0])["images"]
    generate("h5", "output.format=hdf5", "output.compression=zstd")
    row = releases.rows("h5")[0]
    with h5py.File(f"h5/{row['shard']}") as shard:
        _, chunk = shard[row["key"]]["images"].id.read_direct_chunk((0, 0, 0, 0))
    assert zstandard.decompress(chunk) == expected.tobytes()

    generate("tar", "output.compression=zstd")
    _, data = releases.read_tar("tar/" + releases.rows("tar")[0]["shard"])[0]
    entry = zipfile.ZipFile(io.BytesIO(data)).getinfo("images.npy")
    stream = data[entry.header_offset + 30 + len(entry.filename) :][: entry.compress_size]
    assert entry.compress_type == 93
    assert np.array_equal(np.load(io.BytesIO(zstandard.decompress(stream))), expected)
