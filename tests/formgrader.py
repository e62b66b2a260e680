"""What Formgrader writes when a person enters a mark, through nbgrader's own interface."""


def enter_mark(gradebook, assignment, student, key, mark, comment=None):
    """A mark of None confirms the automatic one."""
    notebook, _, cell = key.rpartition("/")
    where = cell, notebook or assignment.notebooks[0].name, assignment.name, student
    grade = gradebook.find_grade(*where)
    grade.manual_score = mark
    grade.needs_manual_grade = mark is None and grade.auto_score is None
    if comment is not None:
        gradebook.find_comment(*where).manual_comment = comment
    gradebook.db.commit()
