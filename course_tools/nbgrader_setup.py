"""Points nbgrader's extension points at this course's code. Called by nbgrader_config.py."""

import contextlib
import os
import warnings
from pathlib import Path

from nbgrader.coursedir import CourseDirectory
from nbgrader.server_extensions.formgrader import handlers
from traitlets.config import Config

from course_tools.course import LATE_PENALTY, name_the_gradebook, put_scripts_on_path
from course_tools.gradebook.record import RECORD_FILE
from course_tools.plugins.validate import take_over_validate

COURSE_ID = "gradient_descent"
SAFE_GRADER = "course_tools.plugins.autograde.GradeSafely"
EXCHANGE_VARIABLE = "COURSE_EXCHANGE"  # a hub names its shared exchange in this
TEMPLATES = Path(__file__).parent / "pages" / "templates"


def configure(c: Config, root: Path) -> None:
    c.CourseDirectory.root = str(root)
    c.CourseDirectory.course_id = COURSE_ID
    _make_exchange(c, root / "exchange")
    add_course_tools(c)


def add_course_tools(c: Config) -> None:
    """For any nbgrader course. What `c` has set already stays, as do its id and its exchange."""
    put_scripts_on_path()
    ours = Config()
    ours.Autograde.exporter_class = SAFE_GRADER
    ours.GenerateAssignment.exporter_class = "course_tools.plugins.generate.ReleaseSafely"
    ours.ClearMarkScheme.enforce_metadata = False  # marking notes may stand in any read-only cell
    ours.AssignLatePenalties.plugin_class = LATE_PENALTY
    ours.ExportApp.plugin_class = "course_tools.plugins.export.GradebookExport"
    ours.ExchangeFactory.collect = "course_tools.plugins.exchange.Collect"
    ours.ExchangeFactory.release_feedback = "course_tools.plugins.exchange.ReleaseFeedback"
    take_over_validate()
    _configure_pages(ours)
    _quieten(ours)
    ours.merge(c)
    c.update(ours)
    name_the_gradebook(c)
    # Everything else in autograded/ is copied to feedback/.
    c.CourseDirectory.ignore = [*CourseDirectory(config=c).ignore, RECORD_FILE]


def _make_exchange(c: Config, folder: Path) -> None:
    """An exchange for trying things out. nbgrader opens its root to all, so that is kept inside a
    private folder. It has to exist beforehand, or Formgrader hides its release button."""
    c.Exchange.root = os.environ.get(EXCHANGE_VARIABLE, str(folder / "root"))
    c.Exchange.cache = str(folder / "cache")
    with contextlib.suppress(OSError):  # a read-only copy of the course can do without
        for path, mode in [(folder, 0o700), (folder / "root", 0o777)]:
            path.mkdir(exist_ok=True)
            path.chmod(mode)


def _configure_pages(c: Config) -> None:
    """Feedback and Formgrader's marking page work offline and run nothing that a student wrote."""
    c.GenerateFeedback.exporter_class = "course_tools.plugins.feedback.FeedbackExporter"
    c.GenerateFeedback.preprocessors = []
    c.GenerateFeedback.force = True  # marks may have changed since the last time

    c.HTMLExporter.filters = {"markdown2html": "course_tools.plugins.formgrader.markdown2html"}
    c.HTMLExporter.extra_template_basedirs = [str(TEMPLATES), handlers.template_path]
    c.HTMLExporter.extra_template_paths = [str(TEMPLATES)]


def _quieten(c: Config) -> None:
    c.FormgradeExtension.debug = False
    warnings.filterwarnings("ignore", "Object of type <.*> not in session", module="nbgrader")
