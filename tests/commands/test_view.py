import numpy as np
import releases
from PIL import Image
from tool import generate, refusal, run

PIXEL = "([x, y]) => [...byId('arena').getContext('2d').getImageData(x, y, 1, 1).data].slice(0, 3)"


def column(page, number):
    return page.locator(f"#episodes td:nth-child({number})").all_inner_texts()


def test_the_report_sorts_filters_and_plays(smoke, open_page):
    run("view", smoke, "-o", "report.html")
    page = open_page("report.html")
    index = releases.rows(smoke)
    assert "Passed. 12 of 12" in page.inner_text("#verdict")
    assert page.locator("#histograms svg").count() == 3
    assert list(map(int, column(page, 5))) == sorted((row["steps"] for row in index), reverse=True)

    worst = min(index, key=lambda row: row["coverage"])
    page.get_by_role("button", name="coverage").click()
    assert column(page, 1)[0] == worst["key"]
    page.get_by_role("button", name=worst["key"]).click()
    page.locator("#scrub").fill(str(worst["steps"]))
    assert f"coverage {100 * worst['coverage']:.1f}%" in page.inner_text("#readout")
    pusher = releases.episode(smoke, worst)["next_observations"][-1, :2].tolist()
    assert page.evaluate(PIXEL, pusher) == [26, 40, 47]

    page.click("#play")
    page.locator("#readout", has_text="step 1").wait_for()
    page.click("#map", position={"x": 75, "y": 50})
    assert (column(page, 2), column(page, 3)) == (["T", "T"], ["180", "180"])


def test_the_report_shows_findings_first(copy, open_page):
    key = releases.forge(copy, 3, lambda arrays, row: arrays["images"][4].fill(0))
    run("view", copy, "-o", "report.html")
    page = open_page("report.html")
    assert "frames at step 4" in page.inner_text("#findings")
    assert column(page, 1)[0] == key


def test_a_releases_text_stays_text(open_page):
    name = "</script><img src=x onerror=fail()>{{page.css}}<!--"
    generate("out", f"release.name={name}", "push.glyphs=<&")
    run("view", "out", "-o", "report.html")
    page = open_page("report.html")
    assert page.inner_text("h1") == name
    assert set(column(page, 2)) == {"<", "&"}


def test_pictures_show_the_stored_frames(smoke):
    row = releases.rows(smoke)[2]
    frames = releases.episode(smoke, row)["images"]
    for name in ("sheet.png", "film.gif"):
        run("view", smoke, "-o", name, "--key", row["key"], "--size", 96)
    assert np.array_equal(np.array(Image.open("sheet.png"))[:, :96], frames[0])
    film = Image.open("film.gif")
    film.seek(20)
    assert np.abs(np.array(film.convert("RGB")) - frames[20].astype(int)).mean() < 0.2
    assert ".html" in refusal("view", smoke, "-o", "report.txt")


def test_a_picture_refuses_more_keys_than_it_can_hold(smoke):
    keys = [f"--key=k{number}" for number in range(65)]
    assert "at most 64" in refusal("view", smoke, "-o", "sheet.png", *keys)
