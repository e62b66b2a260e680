"""What plugins/takeover.py assumes of nbgrader."""

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import BaseConverter
from nbgrader.coursedir import CourseDirectory


def test_nbgrader_makes_its_exporter_between_listing_and_converting(tmp_path):
    steps = []

    class Exporter(NotebookExporter):
        def __init__(self, **settings):
            super().__init__(**settings)
            steps.append("exporter")

    class Converter(BaseConverter):
        def init_notebooks(self):
            steps.append("list")

        def convert_notebooks(self):
            steps.append("convert")

    Converter(coursedir=CourseDirectory(root=str(tmp_path)), exporter_class=Exporter).start()
    assert steps == ["list", "exporter", "convert"]
