import json
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode
from tool import ROOT

import demoforge

PUSH = "demoforge/Push-v1"


@pytest.mark.filterwarnings("ignore:.*(symmetric|wrapper)")
@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        (PUSH, {"glyphs": "AT"}),
        (PUSH, {"glyphs": "T", "obs_type": "pixels", "render_mode": "rgb_array"}),
        (PUSH, {"glyphs": "T", "obs_type": "environment_state"}),
        ("demoforge/Carry-v1", {}),
        ("demoforge/Carry-v1", {"spheres": 1, "privileged": False}),
        ("demoforge/Shelf-v1", {}),
    ],
)
def test_check_env(name, arguments):
    check_env(gymnasium.make(name, **arguments).unwrapped)


def test_stored_episodes_replay_to_the_pixel(smoke):
    environment = gymnasium.make(PUSH, obs_type="pixels", bodies=smoke)
    for episode in demoforge.open(smoke):
        observation, info = environment.reset(options=episode.reset_options)
        assert info["letter"] == episode.metadata["letter"]
        for step, action in enumerate(episode["actions"]):
            assert np.array_equal(observation["pixels"], episode["images"][step])
            observation, reward, terminated, _, info = environment.step(action)
            assert (reward, terminated) == (episode["rewards"][step], episode["terminated"][step])
        assert info["is_success"]


def test_a_carrying_episode_replays():
    demoforge.generate("carry-smoke", "out", {"carry": {"spheres": 2, "episodes": 1}})
    episode = demoforge.open("out")[0]
    environment = gymnasium.make("demoforge/Carry-v1", spheres=2).unwrapped
    observation, _ = environment.reset(options=episode.reset_options)
    for step, action in enumerate(episode["actions"]):
        assert np.array_equal(observation["spheres"], episode["spheres"][step])
        assert np.array_equal(environment.expert(), action)
        observation, _, _, truncated, info = environment.step(action)
    assert truncated and info["is_success"]
    with pytest.raises(demoforge.Error, match="over"):
        environment.step(action)


def test_a_shelf_episode_spends_its_budget_and_rewards_what_it_finds():
    environment = gymnasium.make("demoforge/Shelf-v1")
    environment.reset(seed=1)
    total, steps, terminated = 0, 0, False
    while not terminated:
        push = {"kind": 1, "camera": 0, "push": [50 + 45 * steps, 40, 0]}
        _, reward, terminated, _, info = environment.step(push)
        total, steps = total + reward, steps + 1
    assert steps == 12 and 0 < total == pytest.approx(info["found"] / info["hidden"])


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_the_vector_environment_equals_gymnasiums_own_over_single_ones(mode):
    arguments = {"glyphs": "LT", "obs_type": "pixels", "image_size": 16, "max_steps": 70}
    ours = gymnasium.make_vec(PUSH, 3, autoreset_mode=mode, **arguments)
    theirs = gymnasium.make_vec(PUSH, 3, "sync", {"autoreset_mode": mode}, **arguments)
    assert ours.observation_space == theirs.observation_space
    assert data_equivalence(ours.reset(seed=5), theirs.reset(seed=5), exact=True)
    successes = timeouts = 0
    for _ in range(250):
        actions = ours.expert()
        own, expected = ours.step(actions), theirs.step(actions)
        assert data_equivalence(own[:4], expected[:4], exact=True)
        _, _, terminated, truncated, infos = own
        ended = terminated | truncated
        assert infos.keys() == expected[4].keys()
        assert np.array_equal(infos["coverage"], expected[4]["coverage"])
        if mode == AutoresetMode.SAME_STEP and ended.any():
            assert data_equivalence(list(infos["final_obs"]), list(expected[4]["final_obs"]))
            infos = infos["final_info"]
        assert np.array_equal(infos["is_success"], terminated)
        successes, timeouts = successes + terminated.sum(), timeouts + truncated.sum()
        if mode == AutoresetMode.DISABLED and ended.any():
            first, second = (e.reset(options={"reset_mask": ended})[0] for e in (ours, theirs))
            assert data_equivalence(first, second, exact=True)
    assert successes > 0 and timeouts > 0


def test_a_state_saved_in_contact_goes_on_exactly_in_another_process():
    environment = gymnasium.make(PUSH, glyphs="B").unwrapped
    start, _ = environment.reset(seed=3)
    observation = start
    while np.array_equal(observation["object_pose"], start["object_pose"]):
        observation, *_ = environment.step(environment.expert())
    script = (
        "import demoforge, gymnasium, json, sys;"
        f"e = gymnasium.make('{PUSH}', glyphs='B').unwrapped; e.restore(json.load(sys.stdin));"
        "print(e.step([300, 300])[0]['object_pose'].tolist())"
    )
    saved = json.dumps(environment.save())
    printed = subprocess.check_output([sys.executable, "-c", script], input=saved, text=True)
    assert json.loads(printed) == environment.step([300, 300])[0]["object_pose"].tolist()


@pytest.mark.parametrize(
    ("make", "good", "bad"),
    [
        (lambda: gymnasium.make(PUSH, glyphs="T"), [99, 99], [[np.nan, 1], [1, 2, 3], 5, "ab"]),
        (
            lambda: gymnasium.make_vec(PUSH, 2, glyphs="T"),
            [[99, 99]] * 2,
            [[[1, 1], [np.inf, 1]], [1, 2], np.ones((3, 2))],
        ),
        (lambda: gymnasium.make("demoforge/Carry-v1"), [0] * 4, [[np.nan] * 4, [0] * 3]),
        (
            lambda: gymnasium.make("demoforge/Shelf-v1", tier="low"),
            {"kind": 0, "camera": 3},
            [{"kind": 0, "camera": 98}, {"kind": 1, "push": [np.nan, 0, 0]}, {"kind": 2}],
        ),
    ],
)
def test_misuse_raises_and_changes_nothing(make, good, bad):
    environment, untouched = make().unwrapped, make().unwrapped
    with pytest.raises((demoforge.Error, gymnasium.error.ResetNeeded), match="reset first"):
        environment.step(good)
    environment.reset(seed=0)
    for action in bad:
        with pytest.raises(ValueError):
            environment.step(action)
    untouched.reset(seed=0)
    assert data_equivalence(environment.step(good)[0], untouched.step(good)[0], exact=True)


def test_wrong_arguments_name_their_cause():
    with pytest.raises(ValueError, match="did you mean glyphs"):
        gymnasium.make(PUSH, glyph="T")
    environment = gymnasium.make(PUSH, glyphs="T")
    with pytest.raises(ValueError, match="goal_pose"):
        environment.reset(options={"goal_pose": [1, 2]})
    with pytest.raises(ValueError, match="Q is not among"):
        environment.reset(options={"letter": "Q"})


def test_evaluate_plays_the_fixed_tasks():
    seen = []
    report = demoforge.evaluate(
        lambda observation: seen[-1].expert(),
        on_reset=lambda environment, info: seen.append(environment),
        glyphs="Te",
        rollouts="rollouts",
    )
    assert (report["task_set"], report["tasks"], report["successes"]) == ("fixed", 20, 20)
    assert demoforge.audit("rollouts")["replayed"] == 20
    with pytest.raises(demoforge.InputError, match="holds other episodes"):
        demoforge.evaluate(lambda observation: [0, 0], glyphs="Te", rollouts="rollouts")
    idle = demoforge.evaluate(lambda observation: observation["agent_pos"], max_steps=1)
    digest = (ROOT / "manifests/push-test-tasks.sha256").read_text().split()[0]
    assert (idle["successes"], idle["tasks_sha256"]) == (0, digest)
