"""On a laptop's screen, a question is never in view together with what follows it."""

import nbformat
from notebooks.reading import NOTEBOOKS
from playwright.sync_api import expect

LESSON = NOTEBOOKS[3]
# With the question's words at the very top of the view, is any of the next cell in it?
NEXT_CELL_IS_IN_VIEW = """async question => {
    for (let tries = 0; tries < 3; tries++) {  // cells change height as they come into view
        question.querySelector("p").scrollIntoView({block: "start", behavior: "instant"});
        await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));
    }
    const view = question.closest(".jp-WindowedPanel-outer").getBoundingClientRect();
    return question.closest(".jp-Cell").getBoundingClientRect().bottom < view.bottom;
}"""


def test_nothing_answers_a_prediction_until_the_learner_acts(page, start_lab, tmp_path):
    copy = nbformat.from_dict(LESSON.stored)
    for cell in copy.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    nbformat.write(copy, tmp_path / "lesson.ipynb")
    page.set_viewport_size({"width": 1280, "height": 800})
    page.goto(start_lab(tmp_path).url("lab/tree/lesson.ipynb"))
    page.get_by_text("| Idle").wait_for()
    questions = page.locator(".predict")
    expect(questions).to_have_count(len(LESSON.predictions))
    assert not any(each.evaluate(NEXT_CELL_IS_IN_VIEW) for each in questions.all())

    # Before any cell has run, the gap closes when it is skipped.
    questions.last.get_by_text("click here to skip").click()
    assert questions.last.evaluate(NEXT_CELL_IS_IN_VIEW)
    questions.last.get_by_text("click here to skip").click()

    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
    expect(
        page.locator(".jp-InputPrompt", has_text=f"[{len(LESSON.cells('code'))}]")
    ).to_be_attached()
    for question in questions.all():
        assert not question.evaluate(NEXT_CELL_IS_IN_VIEW)
        expect(question.get_by_text("Right.", exact=True)).to_be_hidden()
        question.locator("summary").first.click()
        assert question.evaluate(NEXT_CELL_IS_IN_VIEW)
