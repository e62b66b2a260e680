"""The settings of nbgrader's that the grader cannot honour. Each is named, so none is ignored."""

from collections.abc import Iterator

from nbgrader import preprocessors as steps
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.coursedir import CourseDirectory
from nbgrader.validator import Validator
from traitlets.config import Config, Configurable

HOOKS = "pre_convert_hook post_convert_hook permissions"
# With these, stock nbgrader could give other marks or leave other files.
REFUSED: dict[type[Configurable], str] = {
    Autograde: f"sanitize_preprocessors autograde_preprocessors {HOOKS}",
    GenerateAssignment: f"create_assignment {HOOKS}",
    CourseDirectory: "groupshared notebook_id",
    steps.Execute: (
        "enabled error_on_timeout extra_arguments force_raise_errors interrupt_on_timeout "
        "kernel_manager_class kernel_name skip_cells_with_tag timeout_func on_cell_complete "
        "on_cell_error on_cell_execute on_cell_start on_notebook_complete on_notebook_error "
        "on_notebook_start"
    ),
    steps.AssignLatePenalties: "enabled",
    steps.OverwriteCells: "enabled",
    steps.SaveAutoGrades: "enabled",
    steps.SaveCells: "enabled",
}
# These tune machinery that is not used here, and cannot change a mark.
WITHOUT_EFFECT: dict[type[Configurable], str] = {
    steps.Execute: (
        "allow_error_names execute_retries iopub_timeout ipython_hist_file raise_on_iopub_timeout "
        "record_timing shell_timeout_interval shutdown_kernel startup_timeout store_widget_state"
    ),
    steps.CheckCellMetadata: "enabled",
    steps.DeduplicateIds: "enabled",
    steps.GetGrades: "enabled",
    steps.LimitOutput: "enabled max_lines max_traceback",
    steps.OverwriteCells: "missing_cell_notification",
    steps.OverwriteKernelspec: "enabled",
    Validator: " ".join(Validator.class_own_traits(config=True)),
}


def changed(config: Config, settings: dict[type[Configurable], str]) -> list[str]:
    """Those that the course sets to something other than the default, as it spells them."""
    return list(dict.fromkeys(_changed(config, settings)))


def _changed(config: Config, settings: dict[type[Configurable], str]) -> Iterator[str]:
    for kind, names in settings.items():
        for section in filter(config.__contains__, kind.section_names()):
            for name in filter(config[section].__contains__, names.split()):
                value, default = config[section][name], kind.class_traits()[name].default()
                if value != default and (name, value) != ("kernel_name", "python3"):
                    yield f"c.{section}.{name}"
